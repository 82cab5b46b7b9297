#include "explain/explain.h"

#include "lang/mutants/mutants.h"

enum {
    MAX_CANDIDATES = 900,
    BUDGET_RUNS = 600,
    BUDGET_OVERTIME_MS = 1000,
    // With more lines than this, the cases are too easy to please.
    MAX_LINES = 3,
    // Without a reference, fewer cases than this cannot tell a mend from an accident.
    MIN_CASES = 3,
    SURVEYED_CASES = 4,
    STRESS_ROUNDS = 5,

    // On the failing case, a candidate may take some times as many steps as the submission did.
    MIN_STEPS = 30000,
    STEPS_FACTOR = 4,
    SURVEY_STEPS = 1 << 21,
    // On any other it is known to be nearly right, so it gets more.
    MAX_STEPS = 20000000,
    STEPS_OF_A_RUN = 200000, // they take about as long as starting a process
};

struct edit_search {
    struct explain_context *context;
    const struct subject *subject;
    const struct suite *suite;
    struct mutant_program mutants;
    bool *is_ruled_out; // for each mutant
    int64_t first_steps;
    size_t *order; // of the cases: the last to reject a candidate comes first
    struct budget budget;
};

static void edit_search_free(struct edit_search *search) {
    mutant_program_free(&search->mutants);
    free(search->is_ruled_out);
    free(search->order);
}

// If every case expects the same, a change that cripples the program may pass them all.
static bool cases_can_tell(const struct suite *suite) {
    if (problem_makes_cases(suite->problem))
        return true;
    if (suite->problem->case_count < MIN_CASES)
        return false;
    for (size_t i = 1; i < suite->problem->case_count; i++)
        if (!suite->cases[i].answer.length ||
            !blobs_equal(suite->cases[i].answer, suite->cases[0].answer))
            return true;
    return false;
}

// Among hundreds of changes, one will often happen to step round a single failing case.
static bool has_much_to_mend(const struct result *result) {
    size_t passed = 0;
    for (size_t i = 0; i < result->suite->problem->case_count; i++)
        passed += result->cases[i].verdict == VERDICT_AC;
    return passed + 1 < result->suite->problem->case_count ||
           problem_makes_cases(result->suite->problem);
}

// Steps end these runs, so they keep the judged limits, which a busy host does not bring nearer.
static struct solution solution_of(const struct edit_search *search,
                                   const struct program *program) {
    struct solution solution = result_solution(search->subject->result);
    solution.program = program;
    return solution;
}

static bool ran_out_of_steps(const struct judgement *judgement) {
    const struct outcome *outcome = &judgement->response.run.outcome;
    return outcome->ending == ENDED_EXIT && outcome->code == MUTANT_OUT_OF_STEPS;
}

static bool run(struct edit_search *search, const struct program *program, int64_t max_steps,
                const struct testcase *testcase, struct judgement *judgement, struct error *error) {
    const struct solution solution = solution_of(search, program);
    if (!judge_case(&solution, testcase, NULL, judgement, error))
        return false;
    budget_spend(&search->budget,
                 budget_cost(program, &judgement->response.run.outcome, testcase->input.length));
    if (ran_out_of_steps(judgement))
        search->budget.runs -= (double)max_steps / STEPS_OF_A_RUN;
    return true;
}

// A change cannot mend a case that never comes to it.
static bool survey(struct edit_search *search, const struct testcase *testcase, int64_t *steps,
                   struct error *error) {
    AUTO_PROGRAM_COPY struct program program = mutant_survey(&search->mutants, SURVEY_STEPS);
    AUTO_JUDGEMENT struct judgement judgement = {0};
    if (!run(search, &program, SURVEY_STEPS, testcase, &judgement, error))
        return false;
    const struct buffer *errors = &judgement.response.run.errors;
    // If this build passes unchanged, it is not the changes that make the difference.
    for (size_t i = 0; i < search->mutants.mutations.count; i++)
        search->is_ruled_out[i] |=
            judgement.verdict == VERDICT_AC || !mutant_was_reached(&search->mutants, i, errors);
    bool may_be_endless = ran_out_of_steps(&judgement) || judgement.verdict == VERDICT_OLE;
    *steps = MIN_STEPS + (may_be_endless ? 0 : STEPS_FACTOR * mutant_steps_taken(errors));
    return true;
}

static bool survey_failures(struct edit_search *search, struct error *error) {
    const struct result *result = search->subject->result;
    if (!survey(search, search->subject->failing_case, &search->first_steps, error))
        return false;
    search->first_steps = MIN(search->first_steps, MAX_STEPS);
    search->order = xcalloc(search->suite->problem->case_count, sizeof *search->order);
    for (size_t i = 0, surveyed = 1; i < search->suite->problem->case_count; i++) {
        int64_t steps;
        search->order[i] = i;
        if (i != result->first_failure && result->cases[i].verdict == VERDICT_WA &&
            surveyed++ < SURVEYED_CASES && !survey(search, &search->suite->cases[i], &steps, error))
            return false;
    }
    return true;
}

