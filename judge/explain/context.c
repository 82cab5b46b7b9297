#include "explain/explain.h"

#include "explain/hints/hints.h"
#include "problem/programs.h"

static bool load_programs(struct explain_context *context, struct error *error) {
    const struct problem *problem = context->suite->problem;
    program_close(&context->reference);
    program_close(&context->path_hook);
    if (problem_makes_cases(problem) && !problem_reference(problem, &context->reference, error))
        return false;
    return !problem->path_hook || problem_tool(problem->path_hook, &context->path_hook, error);
}

bool explain_load_programs(struct explain_context *context, struct error *error) {
    pthread_mutex_lock(&context->programs_lock);
    bool loaded = context->has_programs = context->has_programs || load_programs(context, error);
    pthread_mutex_unlock(&context->programs_lock);
    return loaded;
}

struct solution explain_reference(const struct explain_context *context) {
    return reference_solution(context->suite->problem, &context->reference);
}

static bool load_mistakes(struct explain_context *context, int jobs, struct error *error) {
    mistakes_free(&context->mistakes);
    probes_free(&context->probes);
    if (!explain_load_programs(context, error) ||
        !mistakes_load(context->suite->problem, jobs, &context->mistakes, error))
        return false;
    const struct solution reference = explain_reference(context);
    if (context->mistakes.count &&
        !probes_make(context->suite, &reference, &context->probes, error))
        return false;
    context->probes.known = known_answers_make(context->mistakes.count, &context->probes);
    return true;
}

bool explain_load_mistakes(struct explain_context *context, int jobs, struct error *error) {
    pthread_mutex_lock(&context->mistakes_lock);
    bool loaded = context->probes.known || load_mistakes(context, jobs, error);
    pthread_mutex_unlock(&context->mistakes_lock);
    return loaded;
}

bool explain_load_transposed(struct explain_context *context, struct error *error) {
    const struct solution reference = explain_reference(context);
    pthread_mutex_lock(&context->mistakes_lock);
    struct probes *transposed = &context->transposed;
    if (!transposed->known) {
        probes_free(transposed);
        if (probes_transpose(&context->probes, &reference, transposed, error))
            transposed->known = known_answers_make(context->mistakes.count, transposed);
    }
    bool loaded = transposed->known;
    pthread_mutex_unlock(&context->mistakes_lock);
    return loaded;
}

void explain_context_free(struct explain_context *context) {
    program_close(&context->reference);
    program_close(&context->path_hook);
    mistakes_free(&context->mistakes);
    probes_free(&context->probes);
    probes_free(&context->transposed);
}
