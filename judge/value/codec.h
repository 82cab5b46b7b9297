// Inputs and answers in their three spellings: JSON for people, text for programs, and the wire
// format of runtime/wire.h for the driver.
//
// Every reader takes hostile bytes. What it fills in starts as {0}, and is to be freed even if it
// fails. An answer has no bounds, and is only checked to be of the right type.
#pragma once

#include <jansson.h>

#include "value/domain.h"

json_t *value_to_json(const struct value *value);
json_t *input_to_json(const struct signature *signature, const struct input *input);
// Checks the bounds and rules.
bool input_from_json(const struct signature *signature, const json_t *object, struct input *input,
                     struct error *error);
// The input tells what a class's calls return.
bool answer_from_json(const struct signature *signature, const struct input *input,
                      const json_t *json, struct value *answer, struct error *error);

void input_to_text(const struct signature *signature, const struct input *input,
                   struct buffer *text);
// Checks the bounds and rules.
bool input_from_text(const struct signature *signature, const struct buffer *text,
                     struct input *input, struct error *error);
void answer_to_text(const struct value *answer, struct buffer *text);
// False unless the text is one answer and white space. Integers must be spelt plainly: not +5 or
// 05. For a class, `calls` is the input's last value; otherwise it is not used.
bool answer_from_text(const struct signature *signature, const struct value *calls,
                      const struct buffer *text, struct value *answer);

// The bytes of a scalar, or of one item of a sequence of scalars.
size_t wire_width(const struct type *type);
void input_to_wire(const struct input *input, int64_t varied_constant, struct buffer *wire);
// Does not check the bounds.
bool input_from_wire(const struct signature *signature, const struct buffer *wire,
                     struct input *input);
// The same bytes serve as a parameter of the answer's type.
void answer_to_wire(const struct value *answer, struct buffer *wire);
bool answer_from_wire(const struct signature *signature, const struct buffer *wire,
                      struct value *answer);
