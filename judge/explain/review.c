#include "explain/explain.h"

#include "base/json.h"
#include "explain/findings/findings.h"
#include "value/codec.h"
#include "value/domain.h"

enum {
    REVIEWED_CASES = 40,
    SANITIZED_MS = 2000,
    STRESS_RUNS = 1500,
    STRESS_MS = 2000,
    STRESS_ROUNDS = 2 * STRESS_KINDS,
};

struct review {
    struct explain_context *context;
    const struct source *source;
    const struct judge_options *judging;
    const struct result *result;
    struct subject subject; // {0} unless the source is C or C++
    struct fault fault;
    struct findings findings;
    struct failure failure; // on an input beyond the cases
};

static void review_free(struct review *review) {
    subject_free(&review->subject);
    fault_free(&review->fault);
    findings_free(&review->findings);
    failure_free(&review->failure);
}

static bool sanitize(struct review *review, struct error *error) {
    const struct suite *suite = review->result->suite;
    AUTO_COMPILATION struct compilation build = {0};
    if (!subject_build(&review->subject, BUILD_RECOVERING, &(struct patch){0}, NULL, &build, error))
        return false;
    if (!build.built)
        return build.is_unavailable ||
               fail(error, ERROR_INPUT, "it does not build with the sanitizers");
    const struct solution solution =
        sanitized_solution(&review->subject.solution, &build.executable);
    struct budget budget = {.runs = REVIEWED_CASES + 1, .overtime_ms = SANITIZED_MS};
    for (size_t i = 0; i < suite->problem->case_count && !budget_is_spent(&budget);
         i += subject_stride(&review->subject, REVIEWED_CASES)) {
        AUTO_RESPONSE struct response response = {0};
        if (!solution_run(&solution, &suite->cases[i], NULL, &response, error))
            return false;
        budget_spend(&budget, budget_cost(solution.program, &response.run.outcome, 0));
        review->fault = worst_fault_of(&response.run);
        if (review->fault.severity > SEVERITY_HARMLESS && !fault_may_be_overhead(&review->fault))
            return fault_place(&review->fault, solution.program, review->source, error);
        fault_free(&review->fault);
    }
    return true;
}

// To name the variable takes a build, which needs a reason.
static bool check_unset(struct review *review, bool is_thorough, struct error *error) {
    struct subject *subject = &review->subject;
    if (!find_unstable_case(subject, review->judging->jobs, error))
        return false;
    if (is_thorough)
        return name_unset(subject, REVIEWED_CASES, &review->findings, error);
    bool has_reason = subject->unstable_case
                          ? !review->judging->no_explain
                          : review->result->score != 0 && reads_before_setting(&subject->code);
    return !has_reason || name_unset(subject, JUNK_CASES, &review->findings, error);
}

// An input near a limit would pass as often as not, so only wrong answers and crashes count.
static bool stress(struct review *review, struct error *error) {
    if (!explain_load_programs(review->context, error))
        return false;
    struct budget budget = {.runs = STRESS_RUNS, .overtime_ms = STRESS_MS};
    struct differential test = {.candidate = result_solution(review->result),
                                .reference = explain_reference(review->context),
                                .budget = &budget,
                                .jobs = MAX(review->judging->jobs, 1)};
    struct failure *failure = &review->failure;
    for (size_t round = 0; round < STRESS_ROUNDS && !differential_is_over(&test); round++) {
        size_t tried;
        if (!stress_try_round(review->result->suite, round, &test, &tried, failure, error))
            return false;
        test.wanted = failure->judgement.verdict;
        if (test.wanted == VERDICT_WA || test.wanted == VERDICT_RTE) {
            budget = (struct budget){.runs = STRESS_RUNS, .overtime_ms = STRESS_MS};
            return result_may_vary(review->result, review->source) ||
                   minimise(&test, failure, error);
        }
        test.wanted = VERDICT_SKIPPED;
        failure_free(failure);
    }
    return true;
}

static bool run_checks(struct review *review, struct error *error) {
    const struct problem *problem = review->result->suite->problem;
    bool is_thorough = review->judging->review && review->result->verdict == VERDICT_AC;
    // A run that fails on junk may only have been unlucky.
    bool may_vary = result_may_vary(review->result, review->source);
    if (review->subject.result && !may_vary && !check_unset(review, is_thorough, error))
        return false;
    if (!is_thorough)
        return true;
    if (problem_makes_cases(problem) && !stress(review, error))
        return false;
    return !review->subject.result || sanitize(review, error);
}

static char *at_place(const struct source *source, const char *file, int line, const char *text) {
    if (!file)
        return xstrdup(text);
    return source->other_count ? xformat("%s, line %d: %s", file, line, text)
                               : xformat("Line %d: %s", line, text);
}

