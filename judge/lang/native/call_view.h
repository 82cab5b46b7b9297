// What the templates of the call share between C and C++. A call is thin: it names each type to the
// driver, as runtime/abi.h describes, and passes on what the driver made.
#pragma once

#include "base/json.h"
#include "lang/native/c_types.h"

#define MAX_CONVENTIONS 7

// The conventions that differ for this function, today's first. Returns how many there are.
size_t list_conventions(const struct function *function, struct convention conventions[]);

// {id, name, params: [{variable, type, container, comma}], conventions: [],
//  answer: {variable, type, is_result, is_prefix}}; `answer` is absent if nothing is put.
json_t *function_view(const struct signature *signature, size_t index);
// {name, functions: [], class: {name, methods: [{index, id}]}}; only a class has `class`.
json_t *call_view(const struct signature *signature);

// Takes over the text, which may be NULL.
void view_set(json_t *view, const char *key, char *text);
// Writes runtime/call_common.h, the language's helpers and its filled template.
void write_call(const struct signature *signature, const char *helpers, const char *template,
                const json_t *view, struct buffer *out);
