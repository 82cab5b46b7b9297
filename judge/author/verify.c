#include "author/verify.h"

#include "author/audit.h"
#include "evaluate/evaluate.h"
#include "explain/edits.h"
#include "explain/path.h"

static void audit_free(struct audit *audit) {
    for (size_t i = 0; i < audit->parent_count; i++)
        parent_free(&audit->parents[i]);
    free(audit->parents);
    json_decref(audit->report);
}

// An error that is the problem's own becomes a fault of the check; any other ends the audit.
static bool blame_problem(const struct error *error, struct strings *faults) {
    if (error->kind == ERROR_INPUT)
        strings_add(faults, error->message);
    return error->kind == ERROR_INPUT;
}

static bool check_sanitizers(struct audit *audit, struct error *error) {
    AUTO_STRINGS struct strings faults = {0};
    if (!sandbox_landlock_abi()) {
        audit_record(audit, "sanitizers", &faults, "not run: this host has no Landlock");
        return true;
    }
    const struct judging judging = {audit->suite->seed, audit->jobs, .sanitize = true};
    AUTO_SOURCE struct source source = {0};
    AUTO_RESULT struct result result = {0};
    if (!source_read(audit->suite->problem->reference, &source, error) ||
        !evaluate(audit->suite, &source, &judging, &result, error))
        return false;
    size_t clean = 0;
    for (size_t i = 0; result.sanitized.built && i < audit->suite->problem->case_count; i++)
        clean += result.cases[i].verdict == VERDICT_AC && !result.cases[i].sanitizer_gave_up;
    if (result.verdict != VERDICT_AC)
        strings_add(&faults, result.message);
    else if (clean < audit->suite->problem->case_count)
        strings_add(&faults, "the sanitizer build did not get through every case");
    audit_record(audit, "sanitizers", &faults, "the reference is clean on %zu cases", clean);
    return true;
}

// The hook is only ever asked about inputs that are small enough to show.
static bool check_path_hook(struct audit *audit, struct error *error) {
    const struct problem *problem = audit->suite->problem;
    AUTO_STRINGS struct strings faults = {0};
    // This loads the reference too, for the later checks.
    if (!tutor_load_programs(audit->tutor, error) && !blame_problem(error, &faults))
        return false;
    size_t marked = 0;
    for (size_t i = 0; problem->path_hook && !faults.count && i < problem->case_count; i++) {
        AUTO_INPUT struct input input = {0};
        AUTO(path_free) struct path path = {0};
        if (!suite_input(audit->suite, i, &input, error))
            return false;
        if (input_size(&input) > SHOWN_ITEMS)
            continue;
        if (path_find(problem, &audit->tutor->path_hook, &input, NULL, &path, error)) {
            marked++;
            continue;
        }
        fail_within(error, "%s", problem->cases[i].name);
        if (!blame_problem(error, &faults))
            return false;
    }
    if (problem->path_hook)
        audit_record(audit, "path_hook", &faults, "it marks a path in %zu small cases", marked);
    return true;
}

static bool check_hints(struct audit *audit, struct error *error) {
    AUTO_STRINGS struct strings faults = {0};
    AUTO_MISTAKES struct mistakes mistakes = {0};
    if (!mistakes_load(audit->suite->problem, audit->jobs, NULL, &mistakes, error) &&
        !blame_problem(error, &faults))
        return false;
    audit_record(audit, "hints", &faults, "known mistakes with a hint: %zu", mistakes.count);
    return true;
}

json_t *verify_problem(const struct problem *problem, uint64_t seed, int jobs,
                       progress_report *progress, struct error *error) {
    AUTO_SUITE struct suite suite = {0};
    AUTO_TUTOR struct tutor tutor = {.suite = &suite};
    AUTO(audit_free)
    struct audit audit = {&suite, &tutor, jobs, progress,
                          .report = json_pack("{sb so sI s[]}", "passed", true, "problem",
                                              json_text(problem->id), "seed", (json_int_t)seed,
                                              "checks")};
    AUTO_STRINGS struct strings faults = {0};
    if (!suite_open(problem, seed, jobs, &suite, error)) {
        if (!blame_problem(error, &faults))
            return NULL;
        audit_record(&audit, "cases", &faults, "they cannot be made, so nothing else was checked");
        return json_incref(audit.report);
    }
    audit_record(&audit, "cases", &faults,
                 "all %zu are in bounds, and the samples agree with the reference",
                 problem->case_count);
    bool ran = check_sanitizers(&audit, error) && check_path_hook(&audit, error) &&
               check_hints(&audit, error) && check_submissions(&audit, error) &&
               check_agreement(&audit, error) && check_mutants(&audit, error);
    return ran ? json_incref(audit.report) : NULL;
}
