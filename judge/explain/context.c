#include "explain/context.h"

static bool load_programs(struct explain_context *explain_context, struct error *error) {
    const struct problem *problem = explain_context->suite->problem;
    program_close(&explain_context->reference);
    program_close(&explain_context->path_hook);
    return problem_program(problem, problem->reference, FORM_ANY, NULL, &explain_context->reference,
                           error) &&
           (!problem->path_hook || problem_program(problem, problem->path_hook, FORM_PROGRAM, NULL,
                                                   &explain_context->path_hook, error));
}

bool explain_load_programs(struct explain_context *explain_context, struct error *error) {
    pthread_mutex_lock(&explain_context->programs_lock);
    bool loaded = explain_context->has_programs =
        explain_context->has_programs || load_programs(explain_context, error);
    pthread_mutex_unlock(&explain_context->programs_lock);
    return loaded;
}

struct solution explain_reference(const struct explain_context *explain_context) {
    const struct problem *problem = explain_context->suite->problem;
    return (struct solution){problem, &explain_context->reference, generous_limits(problem), 0};
}

static bool load_mistakes(struct explain_context *explain_context, int jobs,
                          const struct stop *stop, struct error *error) {
    mistakes_free(&explain_context->mistakes);
    probes_free(&explain_context->probes);
    const struct solution reference = explain_reference(explain_context);
    return explain_load_programs(explain_context, error) &&
           mistakes_load(explain_context->suite->problem, jobs, stop, &explain_context->mistakes,
                         error) &&
           (!explain_context->mistakes.count ||
            probes_make(explain_context->suite, &reference, &explain_context->probes, error));
}

bool explain_load_mistakes(struct explain_context *explain_context, int jobs,
                           const struct stop *stop, struct error *error) {
    pthread_mutex_lock(&explain_context->mistakes_lock);
    bool loaded = explain_context->has_mistakes =
        explain_context->has_mistakes || load_mistakes(explain_context, jobs, stop, error);
    pthread_mutex_unlock(&explain_context->mistakes_lock);
    return loaded;
}

void explain_context_free(struct explain_context *explain_context) {
    program_close(&explain_context->reference);
    program_close(&explain_context->path_hook);
    mistakes_free(&explain_context->mistakes);
    probes_free(&explain_context->probes);
}
