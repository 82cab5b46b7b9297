#include "evaluate/result.h"

#include <ctype.h>

#include "base/utf8.h"
#include "evaluate/evaluate.h"
#include "problem/declared/declared.h"

struct solution result_solution(const struct result *result) {
    return (struct solution){.problem = result->suite->problem,
                             .program = &result->compilation.executable,
                             .limits = result->limits};
}

enum verdict result_group_verdict(const struct result *result, size_t group) {
    const struct group *plan = &result->suite->problem->groups[group];
    for (size_t i = plan->first_case; result->cases && i < plan->first_case + plan->case_count; i++)
        if (result->cases[i].verdict != VERDICT_AC)
            return result->cases[i].verdict;
    return result->cases ? VERDICT_AC : VERDICT_SKIPPED;
}

double result_group_score(const struct result *result, size_t group) {
    return result->group_scores ? result->group_scores[group] : 0;
}

// Takes the note.
static void note_for_review(struct result *result, char *note) {
    strings_add(&result->notes, note);
    strings_take(&result->review, note);
}

static void note_partial(struct result *result) {
    size_t count = 0;
    for (size_t i = 0; i < result->suite->problem->case_count; i++)
        count += result->cases[i].verdict == VERDICT_AC && result->cases[i].lost_share > 0;
    if (count)
        strings_take(
            &result->notes,
            xformat("The checker gave only part of the points for %zu of the cases.", count));
}

static void note_near_limit(struct result *result) {
    const struct problem *problem = result->suite->problem;
    size_t count = 0, slowest = 0;
    for (size_t i = 0; i < problem->case_count; i++)
        if (result->cases[i].is_near_limit &&
            (!count++ || result->cases[i].time_ms > result->cases[slowest].time_ms))
            slowest = i;
    if (!count)
        return;
    AUTO_FREE char *others =
        count > 1 ? xformat(", as %s %zu more", count > 2 ? "were" : "was", count - 1)
                  : xstrdup("");
    note_for_review(
        result,
        xformat("Case %s was near the time limit of %d ms, so it was timed again%s. Its best time, "
                "%.0f ms, counts; on another computer the verdict may differ.",
                problem->cases[slowest].name, result->limits.cpu_ms, others,
                result->cases[slowest].time_ms));
}

static void note_unchecked(struct result *result) {
    size_t unchecked = 0;
    for (size_t i = 0; i < result->suite->problem->case_count; i++)
        unchecked += result->cases[i].sanitizer_gave_up;
    if (unchecked)
        note_for_review(
            result,
            xformat(
                "The sanitizers could not finish %zu of the cases, which were judged without them.",
                unchecked));
}

// A run that was stopped had no chance to wait for anyone.
static void note_left_behind(struct result *result) {
    const struct problem *problem = result->suite->problem;
    size_t first = 0;
    while (first < problem->case_count &&
           !(result->cases[first].left_processes && (result->cases[first].verdict == VERDICT_AC ||
                                                     result->cases[first].verdict == VERDICT_WA)))
        first++;
    if (first == problem->case_count)
        return;
    const struct case_plan *plan = &problem->cases[first];
    const char *lesson = "the program ended while a process that it had started still ran, and "
                         "the judge stopped that. Wait for each child, with wait or waitpid.";
    *PUSH(result->remarks, result->remark_count) =
        (struct remark){.text = xformat("In case %s, %s", plan->name, lesson),
                        .brief = xformat("In some case, %s", lesson),
                        .is_shown = problem->groups[plan->group].show != SHOW_VERDICTS};
}

// It is for the teacher alone, since the student's code may be slow for reasons of its own.
static void doubt_case_size(struct result *result) {
    const struct problem *problem = result->suite->problem;
    if (result->verdict != VERDICT_TLE && result->verdict != VERDICT_MLE)
        return;
    if (result->first_failure == problem->case_count ||
        result->suite->cases[result->first_failure].input.length < MANY_ITEMS / 2)
        return;
    char *doubt = doubt_total(problem);
    if (doubt)
        strings_take(&result->review, doubt);
}

// A student's UTF-8 can never equal an answer that the teacher saved in an older encoding.
static char *doubt_answer_encoding(const struct ruling *ruling) {
    if (!ruling->mismatch.found || ruling->is_binary || ruling->expected.length > MIB ||
        ruling->got.length > MIB)
        return NULL;
    AUTO_BUFFER struct buffer expected = {0}, got = {0};
    blob_read(ruling->expected, &expected);
    blob_read(ruling->got, &got);
    bool is_ascii = true;
    for (size_t i = 0; i < got.length; i++)
        is_ascii &= isascii(got.data[i]) != 0;
    if (is_ascii || !utf8_valid(got.data, got.length) || utf8_valid(expected.data, expected.length))
        return NULL;
    return xstrdup("The output is UTF-8, and the test's answer file is not; name that file's "
                   "encoding with --encoding, such as CP1251, CP1252 or GBK");
}

