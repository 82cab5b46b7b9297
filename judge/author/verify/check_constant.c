// A program that gives one answer whatever it is asked must not earn half the marks. The answers
// that are worth the most are put to the problem's own checker, and scored as a submission is.
#include "author/verify/verify.h"

#include "problem/declared/answer.h"

// An answer that is right for half the marks is among the two that are worth the most, unless a
// checker lets several be right.
#define CANDIDATES 3

// One answer, given to every case.
struct constant {
    const struct testcase *model; // it leaves the status, errors and files that this case expects
    struct blob answer;
    const struct value *results; // for a class, what each method returns in place of that answer
};

// The model of a program that does nothing.
static const struct testcase silence;

static bool expects_alike(const struct expectation *wanted, const struct testcase *model) {
    for (size_t i = 0; i < model->setup.expected_count; i++) {
        const struct expectation *given = &model->setup.expected[i];
        if (given->channel == wanted->channel &&
            (!wanted->name || equal(given->name, wanted->name)))
            return blobs_equal(given->bytes, wanted->bytes);
    }
    return wanted->channel == CHANNEL_ERRORS && !wanted->bytes.length;
}

static bool has_side_effects_of(const struct testcase *testcase, const struct testcase *model) {
    for (size_t i = 0; i < testcase->setup.expected_count; i++) {
        const struct expectation *wanted = &testcase->setup.expected[i];
        if (channels[wanted->channel].collect && !expects_alike(wanted, model))
            return false;
    }
    return case_status(testcase) == case_status(model);
}

static bool results_match(const struct problem *problem, const struct value *results,
                          struct blob answer) {
    AUTO_VALUE struct value expected = {0};
    bool same = answer_decode(&problem->signature, answer, &expected);
    for (size_t i = 0; same && i < expected.count; i++)
        same = !compare_values(&expected.items[i], &results->items[expected.items[i].method]);
    return same;
}

// A checker need not be ready for the answer to another case, so one that fails has refused it.
static struct grade grade_constant(const struct problem *problem, const struct constant *constant,
                                   const struct testcase *testcase) {
    struct ruling ruling = {.is_right = true, .score = case_worth(testcase)};
    struct error ignored;
    bool is_own =
        checker_of(problem) != CHECKER_PROGRAM && blobs_equal(constant->answer, testcase->answer);
    if (constant->results)
        ruling.is_right = results_match(problem, constant->results, testcase->answer);
    else if (!has_side_effects_of(testcase, constant->model) ||
             (!is_own && !check_answer(problem, testcase, constant->answer, &ruling, &ignored)))
        ruling.is_right = false;
    return (struct grade){.verdict = ruling.is_right ? VERDICT_AC : VERDICT_WA,
                          .score = ruling.score * (1 - ruling.remarks.lost_share)};
}

static double score_of(const struct problem *problem, const struct grade cases[]) {
    AUTO_FREE double *groups = xcalloc(problem->group_count, sizeof *groups);
    AUTO_STRINGS struct strings notes = {0};
    return score_round(grade_cases(problem, cases, groups, &notes).score);
}

// The cases that are yet to be checked count as right, so it can stop once half is out of reach.
static double score_constant(const struct suite *suite, const struct constant *constant) {
    const struct problem *problem = suite->problem;
    AUTO_FREE struct grade *cases = xcalloc(problem->case_count, sizeof *cases);
    for (size_t i = 0; i < problem->case_count; i++)
        cases[i] = (struct grade){.verdict = VERDICT_AC, .score = case_worth(&suite->cases[i])};
    for (size_t i = 0, failed = 0, next_look = 1; i < problem->case_count; i++) {
        cases[i] = grade_constant(problem, constant, &suite->cases[i]);
        if (cases[i].verdict == VERDICT_AC || ++failed < next_look)
            continue;
        next_look += 1 + next_look / 2;
        if (2 * score_of(problem, cases) < problem_max_score(problem))
            return 0;
    }
    return score_of(problem, cases);
}

