#include "problem/schema.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "base/files.h"
#include "sandbox/sandbox.h"

enum {
    MAX_NAME_LENGTH = 60
};

struct node node_member(const struct node *object, const char *key) {
    struct node member = {.json = json_object_get(object->json, key)};
    snprintf(member.path, sizeof member.path, "%.96s%s%.60s", object->path,
             *object->path ? "." : "", key);
    return member;
}

struct node node_item(const struct node *array, size_t index) {
    struct node item = {.json = json_array_get(array->json, index)};
    snprintf(item.path, sizeof item.path, "%.128s[%zu]", array->path, index);
    return item;
}

bool node_fail(const struct node *node, struct error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->kind = ERROR_INPUT;
    error->for_staff[0] = '\0';
    return *node->path && fail_within(error, "%s", node->path);
}

static bool expect(const struct node *node, bool holds, const char *what, struct error *error) {
    return holds ||
           node_fail(node, error, "%sexpected %s", node->json ? "" : "this key is missing; ", what);
}

bool refuse_quoted(const struct node *node, struct error *error) {
    const char *text = json_string_value(node->json);
    json_auto_t *meant = text ? json_loads(text, JSON_DECODE_ANY, NULL) : NULL;
    return !(json_is_number(meant) || json_is_boolean(meant)) ||
           node_fail(node, error, "\"%.60s\" is text, not %s" UNQUOTE_ADVICE, text,
                     json_is_number(meant) ? "a number" : "true or false");
}

static bool fail_unknown(const struct node *node, const char *what, const char *word,
                         const char *const words[], struct error *error) {
    for (size_t i = 0; words[i]; i++)
        if (nearly_equal(word, words[i]))
            return node_fail(node, error, "unknown %s \"%s\"; did you mean \"%s\"?", what, word,
                             words[i]);
    AUTO_FREE char *listed = join(words, ", ");
    return node_fail(node, error, "unknown %s \"%s\"; the choices are %s", what, word, listed);
}

bool read_object(const struct node *node, const char *const keys[], struct error *error) {
    if (!expect(node, json_is_object(node->json), "an object", error))
        return false;
    const char *key;
    const json_t *value;
    json_object_foreach((json_t *)node->json, key, value) {
        if (!is_one_of(key, keys))
            return fail_unknown(node, "key", key, keys, error);
    }
    return true;
}

bool read_array(const struct node *node, size_t most, struct error *error) {
    return expect(node, json_array_size(node->json) > 0, "a list with at least one entry", error) &&
           (json_array_size(node->json) <= most ||
            node_fail(node, error, "the limit is %zu entries", most));
}

bool read_string(const struct node *node, const char **string, struct error *error) {
    *string = json_is_string(node->json) ? json_string_value(node->json) : "";
    return expect(node, **string, "a string that is not empty", error);
}

bool read_strings(const struct node *node, struct strings *strings, struct error *error) {
    if (node->json && !expect(node, json_is_array(node->json), "a list of strings, in [ ]", error))
        return false;
    for (size_t i = 0; i < json_array_size(node->json); i++) {
        struct node item = node_item(node, i);
        const char *string;
        if (!read_string(&item, &string, error))
            return false;
        strings_add(strings, string);
    }
    return true;
}

bool read_name(const struct node *node, const char *extra, const char **name, struct error *error) {
    if (!read_string(node, name, error))
        return false;
    bool valid = strlen(*name) <= MAX_NAME_LENGTH && (*extra || !isdigit((unsigned char)**name));
    for (const char *at = *name; *at; at++)
        valid &= isalnum((unsigned char)*at) || *at == '_' || strchr(extra, *at);
    return valid || node_fail(node, error,
                              "\"%s\" is not a name: use up to %d letters, digits and \"_%s\"%s",
                              *name, MAX_NAME_LENGTH, extra, *extra ? "" : ", with no digit first");
}

bool read_integer(const struct node *node, struct range allowed, int64_t *number,
                  struct error *error) {
    *number = json_integer_value(node->json);
    return refuse_quoted(node, error) &&
           expect(node, json_is_integer(node->json),
                  json_is_real(node->json) ? "a whole number, with no point or exponent"
                                           : "a whole number",
                  error) &&
           (range_clamp(allowed, *number) == *number ||
            node_fail(node, error,
                      "%" PRId64 " is outside what is possible, %" PRId64 " to %" PRId64, *number,
                      allowed.low, allowed.high));
}

bool read_number(const struct node *node, double low, double high, double *number,
                 struct error *error) {
    *number = json_number_value(node->json);
    if (!refuse_quoted(node, error) || !expect(node, json_is_number(node->json), "a number", error))
        return false;
    return (*number >= low && *number <= high) ||
           node_fail(node, error, "%.12g is outside what is possible, %.12g to %.12g", *number, low,
                     high);
}

bool read_choice(const struct node *node, const char *const words[], size_t *index,
                 struct error *error) {
    const char *word;
    if (!read_string(node, &word, error))
        return false;
    for (*index = 0; words[*index]; ++*index)
        if (equal(words[*index], word))
            return true;
    return fail_unknown(node, "value", word, words, error);
}

bool read_optional_choice(const struct node *node, const char *const words[], size_t *index,
                          struct error *error) {
    return !node->json || read_choice(node, words, index, error);
}

bool read_flag(const struct node *object, const char *key, bool *flag, struct error *error) {
    struct node node = node_member(object, key);
    *flag |= json_is_true(node.json);
    return !node.json || json_is_boolean(node.json) ||
           (refuse_quoted(&node, error) && node_fail(&node, error, "expected true or false"));
}

bool refuse_keys(const struct node *root, const char *const keys[], const char *reason,
                 struct error *error) {
    for (; *keys; keys++) {
        struct node node = node_member(root, *keys);
        if (node.json)
            return node_fail(&node, error, "%s", reason);
    }
    return true;
}

bool read_path(const struct node *root, const char *key, bool required, const char *folder,
               char **path, struct error *error) {
    struct node node = node_member(root, key);
    const char *relative;
    if (!node.json && !required)
        return true;
    if (!read_string(&node, &relative, error))
        return false;
    *path = path_join(folder, relative);
    sandbox_hide(*path); // It may lie outside the problem's folder.
    return access(*path, R_OK) == 0 ||
           fail_errno(error, ERROR_INPUT, "%s: cannot read %s", key, *path);
}
