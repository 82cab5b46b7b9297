// Strict reading of problem.json. An error names the key, as in "params[0].rows".
#pragma once

#include "base/error.h"
#include "base/json.h"
#include "base/random.h"

struct node {
    const json_t *json; // NULL if the key is absent
    char path[160];
};

struct node node_member(const struct node *object, const char *key);
struct node node_item(const struct node *array, size_t index);
__attribute__((format(printf, 3, 4))) bool node_fail(const struct node *node, struct error *error,
                                                     const char *format, ...);

// An object with no keys but these.
bool read_object(const struct node *node, const char *const keys[], struct error *error);
bool read_array(const struct node *node, size_t most, struct error *error);
// A non-empty string. It belongs to the JSON document.
bool read_string(const struct node *node, const char **string, struct error *error);
// Adds the strings of a list, which may be empty or absent.
bool read_strings(const struct node *node, struct strings *strings, struct error *error);
// Letters, digits, `_` and the characters of `extra`.
bool read_name(const struct node *node, const char *extra, const char **name, struct error *error);
bool read_integer(const struct node *node, struct range allowed, int64_t *number,
                  struct error *error);
// Any number from `low` to `high`.
bool read_number(const struct node *node, double low, double high, double *number,
                 struct error *error);
// One of the words; `index` is its place among them.
bool read_choice(const struct node *node, const char *const words[], size_t *index,
                 struct error *error);
// The same, but an absent key leaves `index` as it is.
bool read_optional_choice(const struct node *node, const char *const words[], size_t *index,
                          struct error *error);
// Sets `flag` if the key is true, and otherwise leaves it as it is.
bool read_flag(const struct node *object, const char *key, bool *flag, struct error *error);
// Fails, with the reason, if the object has any of these keys.
bool refuse_keys(const struct node *root, const char *const keys[], const char *reason,
                 struct error *error);
// A readable file or folder, relative to `folder`. An absent key leaves `path` as it is.
bool read_path(const struct node *root, const char *key, bool required, const char *folder,
               char **path, struct error *error);

// Fails if the value is a number, true or false in quotation marks.
bool refuse_quoted(const struct node *node, struct error *error);
#define UNQUOTE_ADVICE "; remove the quotation marks"

// json_text.c: The lines of mistakes in JSON that a person wrote.

// NULL if it is not JSON. `line` is then where the mistake is.
json_t *json_text_parse(const struct buffer *text, int *line, struct error *error);
// The line of the value that refuse_quoted refused; 0 for any other error.
int json_text_line(const struct buffer *text, const struct error *error);
// "PATH:LINE" where that line is known, and otherwise the path.
char *json_file_place(const char *path, const struct error *error);
// Puts that before the error's message.
bool fail_in_json_file(const char *path, struct error *error);
