#include "explain/findings/observation.h"

enum {
    BUDGET_RUNS = 600,
    BUDGET_MS = 3000,
    QUICK_BUILDS = 6,
    SLOW_BUILDS = 2,
};

struct subject subject_make(const struct source *source, const struct result *result) {
    struct subject subject = {
        .result = result,
        .solution = result_solution(result),
        .code = code_read(source, &result->compilation.files, &result->suite->problem->build),
        .budget = {.runs = BUDGET_RUNS, .overtime_ms = BUDGET_MS}};
    subject.repair_builds = source->language->builds_quickly ? QUICK_BUILDS : SLOW_BUILDS;
    subject.warnings = warnings_place(&subject.code, &result->compilation.diagnostics);
    return subject;
}

void subject_free(struct subject *subject) {
    code_free(&subject->code);
    free(subject->warnings.items);
    compilation_free(&subject->traced);
    if (subject->observed_failure)
        observation_free(subject->observed_failure);
    free(subject->observed_failure);
}

bool subject_build(const struct subject *subject, enum build_purpose purpose,
                   const struct patch *patch, const char *prefix, struct compilation *build,
                   struct error *error) {
    struct compile_options options =
        problem_compile_options(subject->solution.problem, subject->solution.program->form);
    options.purpose = purpose;
    return compile_patched(subject->code.source, patch, prefix, &options, build, error);
}

bool behaviour_of(const struct problem *problem, const struct judgement *judgement,
                  struct behaviour *behaviour, struct error *error) {
    const struct response *response = &judgement->response;
    const struct outcome *outcome = &response->run.outcome;
    *behaviour = (struct behaviour){.verdict = judgement->verdict,
                                    .cpu_ms = outcome->cpu_ms,
                                    .met_cpu_limit = outcome->ending == ENDED_CPU_LIMIT};
    return judgement->verdict != VERDICT_WA ||
           hash_answer(problem, response->answered ? response->answer : response->run.output,
                       &behaviour->answer_hash, error);
}

bool behaviour_equal(struct behaviour a, struct behaviour b) {
    return a.verdict == b.verdict && a.answer_hash == b.answer_hash;
}

// Load can double a run's time, and so decide whether it ends or meets another limit first.
static bool is_late_by_chance(struct behaviour run, struct behaviour other) {
    return run.met_cpu_limit && run.cpu_ms < 2 * other.cpu_ms;
}

bool behaviour_differs(struct behaviour a, struct behaviour b) {
    return !behaviour_equal(a, b) && !is_late_by_chance(a, b) && !is_late_by_chance(b, a);
}

bool subject_run(struct subject *subject, const struct program *program,
                 const struct testcase *testcase, struct behaviour *behaviour,
                 struct error *error) {
    *behaviour = (struct behaviour){0};
    if (budget_is_spent(&subject->budget))
        return true;
    struct solution solution = subject->solution;
    solution.program = program;
    AUTO_JUDGEMENT struct judgement judgement = {0};
    if (!judge_case(&solution, testcase, NULL, &judgement, error))
        return false;
    budget_spend(&subject->budget,
                 budget_cost(program, &judgement.response.run.outcome, testcase->input.length));
    return behaviour_of(solution.problem, &judgement, behaviour, error);
}

size_t subject_stride(const struct subject *subject, size_t count) {
    return (subject->solution.problem->case_count + count - 1) / count;
}

bool subject_may_run(const struct subject *subject, size_t at) {
    const struct problem *problem = subject->solution.problem;
    const struct code *code = &subject->code;
    size_t name = code_function(code, at);
    // C++ calls some members without naming them, and a driver may call any method or, if it is the
    // teacher's, any function.
    if (!name || code->tokens[name].parent || code_is_any(code, name - 1, WORDS("::", "~")))
        return true;
    const struct source *provided = recipe_provided(&problem->build, code->source->language);
    if (provided->other_count || problem->interface.is_class)
        return true;
    const char *entry = problem->interface.entries[code->source->language->id];
    return code_is_any(code, name, WORDS("main", entry)) ||
           code_uses_function(code, name, code->tokens[at].body);
}

void candidates_add(struct candidates *candidates, const struct subject *subject, size_t at) {
    if (candidates->count > 1 || !subject_may_run(subject, at))
        return;
    candidates->only = candidates->count ? 0 : at;
    candidates->count++;
}
