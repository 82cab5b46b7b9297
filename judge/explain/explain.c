#include "explain/job.h"

enum {
    MIN_LIMIT_MS = 125,
    // What a run gets when the judged one never ended. A hang that is cured ends well within this.
    HANG_LIMIT_MS = 250,
};

#define VARYING_HINT                                                                               \
    "The program does not do the same each time on this input. Look for what depends on the "      \
    "order in which threads or processes run, on the clock, or on random numbers."

// A wrong solution may be slow as well, and no one run may use up a budget.
static struct solution impatient_student(const struct result *result) {
    const struct case_result *failed = &result->cases[result->first_failure];
    struct solution solution = result_solution(result);
    if (failed->verdict == VERDICT_TLE) {
        solution.limits.cpu_ms = MIN(solution.limits.cpu_ms, HANG_LIMIT_MS);
        solution.limits.wall_ms = MIN(solution.limits.wall_ms, 2 * HANG_LIMIT_MS);
    } else {
        // The steps are wide, so that noise in the judged time seldom changes the limit.
        int patience = MIN_LIMIT_MS;
        while (patience < 3 * failed->time_ms)
            patience *= 4;
        solution.limits.cpu_ms = MIN(solution.limits.cpu_ms, patience);
    }
    return solution;
}

static bool name_mistake(struct explain_job *job, struct error *error) {
    struct explain_context *context = job->context;
    const struct mistake *found = NULL;
    if (!explain_load_mistakes(context, job->jobs, error))
        return false;
    bool ran = job->verdict == VERDICT_TLE
                   ? match_slow_mistake(&context->mistakes, job->result, &found, error)
                   : match_mistake(context, &job->student, job->jobs, &found, error);
    if (ran && found) {
        job->explanation->mistake = found->name;
        job->explanation->hint = found->hint;
    }
    return ran;
}

// A wrong answer often comes from a bad index or an overflow too. In C++ that build takes seconds,
// so there it is made only for a crash.
static bool build_sanitized(struct explain_job *job, struct error *error) {
    const struct language *language = job->source->language;
    if (job->result->sanitized.built || !language->can_be_inspected ||
        (job->verdict == VERDICT_WA && !language->builds_quickly))
        return true;
    return subject_build(&job->subject, BUILD_RECOVERING, &(struct patch){0}, NULL, &job->sanitized,
                         error);
}

static bool build_traced(struct explain_job *job, struct error *error) {
    return !job->subject.result || job->may_vary || trace_build(&job->subject, error);
}

static bool is_to_blame(const struct fault *fault, enum verdict verdict) {
    if (verdict == VERDICT_WA)
        return fault->severity > SEVERITY_HARMLESS && !fault_may_be_overhead(fault);
    return fault->severity == SEVERITY_GRAVE;
}

static bool find_fault(struct explain_job *job, struct error *error) {
    const struct failure *failure = &job->explanation->failure;
    struct fault *fault = &job->explanation->fault;
    if (job->verdict == VERDICT_RTE)
        *fault = fault_of_traceback(job->source, &failure->judgement.response.run);
    if (fault->kind)
        return true;
    const struct compilation *build =
        job->sanitized.built ? &job->sanitized : &job->result->sanitized;
    if (!build->built || failure_is_empty(failure))
        return true;
    const struct solution solution = sanitized_solution(&job->student, &build->executable);
    AUTO_RESPONSE struct response response = {0};
    if (!solution_run(&solution, &failure->testcase, NULL, &response, error))
        return false;
    *fault = worst_fault_of(&response.run);
    if (fault->kind && !job->sanitizer_objected && !is_to_blame(fault, job->verdict))
        fault_free(fault);
    return fault_place(fault, solution.program, job->source, error);
}

// If the explanation has no failing case, as for a declared problem's case over a limit, this is
// the one in the result.
static const struct judgement *failed_judgement(const struct explain_job *job) {
    const struct failure *failure = &job->explanation->failure;
    return failure_is_empty(failure) ? &job->result->failure : &failure->judgement;
}

static bool examine(struct explain_job *job, struct error *error) {
    struct explanation *explanation = job->explanation;
    const struct failure *failure = &explanation->failure;
    struct subject *subject = &job->subject;
    if (!subject->result)
        return true;
    subject->solution = job->student;
    subject->failing_case = failure_is_empty(failure) ? job->failed_case : &failure->testcase;
    subject->failure = failed_judgement(job);
    subject->form = explanation->form;
    if (!job->sanitizer_objected && !job->may_vary)
        return find_causes(subject, &explanation->fault, &explanation->findings, error);
    // The plain build did not fail in this way, or may not again, so a repair would prove nothing.
    find_suspicions(subject, &explanation->findings);
    conclude_findings(subject, &explanation->fault, &explanation->findings);
    return true;
}

