// A reading counts for all cases or for none. With a choice for each case, a wrong program could
// pass those that expect "yes" in one reading, and those that expect "no" in the other.
#include "evaluate/evaluate.h"

#include "problem/known_solutions.h"
#include "problem/programs.h"

struct retrial {
    const struct result *result;
    const struct suite *other;
    struct stop has_gain;
};

static bool case_differs(const struct retrial *trial, size_t index) {
    return trial->other->cases[index].setup.sensitivity &
           (trial->other->reading ^ trial->result->suite->reading);
}

static bool try_failed_case(size_t index, void *context, struct error *error) {
    struct retrial *trial = context;
    if (!verdict_is_rejection(trial->result->cases[index].verdict) || !case_differs(trial, index) ||
        should_stop(&trial->has_gain))
        return true;
    const struct solution solution = result_solution(trial->result);
    AUTO_JUDGEMENT struct judgement judgement = {0};
    if (!judge_timed_case(&solution, &trial->other->cases[index], &trial->has_gain, &judgement,
                          error))
        return false;
    if (judgement.verdict == VERDICT_AC)
        trial->has_gain.requested = true;
    return true;
}

bool reading_suits_checker(struct suite *reading) {
    const struct problem *problem = reading->problem;
    if (reading->suits_checker || !problem->checker_program || problem->interactor)
        return true;
    for (size_t i = 0; i < problem->case_count; i++) {
        const struct testcase *testcase = &reading->cases[i];
        struct ruling ruling;
        struct error unused;
        if (testcase->setup.sensitivity & reading->reading &&
            !(check_answer(problem, testcase, testcase->answer, &ruling, &unused) &&
              ruling.is_right))
            return false;
    }
    reading->suits_checker = true;
    return true;
}

static bool lost_points_while_running(const struct result *result) {
    for (size_t i = 0; i < result->deductions.count; i++) {
        enum rule_kind kind = result->deductions.items[i].kind;
        if (kind == RULE_NO_LEAKS || kind == RULE_NO_MEMORY_ERRORS || kind == RULE_NO_RACES)
            return true;
    }
    return false;
}

static size_t count_passed(const struct result *result) {
    size_t passed = 0;
    for (size_t i = 0; result->cases && i < result->suite->problem->case_count; i++)
        passed += result->cases[i].verdict == VERDICT_AC;
    return passed;
}

static bool is_better(const struct result *a, const struct result *b) {
    size_t a_passed = count_passed(a), b_passed = count_passed(b);
    return a_passed >= b_passed && a->score >= b->score &&
           (a_passed > b_passed || a->score > b->score);
}

static void note_reading(const struct suite *usual, struct result *result) {
    const struct suite *suite = result->suite;
    if (suite->reading & READING_SAVED)
        strings_add(&result->notes,
                    "It was judged on the test files as they were saved, since it does better "
                    "without the usual repair of line ends and byte order marks.");
    if (suite->reading & READING_TRIMMED)
        strings_add(&result->notes, "It was judged without the white space that ends some of the "
                                    "arguments, since it does better that way.");
    for (size_t i = 0; i < suite->problem->case_count; i++)
        if (!blobs_equal(usual->cases[i].answer, suite->cases[i].answer)) {
            strings_take(&result->review,
                         xformat("The reference's answer to case %s depends on line ends or white "
                                 "space in the test files. This result counts on its other answer; "
                                 "see that both are right.",
                                 suite->problem->cases[i].name));
            return;
        }
}

// If the teacher's own solution passes, a program is meant to repeat its input.
static bool right_solution_passes(const struct problem *problem, const struct testcase *testcase) {
    AUTO_FREE char *right = find_right_solution(problem);
    const struct compile_options options = problem_compile_options(problem, FORM_ANY);
    AUTO_PROGRAM struct program program = {0};
    const struct solution solution = reference_solution(problem, &program);
    AUTO_JUDGEMENT struct judgement judgement = {0};
    struct error unused;
    return right && problem_program(right, &options, &program, &unused) &&
           judge_case(&solution, testcase, NULL, &judgement, &unused) &&
           judgement.verdict == VERDICT_AC;
}

// Only the first failure's output is kept, so the others are run again.
static bool fails_only_for_echo(const struct result *result) {
    const struct suite *suite = result->suite;
    const struct solution solution = result_solution(result);
    size_t first = result->first_failure;
    if (first == suite->problem->case_count || suite->problem->kind->has_own_format ||
        !answer_holds_input(&suite->cases[first], &result->failure.ruling, false))
        return false;
    for (size_t i = first + 1; i < suite->problem->case_count; i++) {
        if (!verdict_is_rejection(result->cases[i].verdict))
            continue;
        AUTO_JUDGEMENT struct judgement again = {0};
        struct error unused;
        if (result->cases[i].verdict != VERDICT_WA ||
            !judge_case(&solution, &suite->cases[i], NULL, &again, &unused) ||
            !answer_holds_input(&suite->cases[i], &again.ruling, false))
            return false;
    }
    return !right_solution_passes(suite->problem, &suite->cases[first]);
}

// The result of another reading has been here already.
static void note_echo(struct result *result) {
    const char *note = "It fails only because the answer file " ECHO_ADVICE ".";
    if (!strings_contain(&result->review, note) && fails_only_for_echo(result))
        strings_add(&result->review, note);
}

bool try_other_readings(const struct source *source, const struct judge_options *judging,
                        struct result *result, struct error *error) {
    const struct suite *usual = result->suite;
    size_t case_count = usual->problem->case_count;
    for (size_t i = 0; i < usual->other_count; i++) {
        struct retrial trial = {.result = result,
                                .other = &usual->others[i],
                                .has_gain.requested = lost_points_while_running(result)};
        bool is_perfect = result->first_failure == case_count && !should_stop(&trial.has_gain);
        if (is_perfect)
            continue;
        // Most failures have another cause, and one more run of each shows that without a build.
        bool ran = parallel_for(case_count, MAX(judging->jobs, 1), try_failed_case, &trial, error);
        if ((ran && !should_stop(&trial.has_gain)) || !reading_suits_checker(&usual->others[i]))
            continue;
        if (!ran)
            return false;
        AUTO_RESULT struct result other = {0};
        if (!evaluate(trial.other, source, judging, &other, error))
            return false;
        if (is_better(&other, result)) {
            result_free(result);
            *result = other;
            other = (struct result){0};
        }
    }
    if (result->suite != usual)
        note_reading(usual, result);
    note_echo(result);
    return true;
}
