// The right solutions beyond the suite. Shrinking and `judge stress` trust the reference on every
// input within the bounds, and a mutant says nothing of the cases if its original is wrong too.
#include "author/verify/verify.h"

struct agreement {
    const struct verification *verification;
    char **faults; // for each original, or NULL
};

static char *describe_fault(const char *name, const struct solution *solution,
                            const struct failure *failure) {
    json_auto_t *finding = json_object();
    failure_describe(solution, failure, finding);
    AUTO_FREE char *input = failure_spell_input(finding);
    return xformat("%s fails on %s: %s", name, input, member_string(finding, "message"));
}

// A differential test passes over an input that the reference cannot answer, so those are sought
// here.
static bool find_unanswered(const struct search *search, struct failure *failure,
                            struct error *error) {
    const struct solution *reference = &search->differential.reference;
    for (size_t round = 0; round < search->rounds; round++) {
        AUTO_INPUT_LIST struct input_list list = {0};
        if (!stress_round(search->suite, round, stress_round_size(&search->differential), &list,
                          error))
            return false;
        if (!list.count)
            continue;
        AUTO_CASE_LIST struct case_list cases = case_list_make(list.inputs, list.count);
        AUTO_ANSWERS struct answers answers = {0};
        if (!solution_run_many(reference, cases.cases, list.count, NULL, NULL, &answers, error))
            return false;
        if (answers.count == list.count)
            continue;
        // There is no expected answer, so the one of any case stands in for it.
        input_move(&failure->input, &list.inputs[answers.count]);
        blob_read(cases.cases[answers.count].input, &failure->input_bytes);
        failure->testcase = (struct testcase){.input = blob_of_buffer(&failure->input_bytes),
                                              .answer = search->suite->cases->answer};
        if (!judge_case(reference, &failure->testcase, NULL, &failure->judgement, error))
            return false;
        if (!failure->judgement.response.answered)
            return true;
        failure_free(failure);
    }
    return true;
}

static bool check_original(size_t index, void *context, struct error *error) {
    const struct agreement *agreement = context;
    const struct verification *verification = agreement->verification;
    const struct problem *problem = verification->suite->problem;
    const struct original *original = &verification->originals[index];
    const struct solution solution = {
        .problem = problem,
        .program = &original->executable,
        .limits = submission_limits(problem, original->source.language, 0, 0)};
    struct search search = {
        .suite = verification->suite,
        .differential = {.candidate = solution,
                         .reference = explain_reference(verification->explain_context),
                         .jobs = 1},
        .rounds = VERIFY_ROUNDS};
    AUTO_FAILURE struct failure failure = {0};
    if (original->is_reference
            ? !find_unanswered(&search, &failure, error)
            : !search_run(&search, &failure, error) || !search_shrink(&search, &failure, error))
        return false;
    if (!failure_is_empty(&failure))
        agreement->faults[index] = describe_fault(original->name, &solution, &failure);
    return true;
}

bool check_agreement(struct verification *verification, struct error *error) {
    const struct problem *problem = verification->suite->problem;
    if (!problem_makes_cases(problem))
        return true;
    AUTO_FREE char **found = xcalloc(verification->original_count, sizeof *found);
    struct agreement agreement = {verification, found};
    bool ran = parallel_for(verification->original_count, verification->judging.jobs,
                            check_original, &agreement, error);
    AUTO_STRINGS struct strings faults = {0};
    size_t kept = 0, count = verification->original_count;
    for (size_t i = 0; i < count; i++) {
        if (found[i]) {
            strings_take(&faults, found[i]);
            original_free(&verification->originals[i]);
        } else {
            verification->originals[kept++] = verification->originals[i];
        }
    }
    verification->original_count = kept;
    verification_record(verification, "agreement", &faults,
                        "%zu of %zu right solutions hold beyond the suite", kept, count);
    return ran;
}