static bool recover_output(struct explain_job *job, struct error *error) {
    struct explanation *explanation = job->explanation;
    struct failure *failure = &explanation->failure;
    if (job->sanitizer_objected || failure_is_empty(failure))
        return true;
    if (!judgement_recover_output(&job->student, &failure->testcase, &failure->judgement, error))
        return false;
    const struct run *run = &failure->judgement.response.run;
    free(explanation->debug_output);
    explanation->debug_output = debug_output_of(&job->student, run);
    // Where answers are shown as values, the output of a program that gave none has no other place.
    if (job->problem->returns_values && job->student.program->form == FORM_PROGRAM &&
        run->output.length && !ended_as_expected(run, &failure->testcase)) {
        AUTO_EXCERPT struct excerpt start = excerpt_at(run->output, 0);
        AUTO_FREE char *errors = explanation->debug_output;
        explanation->debug_output = xformat(
            "%s%s%s", start.text, ends_with(start.text, "\n") ? "" : "\n", errors ? errors : "");
    }
    // What a unit test printed is shown from the result.
    if (job->problem->kind->ignores_output && explanation->debug_output) {
        free(job->result->debug_output);
        job->result->debug_output = xstrdup(explanation->debug_output);
    }
    return true;
}

// The author's hint comes first, then a cause in the code, then the form of the output, then a line
// to look at.
static void choose_hint(const struct explain_job *job) {
    struct explanation *explanation = job->explanation;
    const struct finding *cause = findings_cause(&explanation->findings);
    const struct judgement *judgement = &explanation->failure.judgement;
    // How the time grows says more than the loop in which it is spent.
    bool has_growth = cause && cause->kind == FINDING_BUSY && explanation->growth.summary;
    if (cause && !explanation->hint && !has_growth) {
        explanation->mistake = finding_mistake(cause->kind);
        explanation->hint = cause->message;
    }
    // An unreadable answer to a declared problem says nothing of the algorithm.
    if (cause || job->is_unsteady || explanation->fault.site_count ||
        (explanation->hint && judgement->response.answered))
        return;
    struct difference_words form = hint_at_form(job->result, explanation);
    const struct finding *first = explanation->findings.items;
    if (!form.mistake && explanation->findings.count && first->kind == FINDING_SMALL_EDIT)
        form = (struct difference_words){.mistake = finding_mistake(first->kind),
                                         .hint = first->message};
    if (form.hint) {
        explanation->mistake = form.mistake;
        explanation->hint = form.hint;
    }
}

// The search is the dearest part and the least sure, so it waits until all else has failed. In C++
// its build would take seconds.
static bool look_for_edit(struct explain_job *job, struct error *error) {
    struct explanation *explanation = job->explanation;
    const struct finding *cause = findings_cause(&explanation->findings);
    // These say which printing went wrong, but not which condition led to that.
    bool is_symptom = cause && (cause->kind == FINDING_NEVER_PRINTS ||
                                cause->kind == FINDING_SECOND_ANSWER || cause->leaves_more);
    bool is_known = explanation->hint || (cause && !is_symptom) ||
                    explanation->form == FORM_DIFFERS_ONLY ||
                    (explanation->fault.kind && !explanation->fault.is_incidental) ||
                    (explanation->growth.summary && explanation->growth.kind != GROWTH_HANGS);
    if (is_known || !job->subject.result || job->sanitizer_objected || job->may_vary ||
        !job->source->language->builds_quickly)
        return true;
    return find_edits(job->context, &job->subject, &explanation->findings, error);
}

static bool explain_slowness(struct explain_job *job, struct error *error) {
    return find_slow_counterexample(job, error) &&
           (job->explanation->growth.kind == GROWTH_HANGS || name_mistake(job, error));
}

static bool show_text_case(struct explain_job *job, struct error *error) {
    return problem_is_declared(job->problem) || find_counterexample(job, error);
}

typedef bool explain_part(struct explain_job *job, struct error *error);
#define MAX_PARTS 4

// Parts that do not depend on each other.
struct parts {
    explain_part *list[MAX_PARTS];
    struct explain_job *job;
    char *errors[MAX_PARTS];
};

// One part's failure must not keep the others from running.
static bool run_part(size_t index, void *context, struct error *unused) {
    (void)unused;
    struct parts *parts = context;
    struct error error;
    if (parts->list[index] && !parts->list[index](parts->job, &error))
        parts->errors[index] = xstrdup(error.message);
    return true;
}

static void run_parts(struct explain_job *job, struct parts parts) {
    struct error unused;
    parts.job = job;
    parallel_for(MAX_PARTS, parts.list[1] ? job->jobs : 1, run_part, &parts, &unused);
    for (size_t i = 0; i < MAX_PARTS; i++) {
        if (job->explanation->error_text)
            free(parts.errors[i]);
        else
            job->explanation->error_text = parts.errors[i];
    }
}

