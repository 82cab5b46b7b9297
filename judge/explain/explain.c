#include "explain/explain.h"

#include <ctype.h>

#include "explain/edits.h"
#include "explain/recognise.h"
#include "explain/shrink.h"

enum {
    BUDGET_MS = 2750,
    // These end earlier, to leave time for the path and the fault, which come after them.
    SHRINK_BUDGET_MS = 1700,
    LEAST_SHRINK_MS = 300,
    HINT_BUDGET_MS = 2200,
    SHORTEST_LIMIT_MS = 100,
};

struct inquiry {
    struct tutor *tutor;
    const struct source *source;
    const struct result *result;
    int jobs;
    struct stop stop, shrink_stop, hint_stop;
    struct solver student;
    struct compilation sanitized;
    struct explanation *explanation;
};

static const struct case_result *failed_case(const struct inquiry *inquiry) {
    return &inquiry->result->cases[inquiry->result->first_failure];
}

// A wrong solution may be slow as well, and no one run may use up the budget.
static struct solver impatient_student(const struct result *result) {
    struct solver solver = result_solver(result);
    int patience = SHORTEST_LIMIT_MS + (int)(3 * result->cases[result->first_failure].time_ms);
    solver.limits.cpu_ms = MIN(solver.limits.cpu_ms, patience);
    return solver;
}

static bool find_counterexample(struct inquiry *inquiry, struct error *error) {
    const struct result *result = inquiry->result;
    struct explanation *explanation = inquiry->explanation;
    struct failure *failure = &explanation->failure;
    inquiry->shrink_stop.deadline_ms =
        MAX(inquiry->shrink_stop.deadline_ms, now_ms() + LEAST_SHRINK_MS);
    struct duel duel = {.suspect = inquiry->student,
                        .reference = tutor_reference(inquiry->tutor),
                        .wanted = result->verdict,
                        .stop = &inquiry->shrink_stop,
                        .jobs = inquiry->jobs,
                        .one_by_one = true};
    if (failed_case(inquiry)->sanitizer_objected)
        duel.suspect = sanitized_solver(&inquiry->student, &result->sanitized.executable);
    AUTO_INPUT struct input original = {0};
    size_t index;
    if (!tutor_load_programs(inquiry->tutor, error) ||
        !suite_input(result->suite, result->first_failure, &original, error) ||
        !duel_first_failure(&duel, &original, 1, &index, failure, error))
        return false;
    if (!failure->verdict)
        return !should_stop(duel.stop) ||
               fail(error, ERROR_HOST, "there was no time to look for a small input");
    duel.one_by_one = false;
    if (!minimise(&duel, failure, error))
        return false;
    if (!failed_case(inquiry)->sanitizer_objected)
        explanation->reason =
            verdict_reason(&duel.suspect, &failure->response, failure->expected, true);
    explanation->debug_output = debug_output_of(&duel.suspect, &failure->response.run);
    const struct problem *problem = result->suite->problem;
    return !problem->path_hook || input_size(&failure->input) > SHOWN_ITEMS ||
           path_find(problem, &inquiry->tutor->path_hook, &failure->input, &inquiry->stop,
                     &explanation->path, error);
}

static bool name_mistake(struct inquiry *inquiry, struct error *error) {
    struct tutor *tutor = inquiry->tutor;
    const struct mistake *found = NULL;
    if (!tutor_load_mistakes(tutor, inquiry->jobs, &inquiry->hint_stop, error) ||
        !recognise(&tutor->quiz, &tutor->mistakes, &inquiry->student, inquiry->jobs,
                   &inquiry->hint_stop, &found, error))
        return false;
    inquiry->explanation->mistake = found ? found->name : NULL;
    inquiry->explanation->hint = found ? found->hint : NULL;
    return found || !should_stop(&inquiry->hint_stop) ||
           fail(error, ERROR_HOST, "there was no time to compare it with the known mistakes");
}

// A wrong answer often comes from a bad index or an overflow too. In C++ that build takes seconds,
// so there it is made only for a crash.
static bool build_sanitized(struct inquiry *inquiry, struct error *error) {
    const struct result *result = inquiry->result;
    if (result->sanitized.built || !sandbox_landlock_abi() ||
        (result->verdict == VERDICT_WA && inquiry->source->language->id != LANGUAGE_C))
        return true;
    const struct compile_options options = {&result->suite->problem->interface,
                                            result->compilation.executable.form, true, NULL,
                                            &inquiry->stop};
    return compile(inquiry->source, &options, &inquiry->sanitized, error);
}

