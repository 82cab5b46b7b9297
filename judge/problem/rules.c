#include "problem/rules.h"

#include "base/files.h"
#include "base/utf8.h"

#define MAX_RULES 100
#define MAX_NAMES 1000
#define MAX_PENALTY 1000000

static const char *const *const rule_names =
    WORDS("no-calls", "only-calls", "must-call", "recursive", "no-leaks", "no-memory-errors",
          "no-unset-reads", "no-races", "no-warnings", "style");

const char *rule_name(enum rule_kind kind) {
    return rule_names[kind];
}

// "std::sort" is kept as "sort", since the compiler's names are compared without a namespace.
static bool read_function_names(const struct node *parent, struct course_rule *rule,
                                struct error *error) {
    const struct node node = node_member(parent, "names");
    if (!node.json)
        return node_fail(&node, error,
                         "this key is missing; list the functions, as in [\"qsort\"]");
    if (rule->kind == RULE_ONLY_CALLS && json_is_array(node.json) && !json_array_size(node.json))
        return true;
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
        strings_add(&rule->names, colon ? colon + 1 : name);
    }
    return true;
}

// No rule is suggested, since the nearest in spelling may be the opposite in meaning.
static bool read_kind(const struct node *node, enum rule_kind *kind, struct error *error) {
    const char *name;
    if (!read_string(node, &name, error))
        return false;
    for (*kind = 0; rule_names[*kind]; ++*kind)
        if (equal(rule_names[*kind], name))
            return true;
    AUTO_FREE char *listed = join(rule_names, ", ");
    return node_fail(node, error, "unknown rule \"%s\"; the rules are %s", name, listed);
}

static bool read_rule(const struct node *node, struct course_rule *rule, struct error *error) {
    if (!read_object(node, WORDS("rule", "penalty", "names", "config"), error))
        return false;
    const struct node kind = node_member(node, "rule"), penalty = node_member(node, "penalty");
    if (!read_kind(&kind, &rule->kind, error))
        return false;
    if (!penalty.json)
        return node_fail(&penalty, error,
                         "this key is missing; give the points that breaking the rule costs");
    if (!read_number(&penalty, 0, MAX_PENALTY, &rule->penalty, error))
        return false;
    AUTO_FREE char *misfit = xformat("does not go with %s; remove it", rule_name(rule->kind));
    if (rule->kind != RULE_STYLE && !refuse_keys(node, WORDS("config"), misfit, error))
        return false;
    return rule->kind <= RULE_RECURSIVE ? read_function_names(node, rule, error)
                                        : refuse_keys(node, WORDS("names"), misfit, error);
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

static bool read_config(const struct node *node, const char *folder, struct buffer *config,
                        struct error *error) {
    if (!node->json)
        return node_fail(node, error,
                         "this key is missing; name clang-format's file, as in \".clang-format\"");
    const char *name;
    if (!read_string(node, &name, error))
        return false;
    AUTO_FREE char *path = path_join(folder, name);
    AUTO_BUFFER struct buffer bytes = {0};
    if (!read_file(path, MIB, &bytes, error))
        return fail_within(error, "%s", node->path);
    decode_text(buffer_string(&bytes), bytes.length, config);
    return config->length || node_fail(node, error, "%s is empty", path);
}

bool read_rule_files(const struct node *root, const char *folder, struct rules *rules,
                     struct hash *key, struct error *error) {
    const struct node list = node_member(root, "rules");
    for (size_t i = 0; i < rules->count; i++) {
        if (rules->items[i].kind != RULE_STYLE)
            continue;
        const struct node item = node_item(&list, i), node = node_member(&item, "config");
        struct buffer *config = &rules->items[i].config;
        if (!read_config(&node, folder, config, error))
            return false;
        struct digest digest = digest_begin();
        digest_string(&digest, key->hex);
        digest_bytes(&digest, config->data, config->length);
        *key = digest_end(&digest);
    }
    return true;
}

const char *races_refusal(const struct build_recipe *recipe) {
    if (!recipe->may.threads)
        return "needs threads; add \"threads\" to \"allow\", or remove the rule";
    if (strings_contain(&recipe->flags, "-fopenmp") || strings_contain(&recipe->libraries, "gomp"))
        return "cannot be checked with OpenMP, since ThreadSanitizer does not see its barriers and "
               "would report races that are none; use \"repeat\" instead";
    return NULL;
}

bool check_rules_fit(const struct node *root, const struct rules *rules,
                     const struct build_recipe *recipe, struct error *error) {
    const struct node list = node_member(root, "rules");
    for (size_t i = 0; i < rules->count; i++) {
        const struct node item = node_item(&list, i);
        if (rules->items[i].kind == RULE_NO_RACES && races_refusal(recipe))
            return node_fail(&item, error, "no-races %s", races_refusal(recipe));
    }
    return true;
}

void rules_free(struct rules *rules) {
    for (size_t i = 0; i < rules->count; i++) {
        strings_free(&rules->items[i].names);
        buffer_free(&rules->items[i].config);
    }
    free(rules->items);
    *rules = (struct rules){0};
}

void deductions_free(struct deductions *deductions) {
    for (size_t i = 0; i < deductions->count; i++) {
        free(deductions->items[i].message);
        free(deductions->items[i].diff);
    }
    free(deductions->items);
    *deductions = (struct deductions){0};
}
