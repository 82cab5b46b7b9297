#include "problem/icpc/icpc.h"

#include <fnmatch.h>
#include <math.h>
#include <strings.h>
#include <yaml.h>

#include "base/utf8.h"

// An alias may stand for a part of itself, or double the text at each step.
enum {
    MAX_DEPTH = 32,
    MAX_NODES = 100000,
    MAX_ANCHORS = 1000,
    MAX_DIRECTIVES = 100,
    MAX_GROWTH = 16,
    SPARE_BYTES = 16 * KIB,
};

struct conversion {
    yaml_document_t document;
    int node_count;
    int64_t bytes_left;
    bool is_too_large, is_in_constants;
};

static json_t *convert(struct conversion *conversion, int index, int depth);

// YAML allows 1_000_000.
static char *without_separators(const char *word) {
    bool is_number = !word[strspn(word, DIGIT_SET "_+-.eE")] && strlen(word) < 100 &&
                     fnmatch("?([-+])@([1-9]|0.)*", word, FNM_EXTMATCH) == 0;
    return is_number ? replace_all(word, "_", "") : xstrdup(word);
}

// Only in a constant is a word that looks like a number surely one: a group may be called 1_2.
static json_t *convert_scalar(const struct conversion *conversion, const yaml_node_t *node) {
    const char *text = (const char *)node->data.scalar.value;
    bool is_plain = node->data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    if (is_plain && is_one_of(text, WORDS("", "~", "null")))
        return NULL;
    AUTO_FREE char *number =
        is_plain && conversion->is_in_constants ? without_separators(text) : NULL;
    return string_to_json(number ? number : text);
}

static json_t *convert_map(struct conversion *conversion, const yaml_node_t *node, int depth) {
    json_t *map = json_object();
    for (const yaml_node_pair_t *pair = node->data.mapping.pairs.start;
         pair < node->data.mapping.pairs.top; pair++) {
        json_auto_t *key = convert(conversion, pair->key, depth + 1);
        if (!depth)
            conversion->is_in_constants =
                json_is_string(key) && equal(json_string_value(key), "constants");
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
    conversion->bytes_left -=
        1 + (node && node->type == YAML_SCALAR_NODE ? (int64_t)node->data.scalar.length : 0);
    conversion->is_too_large |=
        depth > MAX_DEPTH || ++conversion->node_count > MAX_NODES || conversion->bytes_left < 0;
    if (!node || conversion->is_too_large)
        return NULL;
    if (node->type == YAML_SCALAR_NODE)
        return convert_scalar(conversion, node);
    if (node->type == YAML_MAPPING_NODE)
        return convert_map(conversion, node, depth);
    json_t *list = json_array();
    for (const yaml_node_item_t *item = node->data.sequence.items.start;
         item < node->data.sequence.items.top; item++)
        json_array_append_new(list, convert(conversion, *item, depth + 1));
    return list;
}

static void start_parser(yaml_parser_t *parser, const char *text) {
    yaml_parser_initialize(parser);
    yaml_parser_set_input_string(parser, (const unsigned char *)text, strlen(text));
}

// libyaml's time grows with the square of each of these counts, so they are taken before it loads
// anything. What is not YAML is left for it to describe.
static bool check_shape(const char *text, struct error *error) {
    AUTO(yaml_parser_delete) yaml_parser_t parser;
    start_parser(&parser, text);
    int depth = 0, anchors = 0, directives = 0;
    for (yaml_token_t token; yaml_parser_scan(&parser, &token);) {
        const yaml_token_type_t type = token.type;
        yaml_token_delete(&token);
        if (type == YAML_STREAM_END_TOKEN)
            break;
        depth += type == YAML_BLOCK_SEQUENCE_START_TOKEN ||
                 type == YAML_BLOCK_MAPPING_START_TOKEN || type == YAML_FLOW_SEQUENCE_START_TOKEN ||
                 type == YAML_FLOW_MAPPING_START_TOKEN;
        depth -= depth && (type == YAML_BLOCK_END_TOKEN || type == YAML_FLOW_SEQUENCE_END_TOKEN ||
                           type == YAML_FLOW_MAPPING_END_TOKEN);
        anchors += type == YAML_ANCHOR_TOKEN;
        directives += type == YAML_TAG_DIRECTIVE_TOKEN;
        if (depth > MAX_DEPTH || anchors > MAX_ANCHORS || directives > MAX_DIRECTIVES)
            return fail(error, ERROR_INPUT,
                        "it is over the limit of %d levels, %d anchors or %d directives", MAX_DEPTH,
                        MAX_ANCHORS, MAX_DIRECTIVES);
    }
    return true;
}

static bool load_document(yaml_parser_t *parser, yaml_document_t *document, struct error *error) {
    return yaml_parser_load(parser, document) ||
           fail(error, ERROR_INPUT, "line %zu: not valid YAML: %s", parser->problem_mark.line + 1,
                parser->problem ? parser->problem : "it cannot be read");
}

// Keys after a further "---" would have no effect.
static bool check_end(yaml_parser_t *parser, struct error *error) {
    for (bool has_more = true; has_more;) {
        yaml_document_t document;
        if (!load_document(parser, &document, error))
            return false;
        const yaml_node_t *root = yaml_document_get_root_node(&document);
        size_t line = document.start_mark.line + 1;
        bool has_keys = root && root->type == YAML_MAPPING_NODE;
        has_more = root != NULL;
        yaml_document_delete(&document);
        if (has_keys)
            return fail(error, ERROR_INPUT,
                        "line %zu: a second document starts; remove the \"---\"", line);
    }
    return true;
}

json_t *yaml_parse(const char *text, size_t length, struct error *error) {
    // An author's name in an old encoding is no reason to refuse a problem.
    AUTO_BUFFER struct buffer decoded = {0};
    decode_text(text, length, &decoded);
    AUTO_FREE char *repaired = utf8_repair(buffer_string(&decoded), decoded.length);
    AUTO(yaml_parser_delete) yaml_parser_t parser;
    start_parser(&parser, repaired);
    struct conversion conversion = {.bytes_left = SPARE_BYTES + MAX_GROWTH * (int64_t)length};
    if (!check_shape(repaired, error) || !load_document(&parser, &conversion.document, error))
        return NULL;
    json_auto_t *root = convert(&conversion, 1, 0);
    yaml_document_delete(&conversion.document);
    if (conversion.is_too_large)
        fail(error, ERROR_INPUT,
             "with its aliases written out, it is over the limit of %d values, %d levels or %d "
             "times its own size",
             MAX_NODES, MAX_DEPTH, MAX_GROWTH);
    else if (root && !json_is_object(root))
        fail(error, ERROR_INPUT, "expected lines of the form \"key: value\"");
    else if (check_end(&parser, error))
        return root ? json_incref(root) : json_object();
    return NULL;
}

bool parse_real(const char *word, double *number) {
    AUTO_FREE char *plain = without_separators(word);
    char *end;
    *number = strtod(plain, &end);
    return end > plain && !*end && !isnan(*number);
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