static bool locate_fault(struct inquiry *inquiry, struct error *error) {
    struct explanation *explanation = inquiry->explanation;
    const struct compilation *build =
        inquiry->sanitized.built ? &inquiry->sanitized : &inquiry->result->sanitized;
    if (!build->built || !explanation->failure.verdict)
        return true;
    const struct solver solver = sanitized_solver(&inquiry->student, &build->executable);
    AUTO_RESPONSE struct response response = {0};
    if (!solver_ask(&solver, &explanation->failure.input, &inquiry->stop, &response, error))
        return false;
    if (response.run.outcome.ending == ENDED_CANCELLED)
        return fail(error, ERROR_HOST, "there was no time to run it under the sanitizers");
    struct fault *fault = &explanation->fault;
    *fault = fault_of(&response.run);
    if (fault->kind && inquiry->result->verdict == VERDICT_WA && fault_may_be_overhead(fault))
        fault_free(fault);
    if (!fault_locate(fault, solver.executable, &inquiry->stop, error))
        return false;
    explanation->fault_source = source_line(inquiry->source, fault->line);
    return true;
}

// Mistakes of form, which are the same in every problem.
static void hint_at_output(const struct inquiry *inquiry) {
    struct explanation *explanation = inquiry->explanation;
    const struct failure *failure = &explanation->failure;
    if (failure->verdict != VERDICT_WA || failure->response.answered)
        return;
    const char *tokens = text_string(&failure->response.run.tokens);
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

typedef bool inquiry_part(struct inquiry *inquiry, struct error *error);
// With one job they run in this order: shrinking goes on for as long as it is allowed to.
static inquiry_part *const independent_parts[] = {name_mistake, find_counterexample,
                                                  build_sanitized};

struct errands {
    struct inquiry *inquiry;
    bool failed[COUNT(independent_parts)];
    struct error errors[COUNT(independent_parts)];
};

// One part's failure must not keep the others from running.
static bool run_part(size_t index, void *context, struct error *unused) {
    (void)unused;
    struct errands *errands = context;
    errands->failed[index] = !independent_parts[index](errands->inquiry, &errands->errors[index]);
    return true;
}

static bool explain_failure(struct inquiry *inquiry, struct error *error) {
    struct errands errands = {.inquiry = inquiry};
    parallel_for(COUNT(independent_parts), inquiry->jobs, run_part, &errands, error);
    hint_at_output(inquiry);
    if (!locate_fault(inquiry, error))
        return false;
    for (size_t i = 0; i < COUNT(independent_parts); i++)
        if (errands.failed[i]) {
            *error = errands.errors[i];
            return false;
        }
    return true;
}

static bool explain_slowness(struct inquiry *inquiry, struct error *error) {
    const struct result *result = inquiry->result;
    const struct solver solver = result_solver(result);
    AUTO_INPUT struct input input = {0};
    return suite_input(result->suite, result->first_failure, &input, error) &&
           growth_measure(&solver, &input, &inquiry->stop, &inquiry->explanation->growth, error);
}

void explain(struct tutor *tutor, const struct source *source, const struct result *result,
             int jobs, struct explanation *explanation) {
    enum verdict verdict = result->verdict;
    if (verdict != VERDICT_WA && verdict != VERDICT_RTE && verdict != VERDICT_TLE)
        return;
    struct inquiry inquiry = {.tutor = tutor,
                              .source = source,
                              .result = result,
                              .jobs = MAX(jobs, 1),
                              .stop = {.deadline_ms = now_ms() + BUDGET_MS},
                              .shrink_stop = {.deadline_ms = now_ms() + SHRINK_BUDGET_MS},
                              .hint_stop = {.deadline_ms = now_ms() + HINT_BUDGET_MS},
                              .student = impatient_student(result),
                              .explanation = explanation};
    struct error error;
    if (!(verdict == VERDICT_TLE ? explain_slowness : explain_failure)(&inquiry, &error))
        explanation->trouble = xstrdup(error.message);
    compilation_free(&inquiry.sanitized);
}

void explanation_free(struct explanation *explanation) {
    failure_free(&explanation->failure);
    path_free(&explanation->path);
    fault_free(&explanation->fault);
    growth_free(&explanation->growth);
    free(explanation->reason);
    free(explanation->debug_output);
    free(explanation->fault_source);
    free(explanation->trouble);
}
