#include "author/verify/verify.h"

#include <stdarg.h>

#include "lang/inspect.h"
#include "problem/declared/declared.h"
#include "problem/programs.h"
#include "problem/unit/unit.h"

void verification_record(const struct verification *verification, const char *name,
                         const struct strings *faults, const char *summary_format, ...) {
    char summary[512];
    va_list arguments;
    va_start(arguments, summary_format);
    vsnprintf(summary, sizeof summary, summary_format, arguments);
    va_end(arguments);
    json_array_append_new(json_object_get(verification->report, "checks"),
                          json_pack("{ss sb so so}", "name", name, "passed", !faults->count,
                                    "summary", string_to_json(summary), "faults",
                                    strings_to_json(faults)));
    if (faults->count)
        json_object_set_new(verification->report, "passed", json_false());
}

void record_warning(const struct verification *verification, const char *name,
                    const char *warning) {
    if (!json_object_get(verification->report, "warnings"))
        put(verification->report, "warnings", json_array());
    json_array_append_new(json_object_get(verification->report, "warnings"),
                          string_to_json(warning));
    verification_record(verification, name, &(struct strings){0}, "warning: %s", warning);
}

void record_skipped(const struct verification *verification, const char *name, const char *reason) {
    json_array_append_new(
        json_object_get(verification->report, "skipped"),
        json_pack("{so so}", "name", string_to_json(name), "reason", string_to_json(reason)));
}

static void verification_free(struct verification *verification) {
    for (size_t i = 0; i < verification->original_count; i++)
        original_free(&verification->originals[i]);
    free(verification->originals);
    json_decref(verification->report);
}

// An error that is the problem's own becomes a fault of the check; any other ends the verification.
static bool blame_problem(const struct error *error, struct strings *faults) {
    if (error->kind == ERROR_INPUT)
        strings_add(faults, error->message);
    return error->kind == ERROR_INPUT;
}

static bool check_total(struct verification *verification, struct error *error) {
    (void)error;
    AUTO_FREE char *doubt = doubt_total(verification->suite->problem);
    if (doubt)
        record_warning(verification, "size", doubt);
    return true;
}

static bool check_sanitizers(struct verification *verification, struct error *error) {
    AUTO_STRINGS struct strings faults = {0};
    AUTO_SOURCE struct source source = {0};
    struct problem problem = *verification->suite->problem;
    if (problem.reference && !solution_source(problem.reference, &problem.build, &source, error))
        return false;
    if (!problem.reference || !source.language->can_be_inspected)
        return true;
    const struct judge_options judging = {
        .seed = verification->suite->seed, .jobs = verification->judging.jobs, .sanitize = true};
    // The reference may be in a language that students may not use.
    problem.languages[source.language->id] = true;
    struct suite suite = *verification->suite;
    suite.problem = &problem;
    AUTO_RESULT struct result result = {0};
    if (!evaluate(&suite, &source, &judging, &result, error))
        return false;
    if (result.sanitized.is_unavailable) {
        verification_record(verification, "sanitizers", &faults, "not run: %s",
                            result.sanitized.message);
        return true;
    }
    size_t clean = 0;
    for (size_t i = 0; result.sanitized.built && i < problem.case_count; i++)
        clean += result.cases[i].verdict == VERDICT_AC && !result.cases[i].sanitizer_gave_up;
    if (result.verdict != VERDICT_AC)
        strings_add(&faults, result.message);
    else if (clean < problem.case_count)
        strings_add(&faults, "the sanitizer build did not get through every case");
    verification_record(verification, "sanitizers", &faults, "the reference is clean on %zu cases",
                        clean);
    return true;
}

// The hook is only ever asked about inputs that are small enough to show.
static bool check_path_hook(struct verification *verification, struct error *error) {
    const struct problem *problem = verification->suite->problem;
    AUTO_STRINGS struct strings faults = {0};
    // This loads the reference too, for the later checks.
    if (!explain_load_programs(verification->explain_context, error) &&
        !blame_problem(error, &faults))
        return false;
    size_t marked = 0;
    for (size_t i = 0; problem->path_hook && !faults.count && i < problem->case_count; i++) {
        AUTO_INPUT struct input input = {0};
        AUTO(path_free) struct path path = {0};
        if (!declared_input_decode(problem, verification->suite->cases[i].input, &input, error))
            return false;
        if (input_size(&input) > SHOWN_ITEMS)
            continue;
        if (path_find(problem, &verification->explain_context->path_hook, &input, &path, error)) {
            marked++;
            continue;
        }
        fail_within(error, "%s", problem->cases[i].name);
        if (!blame_problem(error, &faults))
            return false;
    }
    if (problem->path_hook)
        verification_record(verification, "path_hook", &faults,
                            "it marks a path in %zu small cases", marked);
    return true;
}

