#include "problem/declared/declared.h"

#include <inttypes.h>
#include <math.h>

const char *outer_size_key(const struct domain *domain) {
    return domain->rectangular ? "rows" : "length";
}

bool holds_numbers(const struct domain *domain) {
    enum type_kind kind = leaf_domain(domain)->type->kind;
    return kind != TYPE_BOOL && kind != TYPE_CHAR;
}

struct strings input_names(const struct signature *signature) {
    struct strings names = {0};
    for (size_t i = 0; i < input_width(signature); i++)
        strings_add(&names, input_param(signature, i)->name);
    return names;
}

static bool read_end(const json_t *json, struct range declared, int64_t unit, int64_t *end) {
    const char *word = json_is_string(json) ? json_string_value(json) : "";
    if (equal(word, "min"))
        *end = declared.low;
    else if (equal(word, "max"))
        *end = declared.high;
    else if (unit > 1 && json_is_number(json))
        *end = llround(fmax(-9e18, fmin(json_number_value(json) * (double)unit, 9e18)));
    else if (json_is_integer(json))
        *end = json_integer_value(json);
    else
        return false;
    return true;
}

// Narrows the declared `range`, unless the key is absent.
static bool read_within(const struct node *node, int64_t unit, struct range *range,
                        struct error *error) {
    if (!node->json)
        return true;
    bool is_pair = json_array_size(node->json) == 2;
    struct range declared = *range, asked;
    const struct node low = is_pair ? node_item(node, 0) : *node;
    const struct node high = is_pair ? node_item(node, 1) : *node;
    if (!refuse_quoted(&low, error) || !refuse_quoted(&high, error))
        return false;
    if (!read_end(low.json, declared, unit, &asked.low) ||
        !read_end(high.json, declared, unit, &asked.high))
        return node_fail(node, error, "expected a number, \"min\", \"max\", or a pair of them");
    *range = (struct range){MAX(asked.low, declared.low), MIN(asked.high, declared.high)};
    if (range->low <= range->high)
        return true;
    if (unit > 1)
        return node_fail(node, error, "this range holds nothing within the bounds");
    return node_fail(node, error,
                     "%" PRId64 " to %" PRId64 " holds nothing within the bounds %" PRId64
                     " to %" PRId64,
                     asked.low, asked.high, declared.low, declared.high);
}

// A key for one parameter alone hides the recipe's key of that name.
static struct node setting(const struct node *own, const struct node *recipe, const char *key) {
    return node_member(json_object_get(own->json, key) ? own : recipe, key);
}

static bool read_word(struct node node, const char *const words[], size_t *index,
                      struct error *error) {
    *index = 0;
    return read_optional_choice(&node, words, index, error);
}

static bool read_draw(const struct node *recipe, const struct param *param, struct draw *draw,
                      struct error *error) {
    const struct domain *domain = param->domain;
    struct node params = node_member(recipe, "params"), own = node_member(&params, param->name);
    if (own.json && !read_object(&own, WORDS(DRAW_KEYS), error))
        return false;
    *draw = draw_whole(domain);
    bool is_nested = domain_is_nested(domain);
    struct node outer = setting(&own, recipe, outer_size_key(domain));
    struct node inner = setting(&own, recipe, "cols");
    struct node values = setting(&own, holds_numbers(domain) ? recipe : &own, "values");
    if (domain->item && !read_within(&outer, 1, is_nested ? &draw->rows : &draw->cols, error))
        return false;
    if (is_nested && !read_within(&inner, 1, &draw->cols, error))
        return false;
    size_t pattern, shape, relation;
    if (!read_within(&values, leaf_domain(domain)->unit, &draw->values, error) ||
        !read_word(setting(&own, recipe, "pattern"), pattern_names, &pattern, error) ||
        !read_word(setting(&own, recipe, "shape"), shape_names, &shape, error) ||
        !read_word(setting(&own, recipe, "relation"), relation_names, &relation, error))
        return false;
    draw->pattern = pattern;
    draw->shape = shape;
    draw->relation = relation;
    return true;
}

static bool has_size(const struct domain *domain, const char *key) {
    if (equal(key, "cols"))
        return domain_is_nested(domain);
    return domain->item && equal(key, outer_size_key(domain));
}

static bool check_size_key(const struct node *recipe, const struct signature *signature,
                           const char *key, struct error *error) {
    struct node params = node_member(recipe, "params"), shared = node_member(recipe, key);
    bool used = !shared.json;
    for (size_t i = 0; i < input_width(signature); i++) {
        const struct param *param = input_param(signature, i);
        struct node own = node_member(&params, param->name), size = node_member(&own, key);
        if (size.json && !has_size(param->domain, key))
            return node_fail(&size, error, "this parameter has no such size");
        used |= has_size(param->domain, key);
    }
    return used || node_fail(&shared, error, "no parameter has such a size");
}

bool read_draws(const struct node *recipe, const struct signature *signature, struct draws *draws,
                struct error *error) {
    struct node params = node_member(recipe, "params");
    AUTO_STRINGS struct strings names = input_names(signature);
    if (params.json && !read_object(&params, strings_words(&names), error))
        return false;
    for (const char *const *key = WORDS("rows", "cols", "length"); *key; key++)
        if (!check_size_key(recipe, signature, *key, error))
            return false;
    for (size_t i = 0; i < input_width(signature); i++)
        if (!read_draw(recipe, input_param(signature, i), &draws->of[i], error))
            return false;
    return true;
}
