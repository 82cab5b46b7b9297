// Keeps the cases that grade from students, who may hand in many times. This runs in a child.
#include "serve/child.h"

#include "problem/declared/declared.h"
#include "problem/groups.h"
#include "problem/programs.h"
#include "report/report.h"

void hide_test_files(struct problem *problem) {
    for (size_t i = 0; !problem->kind->draws_inputs && i < problem->group_count; i++)
        if (problem->groups[i].is_show_default)
            problem->groups[i].show = SHOW_VERDICTS;
}

// The judge's default cases and its own problems are published.
static bool has_own_cases(const struct problem *problem) {
    return problem->kind->draws_inputs && json_object_get(problem->document, "groups") &&
           !problem_is_installed(problem);
}

static bool may_be_secret(const struct problem *problem, const struct case_plan *plan) {
    return problem->groups[plan->group].is_show_default && !problem->recipes[plan->recipe].search;
}

json_t *find_secret_cases(const struct suite *suite, struct error *error) {
    const struct problem *problem = suite->problem;
    if (!has_own_cases(problem))
        return json_object();
    AUTO_PROGRAM struct program generator = {0};
    if (problem->generator && !problem_tool(problem->generator, &generator, error))
        return NULL;
    json_auto_t *drawn = json_object();
    for (size_t i = 0; i < problem->case_count; i++) {
        const struct case_plan *plan = &problem->cases[i];
        AUTO_BUFFER struct buffer other = {0};
        struct error unused; // A case that cannot be made again stays secret.
        if (may_be_secret(problem, plan) &&
            declared_case_make(problem, plan, ~suite->seed, &generator, &other, &unused) &&
            !blobs_equal(blob_of_buffer(&other), suite->cases[i].input))
            put(drawn, plan->name, json_true());
    }
    return json_pack("{ss sO}", "suite", suite->key.hex, "drawn", drawn);
}

void mark_secret_cases(struct problem *problem, const struct suite *suite, const json_t *secrets) {
    if (!has_own_cases(problem))
        return;
    bool is_current = equal(member_string(secrets, "suite"), suite->key.hex);
    const json_t *drawn = is_current ? json_object_get(secrets, "drawn") : NULL;
    for (size_t i = 0; i < problem->case_count; i++) {
        struct case_plan *plan = &problem->cases[i];
        plan->is_secret = may_be_secret(problem, plan) && !json_object_get(drawn, plan->name);
    }
}

static const struct case_plan *case_named(const struct problem *problem, const char *name) {
    for (size_t i = 0; i < problem->case_count; i++)
        if (equal(problem->cases[i].name, name))
            return &problem->cases[i];
    return NULL;
}

static const char *first_failed(const json_t *full) {
    const json_t *item;
    size_t i;
    json_array_foreach(json_object_get(full, "cases"), i, item) {
        if (verdict_is_rejection(verdict_in(item)))
            return member_string(item, "name");
    }
    return "";
}

// A hand-in is built with the hidden unit tests, which it could print during a public one.
static void say_case_is_hidden(const struct problem *problem, json_t *full) {
    const char *note = problem->unit ? "A hand-in shows only the verdicts of the tests. To learn "
                                       "why a public one fails, try the samples."
                                     : "The case that failed is hidden, so its input is not shown.";
    json_array_append_new(json_object_get(full, "notes"), json_string(note));
}

// Of the cases that fail, only the first is ever shown.
void withhold_secret_cases(const struct problem *problem, json_t *full) {
    json_t *deduction;
    size_t i;
    json_array_foreach(json_object_get(full, "deductions"), i, deduction) {
        const struct case_plan *plan = case_named(problem, member_string(deduction, "case"));
        if (plan && plan->is_secret)
            json_object_del(deduction, "case");
    }
    const struct case_plan *failed = case_named(problem, first_failed(full));
    if (!failed)
        return;
    const json_t *explanation = json_object_get(full, "explanation");
    bool has_stand_in =
        json_object_get(explanation, "is_stand_in") && json_object_get(explanation, "input");
    if (problem->groups[failed->group].show != SHOW_VERDICTS &&
        (!failed->is_secret || has_stand_in))
        return;
    put(json_array_get(json_object_get(full, "groups"), failed->group), "show",
        json_string(show_name(SHOW_VERDICTS)));
    say_case_is_hidden(problem, full);
}
