#include "problem/declared/answer.h"

#include <ctype.h>

#include "value/codec.h"

#define KEPT_WORD_BYTES 200

bool answer_from_record(const struct signature *signature, struct blob *records,
                        struct buffer *answer) {
    struct wire_answer record;
    AUTO_BUFFER struct buffer bytes = {0};
    if (!blob_read(blob_part(*records, 0, sizeof record), &bytes))
        return false;
    if (bytes.length < sizeof record)
        return true;
    memcpy(&record, bytes.data, sizeof record);
    if (record.mark != WIRE_ANSWER_MARK)
        return true;
    *records = blob_from(*records, sizeof record);
    if (signature->result->item == ITEM_TRUTH)
        record.answer = record.answer != 0;
    buffer_add_bytes(answer, &record.answer, sizeof record.answer);
    return true;
}

bool output_words(struct blob output, struct buffer *words) {
    struct blob_reader reader;
    reader_start(&reader, output, 0);
    bool after_space = false;
    for (int byte; words->length < KEPT_WORD_BYTES && (byte = reader_take(&reader)) != EOF;) {
        if (!isspace(byte) && after_space && words->length)
            buffer_add(words, " ");
        if (!isspace(byte))
            *buffer_extend(words, 1) = (char)byte;
        after_space = isspace(byte);
    }
    return !reader.failed;
}

bool answer_from_output(const struct signature *signature, struct blob output,
                        struct buffer *answer) {
    AUTO_BUFFER struct buffer words = {0};
    int64_t integer;
    if (!output_words(output, &words))
        return false;
    if (answer_from_text(signature->result, &words, &integer))
        buffer_add_bytes(answer, &integer, sizeof integer);
    return true;
}

bool answer_as_integer(struct blob answer, int64_t *integer) {
    AUTO_BUFFER struct buffer bytes = {0};
    if (answer.length != sizeof *integer || !blob_read(answer, &bytes))
        return false;
    memcpy(integer, bytes.data, sizeof *integer);
    return true;
}

json_t *answer_bytes_to_json(const struct signature *signature, struct blob answer) {
    int64_t integer = 0;
    answer_as_integer(answer, &integer);
    return answer_to_json(signature->result, integer);
}

char *answer_bytes_to_text(const struct signature *signature, struct blob answer) {
    int64_t integer = 0;
    answer_as_integer(answer, &integer);
    return answer_to_text(signature->result, integer);
}