static bool passes_case(struct edit_search *search, size_t mutant, int64_t max_steps,
                        const struct testcase *testcase, bool *passes, struct error *error) {
    *passes = false;
    if (budget_is_spent(&search->budget))
        return true;
    AUTO_PROGRAM_COPY struct program program = mutant_choose(&search->mutants, mutant, max_steps);
    AUTO_JUDGEMENT struct judgement judgement = {0};
    if (!run(search, &program, max_steps, testcase, &judgement, error))
        return false;
    *passes = judgement.verdict == VERDICT_AC;
    return true;
}

static bool passes_suite(struct edit_search *search, size_t mutant, bool *passes,
                         struct error *error) {
    if (!passes_case(search, mutant, search->first_steps, search->subject->failing_case, passes,
                     error))
        return false;
    for (size_t i = 0; *passes && i < search->suite->problem->case_count; i++) {
        size_t index = search->order[i];
        if (!passes_case(search, mutant, MAX_STEPS, &search->suite->cases[index], passes, error))
            return false;
        if (!*passes) {
            memmove(search->order + 1, search->order, i * sizeof *search->order);
            search->order[0] = index;
        }
    }
    return true;
}

static bool passes_new_inputs(struct edit_search *search, size_t mutant, bool *passes,
                              struct error *error) {
    if (!explain_load_programs(search->context, error))
        return false;
    AUTO_PROGRAM_COPY struct program program = mutant_choose(&search->mutants, mutant, MAX_STEPS);
    struct differential test = {.candidate = solution_of(search, &program),
                                .reference = explain_reference(search->context),
                                .budget = &search->budget,
                                .jobs = 1};
    for (size_t round = 0; *passes && round < STRESS_ROUNDS; round++) {
        AUTO_FAILURE struct failure failure = {0};
        size_t tried;
        if (!stress_try_round(search->suite, round, &test, &tried, &failure, error))
            return false;
        *passes = failure_is_empty(&failure) && !differential_is_over(&test);
    }
    return true;
}

// One mend is enough for a line.
static void rule_out_line(struct edit_search *search, const struct mutation *mend) {
    for (size_t i = 0; i < search->mutants.mutations.count; i++) {
        const struct mutation *other = &search->mutants.mutations.items[i];
        search->is_ruled_out[i] |= other->source == mend->source && other->line == mend->line;
    }
}

static bool try_candidates(struct edit_search *search, struct mutations *mends,
                           struct error *error) {
    for (size_t i = 0; i < search->mutants.mutations.count && mends->count <= MAX_LINES; i++) {
        bool passes = false;
        if (!search->is_ruled_out[i] && !passes_suite(search, i, &passes, error))
            return false;
        if (passes && problem_makes_cases(search->suite->problem) &&
            !passes_new_inputs(search, i, &passes, error))
            return false;
        if (!passes)
            continue;
        *PUSH(mends->items, mends->count) = search->mutants.mutations.items[i];
        rule_out_line(search, &search->mutants.mutations.items[i]);
    }
    return true;
}

static void add_finding(const struct code *code, const struct mutations *mends, size_t index,
                        struct findings *findings) {
    const struct mutation *mend = &mends->items[index];
    AUTO_FREE char *file =
        code->source->other_count ? xformat(" of %s", mend->source->name) : xstrdup("");
    struct finding finding = *finding_add(
        findings, code, code_line_start(code, mend->source->name, mend->line), FINDING_SMALL_EDIT,
        CONFIDENCE_LIKELY,
        index ? "Or look at line %d%s. A small change there passes every case too."
              : "Look at line %d%s. With one small change there, the program passes every case. "
                "Work through a small input by hand, and check what that line does.",
        mend->line, file);
    finding.source = source_line(mend->source, mend->line);
    index += findings_cause(findings) != NULL;
    memmove(findings->items + index + 1, findings->items + index,
            (findings->count - index - 1) * sizeof finding);
    findings->items[index] = finding;
}

bool find_edits(struct explain_context *context, const struct subject *subject,
                struct findings *findings, struct error *error) {
    const struct suite *suite = subject->result->suite;
    if (!cases_can_tell(suite))
        return true;
    AUTO(edit_search_free)
    struct edit_search search = {
        .context = context,
        .subject = subject,
        .suite = suite,
        .budget = {.runs = BUDGET_RUNS, .overtime_ms = BUDGET_OVERTIME_MS}};
    const struct compile_options options =
        problem_compile_options(suite->problem, subject->solution.program->form);
    AUTO_MUTATIONS struct mutations candidates = {0}, mends = {0};
    list_mends(&subject->code, has_much_to_mend(subject->result), &candidates);
    candidates.count = MIN(candidates.count, MAX_CANDIDATES);
    if (!mutant_program_build(subject->code.source, &candidates, &options, &search.mutants, error))
        return false;
    if (!search.mutants.mutations.count)
        return true;
    search.is_ruled_out = xcalloc(search.mutants.mutations.count, sizeof *search.is_ruled_out);
    if (!survey_failures(&search, error) || !try_candidates(&search, &mends, error))
        return false;
    for (size_t i = 0; mends.count <= MAX_LINES && i < mends.count; i++)
        add_finding(&subject->code, &mends, i, findings);
    return true;
}
