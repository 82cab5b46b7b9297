#include "problem/declared/declared.h"

#include <inttypes.h>

#include "base/files.h"
#include "problem/checker_program.h"

#define PREDICATE_FILE_LIMIT (16 * MIB)

static bool has_order(const struct type *type) {
    return type->kind == TYPE_ARRAY || type->kind == TYPE_LIST;
}

static bool check_comparison(const struct node *root, const struct problem *problem,
                             struct error *error) {
    const struct signature *signature = &problem->signature;
    const struct comparison *comparison = &problem->comparison;
    struct node compare = node_member(root, "compare"), checker = node_member(root, "checker");
    if (!problem->returns_values)
        return true;
    if (compare.json && checker.json)
        return node_fail(&compare, error,
                         "the \"checker\" alone decides what is right; remove one of the two keys");
    if (comparison->mode != COMPARE_LINES || comparison->ignores_case)
        return node_fail(&compare, error,
                         "a returned value has only an \"order\" and a \"tolerance\"; the rest is "
                         "for \"returns\": \"text\"");
    bool is_ordered = has_order(answer_type(signature));
    for (size_t i = 0; i < signature->method_count; i++)
        is_ordered |= has_order(signature->methods[i].result);
    return is_ordered || !comparison->order ||
           node_fail(&compare, error, "only an array or a list can be in any order");
}

// The file decides what the cases and the grades are, so it is part of the problem's key.
static bool read_predicate(const struct node *root, const char *key, struct problem *problem,
                           struct error *error) {
    AUTO_FREE char *path = NULL;
    AUTO_BUFFER struct buffer text = {0};
    if (!read_path(root, key, false, problem->folder, &path, error))
        return false;
    if (!path)
        return true;
    if (!read_file(path, PREDICATE_FILE_LIMIT, &text, error))
        return fail_within(error, "%s", key);
    struct digest digest = digest_begin();
    digest_string(&digest, problem->key.hex);
    digest_bytes(&digest, text.data, text.length);
    problem->key = digest_end(&digest);
    if (equal(key, "validator"))
        problem->validator = validator_make(xstrdup(path), &problem->signature);
    else
        problem->check_function = checker_make(xstrdup(path), &problem->signature);
    return true;
}

// A handout has only its samples, whose stated outputs are the answers.
static bool read_handout(const struct node *root, struct problem *problem, struct error *error) {
    return refuse_keys(root, WORDS("reference", "groups", "generator", "path_hook"),
                       "a handout has only its samples", error) &&
           plan_samples(root, problem, error);
}

bool read_declared(const struct node *root, struct problem *problem, struct error *error) {
    const char *folder = problem->folder;
    problem->kind = &declared_kind;
    if (!read_signature(root, &problem->signature, error))
        return false;
    problem->returns_values = problem->signature.answer != ANSWER_PRINTED;
    problem->interface = interface_make(&problem->signature);
    if (!check_comparison(root, problem, error) ||
        !read_defaults(root, &problem->defaults, error) ||
        !read_predicate(root, "validator", problem, error))
        return false;
    if (problem->returns_values ? !read_predicate(root, "checker", problem, error)
                                : !read_checker_programs(root, problem, error))
        return false;
    if (json_is_true(json_object_get(root->json, "handout")))
        return read_handout(root, problem, error);
    return read_path(root, "generator", false, folder, &problem->generator, error) &&
           plan_samples(root, problem, error) && plan_groups(root, problem, error) &&
           read_path(root, "reference", true, folder, &problem->reference, error) &&
           read_path(root, "path_hook", false, folder, &problem->path_hook, error);
}

bool check_input_keys(const struct node *input, const struct signature *signature,
                      struct error *error) {
    AUTO_STRINGS struct strings names = input_names(signature);
    // LeetCode writes it beside the list, where it could not serve for two lists.
    struct node pos = node_member(input, "pos");
    for (size_t i = 0; pos.json && !strings_contain(&names, "pos") && i < names.count; i++)
        if (input_param(signature, i)->type->kind == TYPE_LIST)
            return node_fail(&pos, error,
                             "it goes within a list that has \"cycle\": true, as in \"%s\": "
                             "{\"values\": [3, 2, 0], \"pos\": 1}",
                             names.items[i]);
    return read_object(input, strings_words(&names), error);
}

static bool has_default_cases(const struct problem *problem) {
    if (problem->kind != &declared_kind || !problem->reference)
        return false;
    return !json_object_get(problem->document, "groups") ||
           json_object_get(problem->document, "defaults");
}

char *doubt_total(const struct problem *problem) {
    if (!has_default_cases(problem))
        return NULL;
    for (size_t i = 0; i < input_width(&problem->signature); i++) {
        const struct param *param = input_param(&problem->signature, i);
        const struct domain *domain = param->domain;
        if (!domain_is_nested(domain) || domain->rectangular || domain->total)
            continue;
        int64_t count = domain->length.range.high, longest = domain->item->length.range.high;
        if (count * longest > MANY_ITEMS)
            return xformat("The default cases fill both bounds of %s at once, %" PRId64
                           " of length %" PRId64
                           ", which may be more than a textbook solution can take within the "
                           "limits. If the statement promises fewer items in all, the problem "
                           "should say so with \"total\" %s.",
                           param->name, count, longest,
                           domain->methods ? "beside \"calls\"" : "on that parameter");
    }
    return NULL;
}

void declared_free(struct problem *problem) {
    for (struct case_recipe *recipe = problem->recipes;
         recipe < problem->recipes + problem->recipe_count; recipe++) {
        input_free(&recipe->input);
        buffer_free(&recipe->output);
        free(recipe->generate);
    }
    free(problem->recipes);
    predicate_free(problem->validator);
    predicate_free(problem->check_function);
    interface_free(&problem->interface);
    signature_free(&problem->signature);
    free(problem->generator);
    free(problem->path_hook);
}
