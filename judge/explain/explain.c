#include "explain/explain.h"

#include <ctype.h>

#include "explain/hints/match.h"
#include "explain/shrink.h"
#include "value/simplify.h"

enum {
    BUDGET_MS = 2750,
    // These end earlier, to leave time for the path and the fault, which come after them.
    SHRINK_BUDGET_MS = 1700,
    MIN_SHRINK_MS = 300,
    HINT_BUDGET_MS = 2200,
    SHORTEST_LIMIT_MS = 100,
};

struct explain_job {
    struct explain_context *explain_context;
    const struct source *source;
    const struct result *result;
    int jobs;
    struct stop stop, shrink_stop, hint_stop;
    struct solution student;
    struct compilation sanitized;
    struct explanation *explanation;
};

static const struct case_result *failed_case(const struct explain_job *explain_job) {
    return &explain_job->result->cases[explain_job->result->first_failure];
}

// A wrong solution may be slow as well, and no one run may use up the budget.
static struct solution impatient_student(const struct result *result) {
    struct solution solution = result_solution(result);
    int patience = SHORTEST_LIMIT_MS + (int)(3 * result->cases[result->first_failure].time_ms);
    solution.limits.cpu_ms = MIN(solution.limits.cpu_ms, patience);
    return solution;
}

static bool find_counterexample(struct explain_job *explain_job, struct error *error) {
    const struct result *result = explain_job->result;
    struct explanation *explanation = explain_job->explanation;
    struct failure *failure = &explanation->failure;
    explain_job->shrink_stop.deadline_ms =
        MAX(explain_job->shrink_stop.deadline_ms, now_ms() + MIN_SHRINK_MS);
    struct differential differential = {.candidate = explain_job->student,
                                        .reference =
                                            explain_reference(explain_job->explain_context),
                                        .wanted = result->verdict,
                                        .stop = &explain_job->shrink_stop,
                                        .jobs = explain_job->jobs,
                                        .one_by_one = true};
    if (failed_case(explain_job)->sanitizer_objected)
        differential.candidate =
            sanitized_solution(&explain_job->student, &result->sanitized.executable);
    AUTO_INPUT struct input original = {0};
    size_t index;
    if (!explain_load_programs(explain_job->explain_context, error) ||
        !suite_input(result->suite, result->first_failure, &original, error) ||
        !differential_first_failure(&differential, &original, 1, &index, failure, error))
        return false;
    if (!failure->verdict)
        return !should_stop(differential.stop) ||
               fail(error, ERROR_HOST, "there was no time to look for a small input");
    differential.one_by_one = false;
    if (!minimise(&differential, failure, error))
        return false;
    if (!failed_case(explain_job)->sanitizer_objected)
        explanation->reason =
            verdict_reason(&differential.candidate, &failure->response, failure->expected, true);
    explanation->debug_output = debug_output_of(&differential.candidate, &failure->response.run);
    const struct problem *problem = result->suite->problem;
    return !problem->path_hook || input_size(&failure->input) > SHOWN_ITEMS ||
           path_find(problem, &explain_job->explain_context->path_hook, &failure->input,
                     &explain_job->stop, &explanation->path, error);
}

static bool name_mistake(struct explain_job *explain_job, struct error *error) {
    struct explain_context *explain_context = explain_job->explain_context;
    const struct mistake *found = NULL;
    if (!explain_load_mistakes(explain_context, explain_job->jobs, &explain_job->hint_stop,
                               error) ||
        !match_mistake(&explain_context->probes, &explain_context->mistakes, &explain_job->student,
                       explain_job->jobs, &explain_job->hint_stop, &found, error))
        return false;
    explain_job->explanation->mistake = found ? found->name : NULL;
    explain_job->explanation->hint = found ? found->hint : NULL;
    return found || !should_stop(&explain_job->hint_stop) ||
           fail(error, ERROR_HOST, "there was no time to compare it with the known mistakes");
}

// A wrong answer often comes from a bad index or an overflow too. In C++ that build takes seconds,
// so there it is made only for a crash.
static bool build_sanitized(struct explain_job *explain_job, struct error *error) {
    const struct result *result = explain_job->result;
    if (result->sanitized.built || !sandbox_landlock_abi() ||
        (result->verdict == VERDICT_WA && explain_job->source->language->id != LANGUAGE_C))
        return true;
    const struct compile_options options = {&result->suite->problem->interface,
                                            result->compilation.executable.form, true, NULL,
                                            &explain_job->stop};
    return compile(explain_job->source, &options, &explain_job->sanitized, error);
}

