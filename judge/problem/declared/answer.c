#include "problem/declared/answer.h"

#include <ctype.h>

#include "base/json.h"
#include "base/utf8.h"
#include "run/sanitizer.h"
#include "runtime/wire.h"
#include "value/codec.h"

enum {
    KEPT_WORD_BYTES = 200,
    BRIEF_BYTES = 80,
};

static char *read_complaint(struct buffer *bytes) {
    buffer_truncate(bytes, MIN(bytes->length, WIRE_MAX_COMPLAINT_BYTES));
    for (size_t i = 0; i < bytes->length; i++)
        if (bytes->data[i] < ' ' || bytes->data[i] > '~')
            bytes->data[i] = '?';
    return buffer_take(bytes);
}

bool answer_from_record(const struct signature *signature, struct blob *records,
                        struct answer *answer) {
    struct wire_answer head;
    AUTO_BUFFER struct buffer bytes = {0};
    *records = records_after_report(*records);
    if (!blob_read(blob_part(*records, 0, sizeof head), &bytes))
        return false;
    if (bytes.length < sizeof head)
        return true;
    memcpy(&head, bytes.data, sizeof head);
    if (head.mark != WIRE_ANSWER_MARK || head.length > WIRE_MAX_ANSWER_BYTES)
        return true;
    if (!blob_read(blob_part(*records, sizeof head, head.length), &answer->bytes))
        return false;
    if (answer->bytes.length < head.length)
        return true;
    *records = blob_from(*records, (int64_t)sizeof head + head.length);
    AUTO_VALUE struct value value = {0};
    if (head.kind == WIRE_COMPLAINT && head.length)
        answer->complaint = read_complaint(&answer->bytes);
    else if (head.kind != WIRE_VALUE || !answer_from_wire(signature, &answer->bytes, &value))
        answer->complaint = xstrdup("the result is too large or damaged, and cannot be read");
    answer->exists = !answer->complaint;
    return true;
}

bool answer_from_output(const struct signature *signature, struct blob input, struct blob output,
                        struct answer *answer) {
    AUTO_INPUT struct input decoded = {0};
    AUTO_BUFFER struct buffer wire = {0};
    if (signature->answer == ANSWER_CALLS &&
        !(blob_read(input, &wire) && input_from_wire(signature, &wire, &decoded)))
        return false;
    AUTO_BUFFER struct buffer text = {0};
    if (!blob_read(output, &text))
        return false;
    AUTO_VALUE struct value value = {0};
    const struct value *calls = &decoded.values[signature->function.param_count];
    answer->exists = answer_from_text(signature, calls, &text, &value);
    if (answer->exists)
        answer_to_wire(&value, &answer->bytes);
    return true;
}

void answer_free(struct answer *answer) {
    buffer_free(&answer->bytes);
    free(answer->complaint);
    *answer = (struct answer){0};
}

bool answer_decode(const struct signature *signature, struct blob answer, struct value *value) {
    AUTO_BUFFER struct buffer bytes = {0};
    return blob_read(answer, &bytes) && answer_from_wire(signature, &bytes, value);
}

bool answer_as_integer(struct blob answer, int64_t *integer) {
    enum type_kind kind = TYPE_LONG;
    if (answer.length < 8)
        kind = answer.length == 1 ? TYPE_BOOL : TYPE_INT;
    AUTO_VALUE struct value value = {0};
    if (answer.length > 8 ||
        !answer_decode(&(struct signature){.function.result = type_of(kind)}, answer, &value))
        return false;
    *integer = value.cells[0];
    return true;
}

bool answer_print(const struct signature *signature, struct blob answer, struct buffer *text) {
    if (signature->answer == ANSWER_PRINTED)
        return blob_read(answer, text);
    AUTO_VALUE struct value value = {0};
    if (!answer_decode(signature, answer, &value))
        return false;
    answer_to_text(&value, text);
    return true;
}

char *spell_briefly(const json_t *json) {
    struct buffer text = {0};
    buffer_add_json(&text, json);
    if (text.length > BRIEF_BYTES) {
        size_t end = BRIEF_BYTES - strlen("...");
        while (utf8_continues(text.data[end]))
            end--;
        buffer_truncate(&text, end);
        buffer_add(&text, "...");
    }
    return buffer_take(&text);
}

char *spell_answer(const struct signature *signature, struct blob answer) {
    AUTO_VALUE struct value value = {0};
    json_auto_t *json =
        answer_decode(signature, answer, &value) ? value_to_json(&value) : json_null();
    return spell_briefly(json);
}

char *spell_call(const json_t *call) {
    const char *name = json_string_value(json_array_get(call, 0));
    struct buffer text = {0};
    buffer_printf(&text, "%s(", name ? name : "");
    for (size_t i = 1; i < json_array_size(call); i++) {
        AUTO_FREE char *argument = spell_briefly(json_array_get(call, i));
        buffer_printf(&text, "%s%s", i > 1 ? ", " : "", argument);
    }
    buffer_add(&text, ")");
    return buffer_take(&text);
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
