#include "explain/tutor.h"

static bool load_programs(struct tutor *tutor, struct error *error) {
    const struct problem *problem = tutor->suite->problem;
    executable_close(&tutor->reference);
    executable_close(&tutor->path_hook);
    return problem_program(problem, problem->reference, FORM_ANY, NULL, &tutor->reference, error) &&
           (!problem->path_hook || problem_program(problem, problem->path_hook, FORM_PROGRAM, NULL,
                                                   &tutor->path_hook, error));
}

bool tutor_load_programs(struct tutor *tutor, struct error *error) {
    pthread_mutex_lock(&tutor->programs_lock);
    bool loaded = tutor->has_programs = tutor->has_programs || load_programs(tutor, error);
    pthread_mutex_unlock(&tutor->programs_lock);
    return loaded;
}

struct solver tutor_reference(const struct tutor *tutor) {
    const struct problem *problem = tutor->suite->problem;
    return (struct solver){problem, &tutor->reference, generous_limits(problem), 0};
}

static bool load_mistakes(struct tutor *tutor, int jobs, const struct stop *stop,
                          struct error *error) {
    mistakes_free(&tutor->mistakes);
    quiz_free(&tutor->quiz);
    const struct solver reference = tutor_reference(tutor);
    return tutor_load_programs(tutor, error) &&
           mistakes_load(tutor->suite->problem, jobs, stop, &tutor->mistakes, error) &&
           (!tutor->mistakes.count || quiz_make(tutor->suite, &reference, &tutor->quiz, error));
}

bool tutor_load_mistakes(struct tutor *tutor, int jobs, const struct stop *stop,
                         struct error *error) {
    pthread_mutex_lock(&tutor->mistakes_lock);
    bool loaded = tutor->has_mistakes =
        tutor->has_mistakes || load_mistakes(tutor, jobs, stop, error);
    pthread_mutex_unlock(&tutor->mistakes_lock);
    return loaded;
}

void tutor_free(struct tutor *tutor) {
    executable_close(&tutor->reference);
    executable_close(&tutor->path_hook);
    mistakes_free(&tutor->mistakes);
    quiz_free(&tutor->quiz);
}
