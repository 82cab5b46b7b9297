#include "problem/problem.h"

#include "problem/icpc/package.h"

bool problem_is_declared(const struct problem *problem) {
    return input_width(&problem->signature) > 0;
}

bool problem_require_declared(const struct problem *problem, const char *what,
                              struct error *error) {
    if (problem_is_declared(problem))
        return true;
    return fail(error, ERROR_INPUT,
                "%s needs a problem that declares its \"params\"; problem %s has only test files",
                what, problem->id);
}

double problem_max_score(const struct problem *problem) {
    if (problem->package)
        return score_round(problem->package->max_score);
    double total = 0;
    for (size_t i = 0; i < problem->group_count; i++)
        total += problem->groups[i].points;
    return score_round(total);
}

bool problem_takes(const struct problem *problem, const struct language *language) {
    return problem->languages[language->id];
}

struct limits problem_limits(const struct problem *problem, int time_ms, int memory_mib) {
    struct limits limits = problem->limits;
    if (time_ms) {
        limits.cpu_ms = time_ms;
        limits.wall_ms = 2 * time_ms + 500;
    }
    if (memory_mib)
        limits.memory_bytes = memory_mib * MIB;
    return limits;
}

struct limits submission_limits(const struct problem *problem, const struct language *language,
                                int time_ms, int memory_mib) {
    double factor = MAX(problem->time_factors[language->id], 1);
    return problem_limits(problem, (int)(factor * (time_ms ? time_ms : problem->limits.cpu_ms)),
                          memory_mib);
}

struct compile_options problem_compile_options(const struct problem *problem, enum form form) {
    const bool has_function = problem->interface.function != NULL;
    return (struct compile_options){.recipe = &problem->build,
                                    .takes = problem->languages,
                                    .interface = has_function ? &problem->interface : NULL,
                                    .form = has_function ? form : FORM_PROGRAM};
}
