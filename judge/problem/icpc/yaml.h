// A package's YAML files, as JSON in which every scalar is a string and an empty value is absent.
#pragma once

#include "problem/schema.h"

// The map that the text holds; an empty one if it holds nothing. NULL on failure.
json_t *yaml_parse(const char *text, size_t length, struct error *error);

// Each of these leaves its result as it is if the key is absent.
bool yaml_number(const struct node *node, double low, double high, double *number,
                 struct error *error);
bool yaml_boolean(const struct node *node, bool *value, struct error *error);
// Adds the items of a list, or the words of a string.
bool yaml_words(const struct node *node, struct strings *words, struct error *error);

// True if the whole word is a number, which may be infinite.
bool parse_real(const char *word, double *number);