static bool check_hints(struct verification *verification, struct error *error) {
    AUTO_STRINGS struct strings faults = {0};
    AUTO_MISTAKES struct mistakes mistakes = {0};
    if (!mistakes_load(verification->suite->problem, verification->judging.jobs, &mistakes,
                       error) &&
        !blame_problem(error, &faults))
        return false;
    verification_record(verification, "hints", &faults, "known mistakes with a hint: %zu",
                        mistakes.count);
    return true;
}

// A bad config would otherwise come to light only with the first submission.
static bool check_style_configs(struct verification *verification, struct error *error) {
    const struct rules *rules = &verification->suite->problem->rules;
    for (size_t i = 0; i < rules->count; i++) {
        if (rules->items[i].kind != RULE_STYLE)
            continue;
        AUTO_STRINGS struct strings faults = {0};
        if (!inspect_style_config(&rules->items[i].config, error) && !blame_problem(error, &faults))
            return false;
        verification_record(verification, "style", &faults, "clang-format reads the rule's config");
    }
    return true;
}

// Only a solution can show that a file of tests builds, and that its tests can be passed.
static bool list_unchecked_tests(struct verification *verification, struct error *error) {
    (void)error;
    const struct unit_tests *unit = verification->suite->problem->unit;
    put(verification->report, "skipped", json_array());
    for (size_t i = 0; i < unit->notes.count; i++)
        record_skipped(verification, "a test", unit->notes.items[i]);
    if (!verification->original_count)
        record_skipped(verification, "the tests",
                       "no solution in submissions/accepted shows that they can be passed");
    return true;
}

static const struct {
    unsigned subject; // flags of `enum verifiable`
    bool (*run)(struct verification *verification, struct error *error);
} checks[] = {
    {VERIFY_PACKAGE, check_settings},
    {VERIFY_PACKAGE, check_inputs},
    {VERIFY_PACKAGE, check_time_limit},
    {VERIFY_PACKAGE, check_jury},
    {VERIFY_SOLUTIONS | VERIFY_PACKAGE, check_variety},
    {VERIFY_SOLUTIONS, check_total},
    {VERIFY_SOLUTIONS, check_sanitizers},
    {VERIFY_SOLUTIONS, check_path_hook},
    {VERIFY_SOLUTIONS, check_hints},
    {VERIFY_SOLUTIONS, check_style_configs},
    {VERIFY_SOLUTIONS, check_submissions},
    {VERIFY_SOLUTIONS, check_agreement},
    {VERIFY_SOLUTIONS, check_mutants},
    {VERIFY_UNIT_TESTS, list_unchecked_tests},
};

json_t *verify_problem(const struct problem *problem, const struct judge_options *judging,
                       progress_report *progress, struct error *error) {
    AUTO_SUITE struct suite suite = {0};
    AUTO_EXPLAIN_CONTEXT struct explain_context explain_context = {.suite = &suite};
    json_t *report =
        json_pack("{sb so sI s[]}", "passed", true, "problem", string_to_json(problem->id), "seed",
                  (json_int_t)judging->seed, "checks");
    if (problem->kind->verifiable & VERIFY_PACKAGE)
        json_object_update_new(report, json_pack("{s[] s[]}", "submissions", "skipped"));
    AUTO(verification_free)
    struct verification verification = {.suite = &suite,
                                        .explain_context = &explain_context,
                                        .judging = *judging,
                                        .progress = progress,
                                        .report = report};
    AUTO_STRINGS struct strings faults = {0};
    if (!suite_open(problem, judging->seed, judging->jobs, &suite, error)) {
        if (!blame_problem(error, &faults))
            return NULL;
        verification_record(&verification, "cases", &faults,
                            "they cannot be made, so nothing else was checked");
        return json_incref(report);
    }
    verification_record(&verification, "cases", &faults, "all %zu %s", problem->case_count,
                        problem->kind->sound_cases);
    for (size_t i = 0; i < COUNT(checks); i++)
        if (problem->kind->verifiable & checks[i].subject && !checks[i].run(&verification, error))
            return NULL;
    return json_incref(report);
}
