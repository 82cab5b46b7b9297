#include "problem/rules.h"

#define MAX_RULES 100
#define MAX_NAMES 1000
#define MAX_PENALTY 1000000

static const char *const *const rule_names =
    WORDS("no-calls", "must-call", "recursive", "no-leaks", "no-memory-errors", "no-warnings");

const char *rule_name(enum rule_kind kind) {
    return rule_names[kind];
}

// "std::sort" is kept as "sort", since the compiler's names are compared without a namespace.
static bool read_function_names(const struct node *rule, struct strings *names,
                                struct error *error) {
    const struct node node = node_member(rule, "names");
    if (!node.json)
        return node_fail(&node, error,
                         "this key is missing; list the functions, as in [\"qsort\"]");
    if (!read_array(&node, MAX_NAMES, error))
        return false;
    for (size_t i = 0; i < json_array_size(node.json); i++) {
        const struct node item = node_item(&node, i);
        const char *name;
        if (!read_name(&item, ":", &name, error))
            return false;
        const char *colon = strrchr(name, ':');
        if (colon && !colon[1])
            return node_fail(&item, error, "must end in a function's name");
        strings_add(names, colon ? colon + 1 : name);
    }
    return true;
}

static bool read_rule(const struct node *node, struct course_rule *rule, struct error *error) {
    if (!read_object(node, WORDS("rule", "penalty", "names"), error))
        return false;
    const struct node kind = node_member(node, "rule"), penalty = node_member(node, "penalty");
    size_t index;
    if (!read_choice(&kind, rule_names, &index, error))
        return false;
    rule->kind = index;
    if (!penalty.json)
        return node_fail(&penalty, error,
                         "this key is missing; give the points that breaking the rule costs");
    if (!read_number(&penalty, 0, MAX_PENALTY, &rule->penalty, error))
        return false;
    if (rule->kind <= RULE_RECURSIVE)
        return read_function_names(node, &rule->names, error);
    const struct node names = node_member(node, "names");
    return !names.json ||
           node_fail(&names, error, "does not go with %s; remove it", rule_name(rule->kind));
}

bool read_rules(const struct node *root, const bool takes[LANGUAGE_COUNT], struct rules *rules,
                struct error *error) {
    const struct node node = node_member(root, "rules");
    if (!node.json || (json_is_array(node.json) && !json_array_size(node.json)))
        return true;
    if (!read_array(&node, MAX_RULES, error))
        return false;
    for (size_t i = 0; i < LANGUAGE_COUNT; i++)
        if (takes[i] && !languages[i].can_be_inspected)
            return node_fail(&node, error, "cannot be checked in %s; remove it from \"languages\"",
                             languages[i].name);
    for (size_t i = 0; i < json_array_size(node.json); i++) {
        const struct node item = node_item(&node, i);
        if (!read_rule(&item, PUSH(rules->items, rules->count), error))
            return false;
    }
    return true;
}

void rules_free(struct rules *rules) {
    for (size_t i = 0; i < rules->count; i++)
        strings_free(&rules->items[i].names);
    free(rules->items);
    *rules = (struct rules){0};
}

void deductions_free(struct deductions *deductions) {
    for (size_t i = 0; i < deductions->count; i++)
        free(deductions->items[i].message);
    free(deductions->items);
    *deductions = (struct deductions){0};
}