static void add_remark(struct result *result, struct remark remark, bool is_for_review) {
    if (!remark.brief)
        remark.brief = xstrdup(remark.text);
    if (is_for_review)
        strings_add(&result->review, remark.text);
    *PUSH(result->remarks, result->remark_count) = remark;
}

static bool may_show_inputs(const struct problem *problem) {
    for (size_t i = 0; i < problem->group_count; i++)
        if (problem->groups[i].show == SHOW_VERDICTS)
            return false;
    return true;
}

static struct remark describe_new_failure(const struct review *review) {
    const char *opening = "It passes every case, but fails on another legal input";
    const struct failure *failure = &review->failure;
    const struct solution solution = result_solution(review->result);
    const struct signature *signature = &solution.problem->signature;
    struct buffer text = {0};
    buffer_printf(&text, "%s, ", opening);
    if (input_size(&failure->input) <= SHOWN_ITEMS) {
        json_auto_t *input = input_to_json(signature, &failure->input);
        buffer_add_json(&text, input);
    } else {
        AUTO_FREE char *description = input_describe(signature, &failure->input);
        buffer_add(&text, description);
    }
    AUTO_FREE char *reason =
        judgement_reason(&solution, &failure->testcase, &failure->judgement, true);
    buffer_printf(&text, ": %s.", reason);
    return (struct remark){.text = buffer_take(&text),
                           .brief = xformat("%s.", opening),
                           .is_shown = may_show_inputs(solution.problem)};
}

static void list_faults(struct review *review, struct result *result) {
    const struct fault *fault = &review->fault;
    const struct suite *suite = result->suite;
    bool is_asked = review->judging->review;
    // So far the only finding can be unset memory, of which an overflow is just a symptom.
    bool names_unset = review->findings.count;
    if (fault->kind && (fault->severity == SEVERITY_GRAVE || !names_unset)) {
        AUTO_FREE char *text =
            xformat("%s: %s. The answers were right only by luck.", fault->name, fault->meaning);
        char *placed = at_place(review->source, fault->place.file, fault->place.line, text);
        add_remark(result, (struct remark){.text = placed}, true);
    }
    if (review->subject.result) {
        if (result->verdict == VERDICT_AC && (is_asked || !review->judging->no_explain))
            find_suspicions(&review->subject, &review->findings);
        else
            find_unset_sizes(&review->subject.code, &review->findings);
        conclude_findings(&review->subject, fault, &review->findings);
    }
    bool has_told_unset = false;
    for (size_t i = 0; i < review->findings.count; i++) {
        const struct finding *finding = &review->findings.items[i];
        if (finding->confidence != CONFIDENCE_CERTAIN && finding->kind != FINDING_ALLOCATION_SIZE)
            continue;
        char *placed = at_place(review->source, finding->file, finding->line, finding->message);
        add_remark(result, (struct remark){.text = placed}, is_asked || finding_is_unset(finding));
        has_told_unset |= finding_is_unset(finding);
    }
    if (review->subject.unstable_case && !has_told_unset)
        add_remark(
            result,
            (struct remark){
                .text = xformat(
                    "Its result on %s depends on memory that it never set. Give each variable, "
                    "array item and block from `malloc` a value before you use it.",
                    suite->problem->cases[review->subject.unstable_case - suite->cases].name)},
            true);
    if (!failure_is_empty(&review->failure))
        add_remark(result, describe_new_failure(review), true);
}

// The explanation has told the student, and the teacher should know that the grade is arbitrary.
static bool list_explained_unset(const struct source *source, const struct explanation *explanation,
                                 struct result *result) {
    for (size_t i = 0; i < explanation->findings.count; i++) {
        const struct finding *found = &explanation->findings.items[i];
        if (finding_is_unset(found)) {
            strings_take(&result->review,
                         at_place(source, found->file, found->line, found->message));
            return true;
        }
    }
    return false;
}

void review_result(struct explain_context *context, const struct source *source,
                   const struct judge_options *judging, const struct explanation *explanation,
                   struct result *result) {
    if (!result->cases || judging->samples_only ||
        list_explained_unset(source, explanation, result))
        return;
    AUTO(review_free)
    struct review review = {
        .context = context, .source = source, .judging = judging, .result = result};
    if (source->language->has_c_syntax)
        review.subject = subject_make(source, result);
    struct error error;
    bool is_complete = run_checks(&review, &error);
    list_faults(&review, result);
    if (!is_complete)
        add_remark(result,
                   (struct remark){.text = xformat("The review is incomplete: %s", error.message),
                                   .brief = xstrdup("The review is incomplete.")},
                   true);
}
