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

static bool is_hidden(const struct problem *problem, const struct case_plan *plan) {
    return plan->is_secret || problem->groups[plan->group].show == SHOW_VERDICTS;
}

// What is listed for review was seen in some run, and may hold a line or a time of its choice.
static void withhold_review(json_t *full) {
    const json_t *review = json_object_get(full, "review");
    bool is_any_withheld = false;
    for (const char *const *key = WORDS("notes", "remarks"); *key; key++) {
        json_t *list = json_object_get(full, *key);
        for (size_t i = json_array_size(list); i-- > 0;) {
            const json_t *item = json_array_get(list, i);
            if (json_is_true(json_object_get(item, "is_shown")) ||
                !list_holds(review, json_object_get(item, "text") ?: item))
                continue;
            json_array_remove(list, i);
            is_any_withheld = true;
        }
    }
    if (is_any_withheld)
        json_array_append_new(json_object_get(full, "notes"),
                              json_string("The judge saw something doubtful, such as a time near "
                                          "the limit or memory that was never set. The details "
                                          "are withheld, since they may tell of a hidden case."));
}

static void withhold_deductions(const struct case_plan *plan, json_t *full) {
    json_t *deduction;
    size_t i;
    json_array_foreach(json_object_get(full, "deductions"), i, deduction) {
        if (equal(member_string(deduction, "case"), plan->name))
            json_object_del(deduction, "case");
    }
}

// A program that has read the case can spell it out in the line on which it crashes.
static void withhold_explanation(const struct problem *problem, const struct case_plan *failed,
                                 json_t *full) {
    const json_t *explanation = json_object_get(full, "explanation");
    if (problem->groups[failed->group].show != SHOW_VERDICTS &&
        json_object_get(explanation, "is_stand_in") && json_object_get(explanation, "input"))
        return;
    json_object_del(full, "explanation");
    put(json_array_get(json_object_get(full, "groups"), failed->group), "show",
        json_string(show_name(SHOW_VERDICTS)));
    // A hand-in is built with the hidden unit tests, which it could print during a public one.
    const char *note = problem->kind->links_cases
                           ? "A hand-in shows only the verdicts of the tests. To learn "
                             "why a public one fails, try the samples."
                           : "The case that failed is hidden, so only its verdict is "
                             "shown. Look for an input of your own that fails.";
    json_array_append_new(json_object_get(full, "notes"), json_string(note));
}

void withhold_secret_cases(const struct problem *problem, json_t *full) {
    bool has_hidden = false, has_failed = false;
    json_t *item;
    size_t i;
    json_array_foreach(json_object_get(full, "cases"), i, item) {
        const struct case_plan *plan = &problem->cases[i];
        bool is_first_failure = !has_failed && verdict_is_rejection(verdict_in(item));
        has_failed |= is_first_failure;
        if (!is_hidden(problem, plan))
            continue;
        has_hidden = true;
        json_object_del(item, "brief");
        withhold_deductions(plan, full);
        if (is_first_failure)
            withhold_explanation(problem, plan, full);
    }
    if (has_hidden)
        withhold_review(full);
}
