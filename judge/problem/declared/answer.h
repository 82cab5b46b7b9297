// A declared problem's answers as bytes: a value in the wire format, or the text that was printed.
#pragma once

#include <jansson.h>

#include "base/blob.h"
#include "value/domain.h"

// What a solution gave for one input. Starts as {0}.
struct answer {
    bool exists;
    struct buffer bytes; // a sound value of the answer's type, if it exists
    // Why it is wrong whatever was expected, as when a list has a cycle. The student can choose
    // the words.
    char *complaint;
};
#define AUTO_ANSWER AUTO(answer_free)

// Both take hostile bytes, and return false only if a read fails.
// Takes the driver's next record off `records`.
bool answer_from_record(const struct signature *signature, struct blob *records,
                        struct answer *answer);
// What a program printed for that input.
bool answer_from_output(const struct signature *signature, struct blob input, struct blob output,
                        struct answer *answer);
void answer_free(struct answer *answer);

// False if the bytes cannot be read. The value is to be freed either way.
bool answer_decode(const struct signature *signature, struct blob answer, struct value *value);
// For an answer that is one integer. Any other gives false, or a number that means nothing.
bool answer_as_integer(struct blob answer, int64_t *integer);
// Appends what a program prints.
bool answer_print(const struct signature *signature, struct blob answer, struct buffer *text);
// As JSON on one line, cut short if it is long.
char *spell_briefly(const json_t *json);
char *spell_answer(const struct signature *signature, struct blob answer);
// ["put", 1, 2] as put(1, 2).
char *spell_call(const json_t *call);
// The start of an output, with single spaces between its words.
bool output_words(struct blob output, struct buffer *words);
