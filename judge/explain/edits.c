#include "explain/explain.h"

#include "lang/mutants/mutants.h"

enum {
    MAX_CANDIDATES = 900,
    // A longer program has so many candidates that few of its lines would be tried.
    MAX_TOKENS = 5000,
    BUDGET_RUNS = 600,
    BUDGET_OVERTIME_MS = 1000,
    // With more lines than this, the cases are too easy to please.
    MAX_LINES = 2,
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

struct edit {
    struct mutant_choice mutant;
    bool is_repeated; // it is one change, made at several sites
    bool leaves_form; // the output is then right but for its form
};

struct edit_search {
    struct explain_context *context;
    const struct subject *subject;
    const struct suite *suite;
    struct mutant_program mutants;
    // A bit stands for each failing case that was surveyed.
    unsigned surveyed, *reached_on; // the second for each mutation
    int64_t first_steps;
    // Where no case passes there may be a slip of format as well, which is then set aside.
    bool forgives_form, has_forgiven; // the second for the mutant that is being tried
    size_t *order;                    // of the cases: the last to reject a candidate comes first
    struct budget budget;
};

static void edit_search_free(struct edit_search *search) {
    mutant_program_free(&search->mutants);
    free(search->reached_on);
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

static size_t count_failures(const struct result *result) {
    size_t failures = 0;
    for (size_t i = 0; i < result->suite->problem->case_count; i++)
        failures += result->cases[i].verdict != VERDICT_AC;
    return failures;
}

// Among hundreds of changes, one will often happen to step round a single failing case.
static bool has_much_to_mend(const struct result *result) {
    return count_failures(result) > 1 || problem_makes_cases(result->suite->problem);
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
    unsigned bit = search->surveyed + 1;
    search->surveyed |= bit;
    for (size_t i = 0; judgement.verdict != VERDICT_AC && i < search->mutants.mutations.count; i++)
        search->reached_on[i] |= mutant_was_reached(&search->mutants, i, errors) ? bit : 0;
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

static bool differs_in_form(const struct judgement *judgement) {
    const struct ruling *ruling = &judgement->ruling;
    if (judgement->verdict != VERDICT_WA || !ruling->mismatch.found ||
        comparison_searches(ruling->comparison))
        return false;
    enum difference_kind kind =
        classify_difference(ruling->comparison, ruling->expected, ruling->got);
    return kind == DIFFERENCE_WHITESPACE || kind == DIFFERENCE_CASE;
}

static bool passes_case(struct edit_search *search, const struct mutant_choice *mutant,
                        int64_t max_steps, const struct testcase *testcase, bool *passes,
                        struct error *error) {
    *passes = false;
    if (budget_is_spent(&search->budget))
        return true;
    AUTO_PROGRAM_COPY struct program program = mutant_choose(&search->mutants, mutant, max_steps);
    AUTO_JUDGEMENT struct judgement judgement = {0};
    if (!run(search, &program, max_steps, testcase, &judgement, error))
        return false;
    bool is_forgiven = search->forgives_form && differs_in_form(&judgement);
    search->has_forgiven |= is_forgiven;
    *passes = judgement.verdict == VERDICT_AC || is_forgiven;
    return true;
}

static const struct mutation *mutation_of(const struct edit_search *search,
                                          const struct mutant_choice *mutant, size_t i) {
    return &search->mutants.mutations.items[mutant->indices[i]];
}

static bool passes_suite(struct edit_search *search, const struct mutant_choice *mutant,
                         bool *passes, struct error *error) {
    search->has_forgiven = false;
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

static bool passes_new_inputs(struct edit_search *search, const struct mutant_choice *mutant,
                              bool *passes, struct error *error) {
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

static bool try_mutant(struct edit_search *search, struct mutant_choice mutant, bool *passes,
                       struct error *error) {
    unsigned reached_on = 0;
    for (size_t i = 0; i < mutant.count; i++)
        reached_on |= search->reached_on[mutant.indices[i]];
    if (reached_on != search->surveyed)
        return true;
    return passes_suite(search, &mutant, passes, error) &&
           (!*passes || !problem_makes_cases(search->suite->problem) ||
            passes_new_inputs(search, &mutant, passes, error));
}

static bool are_alike(const struct mutation *a, const struct mutation *b) {
    return a->kind == b->kind && a->length == b->length && equal(a->replacement, b->replacement) &&
           memcmp(a->source->text.data + a->offset, b->source->text.data + b->offset, a->length) ==
               0;
}

// The same change at every site that has it. It is empty unless `index` is the first of several.
static struct mutant_choice repeated_mutant(const struct mutant_program *program, size_t index) {
    const struct mutation *items = program->mutations.items;
    struct mutant_choice mutant = {0}, none = {0};
    for (size_t i = 0; i < program->mutations.count; i++) {
        if (!are_alike(&items[i], &items[index]) ||
            (mutant.count && program->sites[i] == program->sites[mutant.indices[mutant.count - 1]]))
            continue;
        if (i < index || mutant.count == MAX_CHOSEN)
            return none;
        mutant.indices[mutant.count++] = i;
    }
    return mutant.count > 1 ? mutant : none;
}

// A statement that moves must also leave its old place. It is empty if that cannot be done.
static struct mutant_choice single_mutant(const struct mutant_program *program, size_t index) {
    const struct mutation *items = program->mutations.items;
    if (items[index].kind != MUTATION_MOVE)
        return (struct mutant_choice){1, {index}};
    for (size_t i = 0; i < program->mutations.count; i++)
        if (items[i].kind == MUTATION_DROP && items[i].source == items[index].source &&
            items[i].offset == items[index].origin)
            return (struct mutant_choice){2, {index, i}};
    return (struct mutant_choice){0};
}

// One more than may be named, to know that there are too many.
struct mends {
    struct edit items[MAX_LINES + 1];
    size_t count;
};

static bool are_on_one_line(const struct mutation *a, const struct mutation *b) {
    return a->source == b->source && a->line == b->line;
}

static bool try_kind(struct edit_search *search, enum mutation_kind kind, bool is_repeated,
                     struct mends *mends, struct error *error) {
    const struct mutant_program *program = &search->mutants;
    for (size_t i = 0; i < program->mutations.count && mends->count <= MAX_LINES; i++) {
        const struct mutation *mutation = &program->mutations.items[i];
        bool is_wanted = mutation->kind == kind, passes = false;
        // One mend is enough for a line.
        for (size_t j = 0; j < mends->count; j++)
            is_wanted &=
                !are_on_one_line(mutation, mutation_of(search, &mends->items[j].mutant, 0));
        if (!is_wanted)
            continue;
        struct mutant_choice mutant =
            is_repeated ? repeated_mutant(program, i) : single_mutant(program, i);
        if (!try_mutant(search, mutant, &passes, error))
            return false;
        if (passes)
            mends->items[mends->count++] = (struct edit){mutant, is_repeated, search->has_forgiven};
    }
    return true;
}

// Stops at the likeliest kind that mends the program, since the others would be accidents.
static bool try_kinds(struct edit_search *search, struct mends *mends, struct error *error) {
    for (enum mutation_kind kind = 0; kind < MUTATION_KINDS && !mends->count; kind++) {
        if (!try_kind(search, kind, false, mends, error) ||
            (!mends->count && kind <= MUTATION_VALUE &&
             !try_kind(search, kind, true, mends, error)))
            return false;
    }
    return true;
}

static const struct edit_words {
    const char *condition, *advice;
} edit_words[MUTATION_KINDS] =
    {
        [MUTATION_RESET] = {"If one variable is set afresh inside that loop",
                            "Check what each variable still holds from the round before."},
        [MUTATION_JUMP] = {"If that branch does not go on to what follows it",
                           "Check what runs after it, and whether it should."},
        [MUTATION_SIGN] = {"With one small change there",
                           "Check whether that value can be negative, and whether it should be."},
        [MUTATION_MOVE] = {"With that statement in another place",
                           "Check when it runs and how often, and which braces it is in."},
        [MUTATION_SPECIAL] = {"If that function treats a small argument as a special case",
                              "Work out by hand what it returns for the smallest values."},
},
  usual_words = {"With one small change there",
                 "Work through a small input by hand, and check what that line does."};

static char *line_words(const struct code *code, const struct mutation *mutation) {
    return code->source->other_count
               ? xformat("line %d of %s", mutation->line, mutation->source->name)
               : xformat("line %d", mutation->line);
}

static char *edit_message(const struct edit_search *search, const struct edit *edit,
                          bool is_first) {
    const struct code *code = &search->subject->code;
    const struct mutation *mend = mutation_of(search, &edit->mutant, 0);
    AUTO_FREE char *line = line_words(code, mend);
    if (!is_first)
        return xformat("Or look at %s. A small change there does as much.", line);
    const struct edit_words *words =
        edit_words[mend->kind].condition ? &edit_words[mend->kind] : &usual_words;
    return xformat("Look at %s. %s%s, the program %s. %s", line, words->condition,
                   edit->is_repeated ? ", and the same on the lines like it" : "",
                   edit->leaves_form
                       ? "gets every case right but for its spaces, line breaks or capitals"
                       : "passes every case",
                   words->advice);
}

static void add_finding(const struct edit_search *search, const struct edit *edit, size_t index,
                        struct findings *findings) {
    const struct code *code = &search->subject->code;
    const struct mutation *mend = mutation_of(search, &edit->mutant, 0);
    AUTO_FREE char *message = edit_message(search, edit, index == 0);
    struct finding finding =
        *finding_add(findings, code, code_line_start(code, mend->source->name, mend->line),
                     FINDING_SMALL_EDIT, CONFIDENCE_LIKELY, "%s", message);
    const struct finding *cause = findings_cause(findings);
    // The cause comes first, and may have quoted this line already.
    if (!cause || cause->file != finding.file || cause->line != finding.line)
        finding.source = source_line(mend->source, mend->line);
    index += cause != NULL;
    memmove(findings->items + index + 1, findings->items + index,
            (findings->count - index - 1) * sizeof finding);
    findings->items[index] = finding;
}

bool find_edits(struct explain_context *context, const struct subject *subject,
                struct findings *findings, struct error *error) {
    const struct suite *suite = subject->result->suite;
    if (!cases_can_tell(suite) || subject->code.count > MAX_TOKENS)
        return true;
    AUTO(edit_search_free)
    struct edit_search search = {
        .context = context,
        .subject = subject,
        .suite = suite,
        .forgives_form = subject->form == FORM_DIFFERS_NOT &&
                         !problem_makes_cases(suite->problem) &&
                         count_failures(subject->result) == suite->problem->case_count,
        .budget = {.runs = BUDGET_RUNS, .overtime_ms = BUDGET_OVERTIME_MS}};
    const struct compile_options options =
        problem_compile_options(suite->problem, subject->solution.program->form);
    AUTO_MUTATIONS struct mutations candidates = {0};
    bool is_bold = has_much_to_mend(subject->result);
    list_mends(&subject->code, is_bold, &candidates);
    candidates.count = MIN(candidates.count, MAX_CANDIDATES);
    if (!mutant_program_build(subject->code.source, &candidates, &options, &search.mutants, error))
        return false;
    if (!search.mutants.mutations.count)
        return true;
    search.reached_on = xcalloc(search.mutants.mutations.count, sizeof *search.reached_on);
    struct mends mends = {0};
    if (!survey_failures(&search, error) || !try_kinds(&search, &mends, error))
        return false;
    for (size_t i = 0; mends.count <= (is_bold ? MAX_LINES : 1) && i < mends.count; i++)
        add_finding(&search, &mends.items[i], i, findings);
    return true;
}
