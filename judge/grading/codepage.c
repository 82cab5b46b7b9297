#include "grading/codepage.h"

#include "base/utf8.h"

const char *codepage_decode(const char *bytes, size_t length, const char *western,
                            struct buffer *decoded) {
    // iconv's SHIFT_JIS would turn a backslash into a yen sign.
    static const struct {
        const char *detected, *name;
    } eastern[] = {{"BIG5", "BIG5"},     {"GB18030", "GB18030"}, {"SHIFT_JIS", "CP932"},
                   {"EUC-JP", "EUC-JP"}, {"EUC-KR", "CP949"},    {"UHC", "CP949"}};
    AUTO_FREE char *detected = guess_encoding(bytes, length);
    for (size_t i = 0; i < COUNT(eastern); i++)
        if (equal(detected, eastern[i].detected) &&
            utf8_convert(eastern[i].name, bytes, length, decoded))
            return eastern[i].name;
    return utf8_convert(western, bytes, length, decoded) ? western : NULL;
}
