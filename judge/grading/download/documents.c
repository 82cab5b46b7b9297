#include "grading/download/documents.h"

#include <stdio.h>

#include "base/digest.h"
#include "base/files.h"
#include "base/utf8.h"
#include "grading/download/names.h"

#define DIGITS 32
#define TEXT_ENDING ".txt"
#define ZIP_MAGIC "PK\3\4"

// A copy keeps such an ending only if its bytes start as the format's do.
static const struct {
    const char *ending, *magic;
    bool needs_name; // other formats start in the same way
} formats[] = {
    {".pdf", "%PDF-", false},   {".png", "\x89PNG", false},  {".jpg", "\xff\xd8\xff", false},
    {".gif", "GIF8", true},     {".webp", "RIFF", true},     {".bmp", "BM", true},
    {".heic", "", true},        {".docx", ZIP_MAGIC, true},  {".xlsx", ZIP_MAGIC, true},
    {".pptx", ZIP_MAGIC, true}, {".odt", ZIP_MAGIC, true},   {".ods", ZIP_MAGIC, true},
    {".odp", ZIP_MAGIC, true},  {".pages", ZIP_MAGIC, true}, {".doc", "\xd0\xcf\x11\xe0", true},
    {".rtf", "{\\rtf", true},
};

bool document_is_for_reading(const char *path) {
    const char *name = path_name(path);
    for (size_t i = 0; i < COUNT(formats); i++)
        if (name_ending(name, WORDS(formats[i].ending)))
            return true;
    return strcasestr(name, "readme") || strcasestr(name, "report") ||
           strcasestr(name, "makefile") || name_ending(name, WORDS(".md", ".jpeg", ".tex"));
}

static bool is_text(const struct buffer *bytes) {
    AUTO_BUFFER struct buffer text = {0};
    decode_text(buffer_string(bytes), bytes->length, &text);
    return strlen(buffer_string(&text)) == text.length;
}

static const char *ending_of(const char *name, const struct buffer *bytes) {
    for (size_t i = 0; i < COUNT(formats); i++)
        if (starts_with(buffer_string(bytes), formats[i].magic) &&
            (!formats[i].needs_name || name_ending(name, WORDS(formats[i].ending))) &&
            (*formats[i].magic || !is_text(bytes)))
            return formats[i].ending;
    return is_text(bytes) ? TEXT_ENDING : NULL;
}

struct copy_name copy_name_of(const char *name, const struct buffer *bytes) {
    struct copy_name copy = {0};
    const char *ending = ending_of(name, bytes);
    if (ending)
        snprintf(copy.text, sizeof copy.text, "%.*s%s", DIGITS,
                 sha256_of(buffer_string(bytes), bytes->length).hex, ending);
    return copy;
}

struct copy_name copy_name_parse(const char *text) {
    struct copy_name copy = {0};
    if (strspn(text, DIGIT_SET "abcdef") != DIGITS)
        return copy;
    bool is_known = equal(text + DIGITS, TEXT_ENDING);
    for (size_t i = 0; i < COUNT(formats); i++)
        is_known |= equal(text + DIGITS, formats[i].ending);
    if (is_known)
        snprintf(copy.text, sizeof copy.text, "%s", text);
    return copy;
}

bool copy_holds(struct copy_name copy, const struct buffer *bytes) {
    return strncmp(copy.text, sha256_of(buffer_string(bytes), bytes->length).hex, DIGITS) == 0;
}

bool copy_is_text(struct copy_name copy) {
    return ends_with(copy.text, TEXT_ENDING);
}
