// The statements of a starter program: they read a function's parameters and print its answer.
#pragma once

#include "base/json.h"
#include "lang/binding.h"

// Function `index` of the signature. Each line starts with `indent`, and the last has no newline.
char *starter_body(const struct signature *signature, size_t index, enum language_id language,
                   const char *indent);
// A name for a variable of the starter's own, which gives way to the parameters.
char *unused_name(const struct signature *signature, const char *wanted);
// The empty value of a type, as an expression.
const char *zero_of(const struct type *type, enum language_id language);
// What is asked where the answer is not the result, as a sentence; otherwise NULL.
char *describe_task(const struct signature *signature);
