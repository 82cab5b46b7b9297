// Jansson, with strings that may hold any bytes.
#pragma once

#include <jansson.h>

#include "base/strings.h"

// Bytes that are not UTF-8 become U+FFFD. NULL gives NULL, which "o*" in json_pack leaves out.
json_t *string_to_json(const char *string);
json_t *strings_to_json(const struct strings *list);
// "" if the key is absent or not a string.
const char *member_string(const json_t *object, const char *key);
// 0 if the key is absent or not a number.
double member_number(const json_t *object, const char *key);
// Appends the value on one line.
void buffer_add_json(struct buffer *text, const json_t *value);
// Appends it laid out for people, and ends the last line.
void buffer_add_indented_json(struct buffer *text, const json_t *value);
// Takes the value. NULL, for a part that does not apply, adds nothing.
void put(json_t *object, const char *key, json_t *value);
// Rounded to a tenth.
json_t *milliseconds_to_json(double time_ms);

// Points, which are written as an integer when whole, and otherwise with two decimals.

double score_round(double points);
json_t *score_to_json(double points);
char *score_to_text(double points);
