#include "explain/review.h"

#include "base/json.h"
#include "explain/findings/findings.h"
#include "explain/findings/trace.h"
#include "explain/shrink.h"
#include "explain/stress_inputs.h"
#include "value/codec.h"
#include "value/describe.h"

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
    struct compile_options options = subject_options(&review->subject);
    options.sanitize = options.recovers = true;
    AUTO_COMPILATION struct compilation build = {0};
    if (!compile(review->source, &options, &build, error))
        return false;
    if (!build.built)
        return fail(error, ERROR_INPUT, "it does not build with the sanitizers");
    const struct solution solution =
        sanitized_solution(&review->subject.solution, &build.executable);
    struct budget budget = {.runs = REVIEWED_CASES + 1, .time_ms = SANITIZED_MS};
    for (size_t i = 0; i < suite->problem->case_count && !budget_is_spent(&budget);
         i += subject_stride(&review->subject, REVIEWED_CASES)) {
        AUTO_RESPONSE struct response response = {0};
        if (!solution_run(&solution, &suite->cases[i], NULL, &response, error))
            return false;
        budget_spend(&budget, budget_cost(&response.run.outcome, 0));
        review->fault = worst_fault_of(&response.run);
        if (review->fault.severity > SEVERITY_HARMLESS && !fault_may_be_overhead(&review->fault))
            return fault_place(&review->fault, solution.program, review->source, error);
        fault_free(&review->fault);
    }
    return true;
}

static bool check_unset(struct review *review, struct error *error) {
    const struct suite *suite = review->result->suite;
    const struct behaviour accepted = {.verdict = VERDICT_AC};
    if (!trace_build(&review->subject, error))
        return false;
    for (size_t i = 0; i < suite->problem->case_count && !review->findings.count;
         i += subject_stride(&review->subject, REVIEWED_CASES))
        if (!trace_unset(&review->subject, &suite->cases[i], accepted, &review->findings, error))
            return false;
    return true;
}

// An input near a limit would pass as often as not, so only wrong answers and crashes count.
static bool stress(struct review *review, struct error *error) {
    if (!explain_load_programs(review->context, error))
        return false;
    struct budget budget = {.runs = STRESS_RUNS, .time_ms = STRESS_MS};
    struct differential test = {.candidate = result_solution(review->result),
                                .reference = explain_reference(review->context),
                                .budget = &budget,
                                .jobs = MAX(review->judging->jobs, 1)};
    struct failure *failure = &review->failure;
    for (size_t round = 0; round < STRESS_ROUNDS && !differential_is_over(&test); round++) {
        AUTO_INPUT_LIST struct input_list list = {0};
        size_t size = stress_round_size(&test), index;
        if (!stress_round(review->result->suite, round, size, &list, error))
            return false;
        if (!differential_first_failure(&test, list.inputs, list.count, &index, failure, error))
            return false;
        test.wanted = failure->judgement.verdict;
        if (test.wanted == VERDICT_WA || test.wanted == VERDICT_RTE) {
            budget = (struct budget){.runs = STRESS_RUNS, .time_ms = STRESS_MS};
            return minimise(&test, failure, error);
        }
        test.wanted = VERDICT_SKIPPED;
        failure_free(failure);
    }
    return true;
}

static bool run_checks(struct review *review, struct error *error) {
    const struct problem *problem = review->result->suite->problem;
    if (review->subject.result && !check_unset(review, error))
        return false;
    if (problem_is_declared(problem) && problem->reference && !stress(review, error))
        return false;
    return !review->subject.result || !sandbox_landlock_abi() || sanitize(review, error);
}

static char *at_place(const struct source *source, const char *file, int line, const char *text) {
    if (!file)
        return xstrdup(text);
    return source->other_count ? xformat("%s, line %d: %s", file, line, text)
                               : xformat("Line %d: %s", line, text);
}

static bool may_show_inputs(const struct review *review) {
    const struct problem *problem = review->result->suite->problem;
    for (size_t i = 0; i < problem->group_count; i++)
        if (problem->groups[i].show == SHOW_VERDICTS)
            return false;
    return !review->judging->exam;
}

static char *describe_new_failure(const struct review *review) {
    const struct failure *failure = &review->failure;
    const struct solution solution = result_solution(review->result);
    const struct signature *signature = &solution.problem->signature;
    struct buffer text = {0};
    buffer_add(&text, "It passes every case, but fails on another legal input");
    if (may_show_inputs(review)) {
        buffer_add(&text, ", ");
        if (input_size(&failure->input) <= SHOWN_ITEMS) {
            json_auto_t *input = input_to_json(signature, &failure->input);
            buffer_add_json(&text, input);
        } else {
            AUTO_FREE char *description = input_describe(signature, &failure->input);
            buffer_add(&text, description);
        }
        AUTO_FREE char *reason =
            judgement_reason(&solution, &failure->testcase, &failure->judgement, true);
        buffer_printf(&text, ": %s", reason);
    }
    buffer_add(&text, ".");
    return buffer_take(&text);
}

static void list_faults(struct review *review, struct strings *sentences) {
    const struct fault *fault = &review->fault;
    // So far the only finding can be unset memory, of which an overflow is just a symptom.
    if (fault->kind && (fault->severity == SEVERITY_GRAVE || !review->findings.count)) {
        AUTO_FREE char *text =
            xformat("%s: %s. The answers were right only by luck.", fault->kind, fault->meaning);
        strings_take(sentences,
                     at_place(review->source, fault->place.file, fault->place.line, text));
    }
    if (review->subject.result) {
        find_suspicions(&review->subject, &review->findings);
        conclude_findings(&review->subject, fault, &review->findings);
    }
    for (size_t i = 0; i < review->findings.count; i++) {
        const struct finding *finding = &review->findings.items[i];
        if (finding->confidence == CONFIDENCE_CERTAIN || finding->kind == FINDING_ALLOCATION_SIZE)
            strings_take(sentences,
                         at_place(review->source, finding->file, finding->line, finding->message));
    }
    if (review->failure.judgement.verdict)
        strings_take(sentences, describe_new_failure(review));
}

void review_accepted(struct explain_context *context, const struct source *source,
                     const struct judge_options *judging, struct result *result) {
    if (!judging->review && (judging->no_explain || judging->exam))
        return;
    AUTO(review_free)
    struct review review = {
        .context = context, .source = source, .judging = judging, .result = result};
    if (source->language->is_native)
        review.subject = subject_make(source, result);
    struct error error;
    bool is_complete = !judging->review || run_checks(&review, &error);
    AUTO_STRINGS struct strings sentences = {0};
    list_faults(&review, &sentences);
    if (!is_complete)
        strings_take(&sentences, xformat("The review is incomplete: %s", error.message));
    if (!judging->exam)
        strings_add_all(&result->notes, &sentences);
    if (judging->review)
        strings_add_all(&result->review, &sentences);
}