static bool locate_fault(struct explain_job *explain_job, struct error *error) {
    struct explanation *explanation = explain_job->explanation;
    const struct compilation *build =
        explain_job->sanitized.built ? &explain_job->sanitized : &explain_job->result->sanitized;
    if (!build->built || !explanation->failure.verdict)
        return true;
    const struct solution solution = sanitized_solution(&explain_job->student, &build->executable);
    AUTO_RESPONSE struct response response = {0};
    if (!solution_run(&solution, &explanation->failure.input, &explain_job->stop, &response, error))
        return false;
    if (response.run.outcome.ending == ENDED_CANCELLED)
        return fail(error, ERROR_HOST, "there was no time to run it under the sanitizers");
    struct fault *fault = &explanation->fault;
    *fault = fault_of(&response.run);
    if (fault->kind && explain_job->result->verdict == VERDICT_WA && fault_may_be_overhead(fault))
        fault_free(fault);
    if (!fault_locate(fault, solution.executable, &explain_job->stop, error))
        return false;
    explanation->fault_source = source_line(explain_job->source, fault->line);
    return true;
}

// Mistakes of form, which are the same in every problem.
static void hint_at_output(const struct explain_job *explain_job) {
    struct explanation *explanation = explain_job->explanation;
    const struct failure *failure = &explanation->failure;
    if (failure->verdict != VERDICT_WA || failure->response.answered)
        return;
    const char *tokens = buffer_string(&failure->response.run.tokens);
    bool has_words = false;
    for (const char *at = tokens; *at; at++)
        has_words |= !isdigit((unsigned char)*at) && !strchr(" +-.", *at);
    if (!*tokens) {
        explanation->mistake = "printed no answer";
        explanation->hint = "The program printed nothing. Print the answer to standard output.";
    } else if (has_words || strchr(tokens, ' ')) {
        explanation->mistake = "printed more than the answer";
        explanation->hint =
            has_words ? "Print the answer and nothing else. A prompt such as \"Enter n:\", or a "
                        "label before the answer, counts as output too."
                      : "Print the answer and nothing else. Debug prints can go to stderr.";
    }
}

typedef bool explain_part(struct explain_job *explain_job, struct error *error);
// With one job they run in this order: shrinking goes on for as long as it is allowed to.
static explain_part *const independent_parts[] = {name_mistake, find_counterexample,
                                                  build_sanitized};

struct part_results {
    struct explain_job *explain_job;
    bool failed[COUNT(independent_parts)];
    struct error errors[COUNT(independent_parts)];
};

// One part's failure must not keep the others from running.
static bool run_part(size_t index, void *context, struct error *unused) {
    (void)unused;
    struct part_results *part_results = context;
    part_results->failed[index] =
        !independent_parts[index](part_results->explain_job, &part_results->errors[index]);
    return true;
}

static bool explain_failure(struct explain_job *explain_job, struct error *error) {
    struct part_results part_results = {.explain_job = explain_job};
    parallel_for(COUNT(independent_parts), explain_job->jobs, run_part, &part_results, error);
    hint_at_output(explain_job);
    if (!locate_fault(explain_job, error))
        return false;
    for (size_t i = 0; i < COUNT(independent_parts); i++)
        if (part_results.failed[i]) {
            *error = part_results.errors[i];
            return false;
        }
    return true;
}

static bool explain_slowness(struct explain_job *explain_job, struct error *error) {
    const struct result *result = explain_job->result;
    const struct solution solution = result_solution(result);
    AUTO_INPUT struct input input = {0};
    return suite_input(result->suite, result->first_failure, &input, error) &&
           growth_measure(&solution, &input, &explain_job->stop, &explain_job->explanation->growth,
                          error);
}

void explain(struct explain_context *explain_context, const struct source *source,
             const struct result *result, int jobs, struct explanation *explanation) {
    enum verdict verdict = result->verdict;
    if (verdict != VERDICT_WA && verdict != VERDICT_RTE && verdict != VERDICT_TLE)
        return;
    struct explain_job explain_job = {.explain_context = explain_context,
                                      .source = source,
                                      .result = result,
                                      .jobs = MAX(jobs, 1),
                                      .stop = {.deadline_ms = now_ms() + BUDGET_MS},
                                      .shrink_stop = {.deadline_ms = now_ms() + SHRINK_BUDGET_MS},
                                      .hint_stop = {.deadline_ms = now_ms() + HINT_BUDGET_MS},
                                      .student = impatient_student(result),
                                      .explanation = explanation};
    struct error error;
    if (!(verdict == VERDICT_TLE ? explain_slowness : explain_failure)(&explain_job, &error))
        explanation->error_text = xstrdup(error.message);
    compilation_free(&explain_job.sanitized);
}

void explanation_free(struct explanation *explanation) {
    failure_free(&explanation->failure);
    path_free(&explanation->path);
    fault_free(&explanation->fault);
    growth_free(&explanation->growth);
    free(explanation->reason);
    free(explanation->debug_output);
    free(explanation->fault_source);
    free(explanation->error_text);
}
