#include "explain/explain.h"

#include <ctype.h>

#include "explain/hints/match.h"
#include "explain/shrink.h"
#include "problem/declared/answer.h"
#include "problem/declared/cases.h"
#include "value/simplify.h"

enum {
    SHRINK_RUNS = 2000,
    SHRINK_MS = 2500,
    MIN_LIMIT_MS = 100,
};

struct explain_job {
    struct explain_context *context;
    const struct problem *problem;
    const struct source *source;
    struct result *result;
    const struct testcase *failed_case;
    bool sanitizer_objected; // to that case, under --sanitize
    int jobs;
    struct solution student;
    struct compilation sanitized;
    struct explanation *explanation;
};

// A wrong solution may be slow as well, and no one run may use up a budget.
static struct solution impatient_student(const struct result *result) {
    struct solution solution = result_solution(result);
    int patience = MIN_LIMIT_MS + (int)(3 * result->cases[result->first_failure].time_ms);
    solution.limits.cpu_ms = MIN(solution.limits.cpu_ms, patience);
    return solution;
}

// The case that failed, as it failed when it was judged.
static bool adopt_failure(struct explain_job *job, struct error *error) {
    struct failure *failure = &job->explanation->failure;
    judgement_move(&failure->judgement, &job->result->failure);
    failure->judgement.verdict = job->result->verdict;
    return failure_set_case(failure, job->problem, job->failed_case, error);
}

static bool shrink(struct explain_job *job, struct error *error) {
    struct explanation *explanation = job->explanation;
    struct failure *failure = &explanation->failure;
    if (!explain_load_programs(job->context, error))
        return false;
    struct budget budget = {.runs = SHRINK_RUNS, .time_ms = SHRINK_MS};
    // The first round is short, until it shows what an input costs.
    struct differential test = {.candidate = job->student,
                                .reference = explain_reference(job->context),
                                .wanted = job->result->verdict,
                                .budget = &budget,
                                .jobs = job->jobs,
                                .input_ms = SHRINK_MS};
    if (job->sanitizer_objected)
        test.candidate = sanitized_solution(&job->student, &job->result->sanitized.executable);
    if (!minimise(&test, failure, error))
        return false;
    return !job->problem->path_hook || input_size(&failure->input) > SHOWN_ITEMS ||
           path_find(job->problem, &job->context->path_hook, &failure->input, &explanation->path,
                     error);
}

static bool find_counterexample(struct explain_job *job, struct error *error) {
    struct explanation *explanation = job->explanation;
    const struct failure *failure = &explanation->failure;
    if (!adopt_failure(job, error))
        return false;
    bool ran = !problem_is_declared(job->problem) || shrink(job, error);
    if (job->sanitizer_objected)
        return ran;
    const struct solution student = result_solution(job->result);
    const struct response *response = &failure->judgement.response;
    explanation->reason = judgement_reason(&student, &failure->testcase, &failure->judgement, true);
    explanation->debug_output = debug_output_of(&student, &response->run);
    if (failure->judgement.ruling.mismatch.found)
        explanation->difference =
            classify_difference(&job->problem->comparison, failure->judgement.ruling.expected,
                                failure->judgement.ruling.got);
    return ran;
}

static bool name_mistake(struct explain_job *job, struct error *error) {
    struct explain_context *context = job->context;
    const struct mistake *found = NULL;
    if (!explain_load_mistakes(context, job->jobs, error) ||
        !match_mistake(&context->probes, &context->mistakes, &job->student, job->jobs, &found,
                       error))
        return false;
    job->explanation->mistake = found ? found->name : NULL;
    job->explanation->hint = found ? found->hint : NULL;
    return true;
}

// A wrong answer often comes from a bad index or an overflow too. In C++ that build takes seconds,
// so there it is made only for a crash.
static bool build_sanitized(struct explain_job *job, struct error *error) {
    const struct result *result = job->result;
    if (result->sanitized.built || !sandbox_landlock_abi() ||
        (result->verdict == VERDICT_WA && job->source->language->id != LANGUAGE_C))
        return true;
    struct compile_options options =
        problem_compile_options(job->problem, result->compilation.executable.form);
    options.sanitize = true;
    return compile(job->source, &options, &job->sanitized, error);
}

