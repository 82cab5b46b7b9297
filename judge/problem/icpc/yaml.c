#include "problem/icpc/yaml.h"

#include <math.h>
#include <strings.h>
#include <yaml.h>

#include "base/encoding.h"
#include "base/utf8.h"

// An alias may stand for a part of itself, or double the text at each step.
enum {
    MAX_DEPTH = 32,
    MAX_NODES = 100000,
};

struct conversion {
    yaml_document_t document;
    int node_count;
    bool is_too_large;
};

static json_t *convert(struct conversion *conversion, int index, int depth);

static json_t *convert_scalar(const yaml_node_t *node) {
    const char *text = (const char *)node->data.scalar.value;
    if (node->data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
        is_one_of(text, WORDS("", "~", "null")))
        return NULL;
    return string_to_json(text);
}

static json_t *convert_map(struct conversion *conversion, const yaml_node_t *node, int depth) {
    json_t *map = json_object();
    for (const yaml_node_pair_t *pair = node->data.mapping.pairs.start;
         pair < node->data.mapping.pairs.top; pair++) {
        json_auto_t *key = convert(conversion, pair->key, depth + 1);
        json_auto_t *value = convert(conversion, pair->value, depth + 1);
        if (!json_is_string(key) || !value)
            continue;
        if (equal(json_string_value(key), "<<"))
            json_object_update_missing(map, value);
        else
            json_object_set(map, json_string_value(key), value);
    }
    return map;
}

static json_t *convert(struct conversion *conversion, int index, int depth) {
    const yaml_node_t *node = yaml_document_get_node(&conversion->document, index);
    conversion->is_too_large |= depth > MAX_DEPTH || ++conversion->node_count > MAX_NODES;
    if (!node || conversion->is_too_large)
        return NULL;
    if (node->type == YAML_SCALAR_NODE)
        return convert_scalar(node);
    if (node->type == YAML_MAPPING_NODE)
        return convert_map(conversion, node, depth);
    json_t *list = json_array();
    for (const yaml_node_item_t *item = node->data.sequence.items.start;
         item < node->data.sequence.items.top; item++)
        json_array_append_new(list, convert(conversion, *item, depth + 1));
    return list;
}

json_t *yaml_parse(const char *text, size_t length, struct error *error) {
    // An author's name in an old encoding is no reason to refuse a problem.
    AUTO_BUFFER struct buffer decoded = {0};
    decode_text(text, length, &decoded);
    AUTO_FREE char *repaired = utf8_repair(buffer_string(&decoded), decoded.length);
    AUTO(yaml_parser_delete) yaml_parser_t parser;
    struct conversion conversion = {0};
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, (const unsigned char *)repaired, strlen(repaired));
    if (!yaml_parser_load(&parser, &conversion.document)) {
        fail(error, ERROR_INPUT, "line %zu: not valid YAML: %s", parser.problem_mark.line + 1,
             parser.problem ? parser.problem : "it cannot be read");
        return NULL;
    }
    json_auto_t *root = convert(&conversion, 1, 0);
    yaml_document_delete(&conversion.document);
    if (conversion.is_too_large)
        fail(error, ERROR_INPUT, "it is over the limit of %d values, or %d levels", MAX_NODES,
             MAX_DEPTH);
    else if (root && !json_is_object(root))
        fail(error, ERROR_INPUT, "expected lines of the form \"key: value\"");
    else
        return root ? json_incref(root) : json_object();
    return NULL;
}

bool parse_real(const char *word, double *number) {
    char *end;
    *number = strtod(word, &end);
    return end > word && !*end && !isnan(*number);
}

bool yaml_number(const struct node *node, double low, double high, double *number,
                 struct error *error) {
    if (!node->json)
        return true;
    if (!json_is_string(node->json) || !parse_real(json_string_value(node->json), number))
        return node_fail(node, error, "expected a number");
    return (*number >= low && *number <= high) ||
           node_fail(node, error, "%g is outside what is possible, %g to %g", *number, low, high);
}

bool yaml_boolean(const struct node *node, bool *value, struct error *error) {
    if (!node->json)
        return true;
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on"};
    for (size_t i = 0; json_is_string(node->json) && i < COUNT(words); i++)
        if (!strcasecmp(json_string_value(node->json), words[i])) {
            *value = i % 2;
            return true;
        }
    return node_fail(node, error, "expected true or false");
}

bool yaml_words(const struct node *node, struct strings *words, struct error *error) {
    if (json_is_object(node->json))
        return node_fail(node, error, "expected words, or a list of them");
    if (json_is_string(node->json))
        strings_split(words, json_string_value(node->json), " \t\r\n");
    for (size_t i = 0; i < json_array_size(node->json); i++) {
        struct node item = node_item(node, i);
        if (!json_is_string(item.json))
            return node_fail(&item, error, "expected a word");
        strings_add(words, json_string_value(item.json));
    }
    return true;
}
