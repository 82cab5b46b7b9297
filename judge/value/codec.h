// Inputs and answers in their three spellings: JSON for people, text for programs, and the wire
// format for the driver. The readers check the bounds.
#pragma once

#include <jansson.h>

#include "value/input.h"

json_t *input_to_json(const struct signature *signature, const struct input *input);
bool input_from_json(const struct signature *signature, const json_t *object, struct input *input,
                     struct error *error);
void input_to_text(const struct signature *signature, const struct input *input,
                   struct buffer *text);
bool input_from_text(const struct signature *signature, const char *text, struct input *input,
                     struct error *error);
void input_to_wire(const struct signature *signature, const struct input *input,
                   int64_t varied_constant, struct buffer *wire);
// For what input_to_wire wrote, and nothing else.
struct input input_from_wire(const struct signature *signature, const char *wire);

json_t *answer_to_json(const struct type *type, int64_t answer);
bool answer_from_json(const struct type *type, const json_t *json, int64_t *answer);
char *answer_to_text(const struct type *type, int64_t answer);
// False unless the text is one answer, spelt as answer_to_text would (or 1 and 0, for a bool).
bool answer_from_text(const struct type *type, const struct buffer *text, int64_t *answer);