static bool ended_in_deadlock(const struct explain_job *job) {
    return failed_judgement(job)->response.run.outcome.ending == ENDED_DEADLOCK;
}

static bool blame_threads(struct explain_job *job, struct error *error) {
    struct fault *fault = &job->explanation->fault;
    if (!job->subject.result)
        return true;
    if (ended_in_deadlock(job) && !find_waits(&job->subject, job->failed_case, fault, error))
        return false;
    return fault->kind || find_race(&job->subject, &job->student, job->failed_case, fault, error);
}

static bool show_varying_case(struct explain_job *job, struct error *error) {
    struct explanation *explanation = job->explanation;
    bool is_settled = explanation->fault.kind || job->is_unsteady || ended_in_deadlock(job);
    return find_varying_counterexample(job, &is_settled, error) &&
           (is_settled ||
            (measure_form(job->result, explanation, error) && name_mistake(job, error)));
}

// False if the failure is left to be explained as any program's is.
static bool explain_varying(struct explain_job *job) {
    struct explanation *explanation = job->explanation;
    bool is_wrong = job->verdict == VERDICT_WA || job->verdict == VERDICT_RTE;
    if (!job->may_vary || job->sanitizer_objected)
        return false;
    if (is_wrong || job->verdict == VERDICT_TLE)
        run_parts(job, (struct parts){.list = {blame_threads}});
    bool is_blamed = explanation->fault.kind;
    if (!is_wrong && !is_blamed && !job->is_unsteady && !ended_in_deadlock(job))
        return false;
    bool seeks_fault = is_wrong && !is_blamed;
    run_parts(job,
              (struct parts){.list = {show_varying_case, seeks_fault ? build_sanitized : NULL}});
    if (seeks_fault)
        run_parts(job, (struct parts){.list = {find_fault}});
    if (job->is_unsteady && !explanation->fault.kind) {
        explanation->mistake = "does not do the same on every run";
        explanation->hint = VARYING_HINT;
    }
    return true;
}

static void explain_by_verdict(struct explain_job *job) {
    struct explanation *explanation = job->explanation;
    if (job->verdict == VERDICT_WA || job->verdict == VERDICT_RTE) {
        run_parts(job, (struct parts){.list = {find_counterexample, name_mistake, build_sanitized,
                                               build_traced}});
        run_parts(job, (struct parts){.list = {find_fault}});
    } else if (job->verdict == VERDICT_TLE) {
        run_parts(job, (struct parts){.list = {explain_slowness, build_traced}});
    } else {
        run_parts(job, (struct parts){.list = {show_text_case, build_traced}});
        // Python says where it was refused memory.
        if (job->verdict == VERDICT_MLE)
            explanation->fault =
                fault_of_traceback(job->source, &failed_judgement(job)->response.run);
    }
}

static void explain_verdict(struct explain_job *job) {
    struct explanation *explanation = job->explanation;
    if (!explain_varying(job))
        explain_by_verdict(job);
    run_parts(job, (struct parts){.list = {examine}});
    run_parts(job, (struct parts){.list = {recover_output}});
    run_parts(job, (struct parts){.list = {look_for_edit}});
    choose_hint(job);
    const struct place *place = &explanation->fault.place;
    if (place->file)
        explanation->fault_source = source_line_in(job->source, place->file, place->line);
}

void explain(struct explain_context *context, const struct source *source, struct result *result,
             int jobs, struct explanation *explanation) {
    const struct problem *problem = result->suite->problem;
    if (!result->cases || result->first_failure == problem->case_count)
        return;
    const struct case_result *failed = &result->cases[result->first_failure];
    struct explain_job job = {.context = context,
                              .problem = problem,
                              .source = source,
                              .result = result,
                              .failed_case = &result->suite->cases[result->first_failure],
                              .verdict = failed->verdict,
                              .sanitizer_objected = failed->sanitizer_objected,
                              .may_vary = result_may_vary(result, source),
                              .is_unsteady = failed->failed_run > 1,
                              .jobs = MAX(jobs, 1),
                              .student = impatient_student(result),
                              .explanation = explanation};
    if (source->language->has_c_syntax)
        job.subject = subject_make(source, result);
    explanation->names_files = source->other_count > 0;
    explain_verdict(&job);
    compilation_free(&job.sanitized);
    subject_free(&job.subject);
}

void explanation_free(struct explanation *explanation) {
    failure_free(&explanation->failure);
    path_free(&explanation->path);
    fault_free(&explanation->fault);
    findings_free(&explanation->findings);
    growth_free(&explanation->growth);
    free(explanation->reason);
    free(explanation->debug_output);
    free(explanation->fault_source);
    free(explanation->error_text);
}