// What each method returns first in most cases, if there is such a result, by Boyer and Moore's
// vote.
static struct value usual_results(const struct suite *suite) {
    const struct signature *signature = &suite->problem->signature;
    struct value usual = value_make(type_of(TYPE_VOID), signature->method_count);
    size_t leads[MAX_METHODS] = {0};
    for (size_t i = 0; i < suite->case_count; i++) {
        AUTO_VALUE struct value answer = {0};
        bool voted[MAX_METHODS] = {0},
             is_read = answer_decode(signature, suite->cases[i].answer, &answer);
        for (size_t j = 0; is_read && j < answer.count; j++) {
            uint32_t method = answer.items[j].method;
            if (voted[method])
                continue;
            voted[method] = true;
            if (!leads[method]) {
                value_free(&usual.items[method]);
                usual.items[method] = value_copy(&answer.items[j]);
            }
            leads[method] += compare_values(&usual.items[method], &answer.items[j]) ? -1 : 1;
        }
    }
    return usual;
}

static bool strings_alike(const struct strings *a, const struct strings *b) {
    for (size_t i = 0; i < MIN(a->count, b->count); i++)
        if (!equal(a->items[i], b->items[i]))
            return false;
    return a->count == b->count;
}

// Where every case asks the same, as in "Hello, world", one answer is all that there is.
static bool inputs_differ(const struct suite *suite) {
    const struct case_plan *plans = suite->problem->cases;
    const struct testcase *first = &suite->cases[0];
    for (size_t i = 1; i < suite->case_count; i++) {
        const struct case_setup *setup = &suite->cases[i].setup;
        if (!blobs_equal(suite->cases[i].input, first->input) ||
            !strings_alike(&plans[i].arguments, &plans->arguments) ||
            !strings_alike(&plans[i].environment, &plans->environment) ||
            !equal(setup->script ? setup->script->run : "",
                   plans->script.run ? plans->script.run : "") ||
            setup->given_count != first->setup.given_count)
            return true;
        for (size_t j = 0; j < setup->given_count; j++)
            if (!blobs_equal(setup->given[j].bytes, first->setup.given[j].bytes))
                return true;
    }
    return false;
}

static char *describe_constant(const struct suite *suite, const struct constant *constant) {
    const struct problem *problem = suite->problem;
    if (constant->results)
        return xstrdup("a class whose methods each return a constant");
    if (constant->model == &silence)
        return xstrdup("a program that prints nothing");
    if (!problem->returns_values)
        return xformat("always giving the answer of case %s",
                       problem->cases[constant->model - suite->cases].name);
    AUTO_FREE char *spelling = spell_answer(&problem->signature, constant->answer);
    return xformat("always answering %s", spelling);
}

static const char *remedy_for(const struct problem *problem) {
    if (problem->kind->has_own_format)
        return "add cases with other answers to the groups that it passes";
    for (size_t i = 0; i < problem->group_count; i++)
        if (!problem->groups[i].is_sample && problem->groups[i].scoring == SCORING_EACH)
            return "add cases with other answers, or put cases with different answers in one "
                   "group with \"scoring\": \"all\"";
    return "add cases with other answers to the groups that it passes, pinned or from a generator";
}

static void try_constant(const struct suite *suite, const struct constant *constant, double *best,
                         char **fault) {
    double score = score_constant(suite, constant), most = problem_max_score(suite->problem);
    if (2 * score < most || score <= *best)
        return;
    AUTO_FREE char *description = describe_constant(suite, constant);
    *best = score;
    free(*fault);
    *fault = xformat("%s earns %g of the %g points; %s", description, score, most,
                     remedy_for(suite->problem));
}

char *find_paying_constant(const struct suite *suite, const struct tally tallies[], size_t count) {
    const struct problem *problem = suite->problem;
    if (problem->kind->ignores_output || problem->interactor || problem_max_score(problem) <= 0 ||
        !inputs_differ(suite))
        return NULL;
    double best = 0;
    char *fault = NULL;
    if (problem->signature.method_count) {
        AUTO_VALUE struct value results = usual_results(suite);
        try_constant(suite, &(struct constant){.results = &results}, &best, &fault);
        return fault;
    }
    if (!problem->returns_values)
        try_constant(suite, &(struct constant){.model = &silence}, &best, &fault);
    for (size_t i = 0; i < MIN(count, CANDIDATES); i++) {
        const struct testcase *model = &suite->cases[tallies[i].first_case];
        try_constant(suite, &(struct constant){.model = model, .answer = model->answer}, &best,
                     &fault);
    }
    return fault;
}
