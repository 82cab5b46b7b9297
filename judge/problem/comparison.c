#include "problem/comparison.h"

bool comparison_searches(const struct comparison *comparison) {
    return comparison->mode == COMPARE_CONTAINS || comparison->mode == COMPARE_REGEX;
}

static bool read_mode(const struct node *node, struct comparison *comparison, struct error *error) {
    size_t mode = COMPARE_LINES;
    if (!read_optional_choice(node, WORDS("lines", "tokens", "exact", "contains", "regex"), &mode,
                              error))
        return false;
    comparison->mode = mode;
    return true;
}

static bool read_options(const struct node *node, struct comparison *comparison,
                         struct error *error) {
    struct node order_node = node_member(node, "order"), case_node = node_member(node, "case");
    struct node tolerance = node_member(node, "tolerance");
    size_t order = ORDER_FIXED, ignores_case = false;
    if (!read_optional_choice(&order_node, WORDS("fixed", "any", "any-nested"), &order, error) ||
        !read_optional_choice(&case_node, WORDS("exact", "ignore"), &ignores_case, error))
        return false;
    if (comparison_searches(comparison) && (order || tolerance.json))
        return node_fail(order ? &order_node : &tolerance, error,
                         "it does not go with \"contains\" or \"regex\", which take only \"case\"");
    comparison->order = order;
    comparison->ignores_case = ignores_case;
    comparison->has_tolerance = tolerance.json != NULL;
    if (tolerance.json && !read_number(&tolerance, 0, 1e9, &comparison->absolute_tolerance, error))
        return false;
    comparison->relative_tolerance = comparison->absolute_tolerance;
    return true;
}

bool read_comparison(const struct node *node, struct comparison *comparison, struct error *error) {
    if (!json_is_object(node->json))
        return read_mode(node, comparison, error);
    struct node mode = node_member(node, "mode");
    return read_object(node, WORDS("mode", "case", "tolerance", "order"), error) &&
           read_mode(&mode, comparison, error) && read_options(node, comparison, error);
}