static bool locate_fault(struct explain_job *job, struct error *error) {
    struct explanation *explanation = job->explanation;
    const struct compilation *build =
        job->sanitized.built ? &job->sanitized : &job->result->sanitized;
    if (!build->built || !explanation->failure.judgement.verdict)
        return true;
    const struct solution solution = sanitized_solution(&job->student, &build->executable);
    AUTO_RESPONSE struct response response = {0};
    if (!solution_run(&solution, &explanation->failure.testcase, NULL, &response, error))
        return false;
    struct fault *fault = &explanation->fault;
    *fault = fault_of(&response.run);
    if (fault->kind && job->result->verdict == VERDICT_WA && fault_may_be_overhead(fault))
        fault_free(fault);
    if (!fault_locate(fault, solution.program, NULL, error))
        return false;
    explanation->fault_source = source_line(job->source, fault->line);
    return true;
}

// Mistakes of form, which are the same in every problem.
static void hint_at_output(const struct explain_job *job) {
    struct explanation *explanation = job->explanation;
    const struct judgement *judgement = &explanation->failure.judgement;
    bool is_text = checker_of(job->problem) == CHECKER_TEXT;
    if (judgement->verdict != VERDICT_WA)
        return;
    if (is_text ? explanation->hint || !judgement->ruling.mismatch.found
                : judgement->response.answered)
        return;
    AUTO_BUFFER struct buffer words = {0};
    output_words(judgement->response.run.output, &words);
    bool has_letters = false;
    for (const char *at = buffer_string(&words); *at; at++)
        has_letters |= !isdigit((unsigned char)*at) && !strchr(" +-.", *at);
    if (!words.length && !judgement->ruling.file && explanation->difference == DIFFERENCE_CONTENT) {
        explanation->mistake = "printed no answer";
        explanation->hint = "The program printed nothing. Print the answer to standard output.";
    } else if (is_text) {
        explanation->mistake = difference_words(explanation->difference)->mistake;
        explanation->hint = difference_words(explanation->difference)->hint;
    } else if (has_letters || strchr(words.data, ' ')) {
        explanation->mistake = "printed more than the answer";
        explanation->hint =
            has_letters ? "Print the answer and nothing else. A prompt such as \"Enter n:\", or a "
                          "label before the answer, counts as output too."
                        : "Print the answer and nothing else. Debug prints can go to stderr.";
    }
}

typedef bool explain_part(struct explain_job *job, struct error *error);
static explain_part *const independent_parts[] = {name_mistake, find_counterexample,
                                                  build_sanitized};

struct part_results {
    struct explain_job *job;
    bool failed[COUNT(independent_parts)];
    struct error errors[COUNT(independent_parts)];
};

// One part's failure must not keep the others from running.
static bool run_part(size_t index, void *context, struct error *unused) {
    (void)unused;
    struct part_results *results = context;
    results->failed[index] = !independent_parts[index](results->job, &results->errors[index]);
    return true;
}

static bool explain_wrong_run(struct explain_job *job, struct error *error) {
    struct part_results results = {.job = job};
    parallel_for(COUNT(independent_parts), job->jobs, run_part, &results, error);
    hint_at_output(job);
    if (!locate_fault(job, error))
        return false;
    for (size_t i = 0; i < COUNT(independent_parts); i++)
        if (results.failed[i]) {
            *error = results.errors[i];
            return false;
        }
    return true;
}

static bool explain_slowness(struct explain_job *job, struct error *error) {
    const struct solution solution = result_solution(job->result);
    AUTO_INPUT struct input input = {0};
    return declared_input_decode(job->problem, job->failed_case->input, &input, error) &&
           growth_measure(&solution, &input, &job->explanation->growth, error);
}

static bool explain_verdict(struct explain_job *job, struct error *error) {
    enum verdict verdict = job->result->verdict;
    if (verdict == VERDICT_WA || verdict == VERDICT_RTE)
        return explain_wrong_run(job, error);
    if (!problem_is_declared(job->problem))
        return find_counterexample(job, error);
    return verdict != VERDICT_TLE || explain_slowness(job, error);
}

void explain(struct explain_context *context, const struct source *source, struct result *result,
             int jobs, struct explanation *explanation) {
    if (result->verdict == VERDICT_AC || result->verdict == VERDICT_CE)
        return;
    struct explain_job job = {.context = context,
                              .problem = result->suite->problem,
                              .source = source,
                              .result = result,
                              .failed_case = &result->suite->cases[result->first_failure],
                              .sanitizer_objected =
                                  result->cases[result->first_failure].sanitizer_objected,
                              .jobs = MAX(jobs, 1),
                              .student = impatient_student(result),
                              .explanation = explanation};
    struct error error;
    if (!explain_verdict(&job, &error))
        explanation->error_text = xstrdup(error.message);
    compilation_free(&job.sanitized);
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
