// A declared problem's answers as bytes. Equal answers have equal bytes, and none is empty.
#pragma once

#include <jansson.h>

#include "base/blob.h"
#include "value/input.h"

// Both leave `answer` empty if there is none to be read, and return false only if a read fails.
// Takes the driver's next record off `records`.
bool answer_from_record(const struct signature *signature, struct blob *records,
                        struct buffer *answer);
bool answer_from_output(const struct signature *signature, struct blob output,
                        struct buffer *answer);

// False unless the answer is one integer.
bool answer_as_integer(struct blob answer, int64_t *integer);
json_t *answer_bytes_to_json(const struct signature *signature, struct blob answer);
char *answer_bytes_to_text(const struct signature *signature, struct blob answer);
// The start of an output, with single spaces between its words.
bool output_words(struct blob output, struct buffer *words);