// Students see why a result is held, and a program could spell out a hidden input by its choice of
// call. So only the teacher is told which it was.
static void doubt_denied_call(struct result *result) {
    const struct problem *problem = result->suite->problem;
    size_t first = 0;
    while (first < problem->case_count && !result->cases[first].denied)
        first++;
    if (first == problem->case_count)
        return;
    strings_take(&result->review,
                 xformat("It fails %s after the sandbox denied its call %s. It may pass elsewhere.",
                         problem->cases[first].name, result->cases[first].denied));
    if (!result->held)
        result->held = xstrdup("It may fail only because the sandbox denied it a system call");
}

static void conclude_rejection(struct result *result) {
    const struct problem *problem = result->suite->problem;
    const char *name = problem->cases[result->first_failure].name;
    result->verdict = result->cases[result->first_failure].verdict;
    result->message = xformat("%s: %s", name, result->cases[result->first_failure].reason);
    result->held = result->compilation.doubt ? xstrdup(result->compilation.doubt)
                                             : doubt_answer_encoding(&result->failure.ruling);
    doubt_denied_call(result);
    if (result->held) {
        AUTO_FREE char *plain = result->message;
        result->message = xformat("%s. %s", plain, result->held);
    }
    if (result->verdict == VERDICT_WA && problem->comparison_doubt)
        note_for_review(result, xstrdup(problem->comparison_doubt));
    if (result->compilation.ignores_main)
        strings_take(
            &result->notes,
            xformat("main was not run: %s was called directly, with the problem's arguments. To be "
                    "judged through main, rename that function or pass --form program.",
                    problem->interface.function));
    if (result->score > 0 && result->score == problem_max_score(problem))
        strings_take(&result->review,
                     xformat("It has full marks, yet fails %s, which carries no points.", name));
}

void result_hold(struct result *result, const char *reason) {
    if (result->held)
        return;
    result->held = xstrdup(reason);
    AUTO_FREE char *plain = result->message;
    result->message =
        xformat("%s. %s, so there is no grade until a teacher has looked", plain, reason);
}

// An honest program is right in the same view on every case. Another could offer two answers, as by
// printing "not " before its last read and "prime" after it.
static void doubt_views(struct result *result) {
    unsigned worse_views = 0;
    for (size_t i = 0; i < result->suite->problem->case_count; i++)
        if (result->cases[i].verdict == VERDICT_AC)
            worse_views |= result->cases[i].worse_views;
    if (worse_views == ALL_VIEWS)
        result_hold(result, TWO_VIEWS_REASON);
}

static struct grade grade_result(struct result *result) {
    const struct problem *problem = result->suite->problem;
    AUTO_FREE struct grade *cases = xcalloc(problem->case_count, sizeof *cases);
    for (size_t i = 0; i < problem->case_count; i++)
        cases[i] =
            (struct grade){.verdict = result->cases[i].verdict,
                           .score = result->cases[i].score * (1 - result->cases[i].lost_share)};
    result->group_scores = xcalloc(problem->group_count, sizeof *result->group_scores);
    return grade_cases(problem, cases, result->group_scores, &result->notes);
}

static void adopt_package_verdict(struct result *result, enum verdict verdict) {
    if (verdict == VERDICT_SKIPPED || verdict == result->verdict)
        return;
    strings_take(
        &result->notes,
        xformat("The first failing case is %s, but the package's rules make the verdict %s.",
                verdict_id(result->verdict), verdict_id(verdict)));
    result->verdict = verdict;
}

void result_conclude(struct result *result) {
    const struct problem *problem = result->suite->problem;
    const struct grade grade = grade_result(result);
    result->score = score_round(grade.score);
    if (result->first_failure < problem->case_count) {
        conclude_rejection(result);
    } else {
        result->verdict = VERDICT_AC;
        result->message = problem->case_count == 1
                              ? xstrdup("the one case passed")
                              : xformat("all %zu cases passed", problem->case_count);
    }
    adopt_package_verdict(result, grade.verdict);
    doubt_views(result);
    doubt_case_size(result);
    note_partial(result);
    note_near_limit(result);
    note_unchecked(result);
    note_left_behind(result);
}

void case_result_free(struct case_result *result) {
    free(result->reason);
    free(result->brief);
    free(result->denied);
    free(result->judge_message);
    *result = (struct case_result){.verdict = VERDICT_SKIPPED};
}

void result_free(struct result *result) {
    for (size_t i = 0; result->cases && i < result->suite->problem->case_count; i++)
        case_result_free(&result->cases[i]);
    free(result->cases);
    free(result->group_scores);
    free(result->message);
    free(result->held);
    free(result->debug_output);
    judgement_free(&result->failure);
    compilation_free(&result->compilation);
    compilation_free(&result->sanitized);
    deductions_free(&result->deductions);
    strings_free(&result->notes);
    for (size_t i = 0; i < result->remark_count; i++) {
        free(result->remarks[i].text);
        free(result->remarks[i].brief);
    }
    free(result->remarks);
    strings_free(&result->review);
    *result = (struct result){0};
}
