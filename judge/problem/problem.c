#include "problem/problem.h"

#include "base/files.h"

void case_add_part(struct case_plan *plan, enum channel channel, const char *name,
                   const char *path) {
    *PUSH(plan->parts, plan->part_count) = (struct case_part){.channel = channel,
                                                              .name = name ? xstrdup(name) : NULL,
                                                              .path = path ? xstrdup(path) : NULL};
}

struct case_plan *problem_add_case(struct problem *problem, char *name, const char *input,
                                   const char *answer) {
    struct case_plan *plan = PUSH(problem->cases, problem->case_count);
    plan->name = name;
    plan->group = problem->group_count - 1;
    problem->groups[plan->group].case_count++;
    case_add_part(plan, CHANNEL_INPUT, NULL, input);
    case_add_part(plan, CHANNEL_OUTPUT, NULL, answer);
    return plan;
}

void case_add_files(struct case_plan *plan, enum channel channel, const char *folder,
                    const struct strings *names) {
    for (size_t i = 0; i < names->count; i++) {
        const char *name = names->items[i];
        AUTO_FREE char *path = ends_with(name, "/") ? NULL : path_join(folder, name);
        case_add_part(plan, channel, name, path);
    }
}

size_t case_find_part(const struct case_plan *plan, enum channel channel) {
    size_t index = 0;
    while (index < plan->part_count && plan->parts[index].channel != channel)
        index++;
    return index;
}

void case_plan_free(struct case_plan *plan) {
    for (size_t i = 0; i < plan->part_count; i++) {
        free(plan->parts[i].name);
        free(plan->parts[i].path);
    }
    free(plan->parts);
    free(plan->name);
    free(plan->title);
    script_free(&plan->script);
    strings_free(&plan->arguments);
    strings_free(&plan->environment);
    if (plan->trimmed_arguments)
        strings_free(plan->trimmed_arguments);
    free(plan->trimmed_arguments);
}

bool problem_is_declared(const struct problem *problem) {
    return problem->kind->draws_inputs;
}

bool problem_require_declared(const struct problem *problem, const char *what,
                              struct error *error) {
    if (problem_is_declared(problem))
        return true;
    return fail(error, ERROR_INPUT,
                "%s needs a problem that declares its \"params\"; problem %s has only test files",
                what, problem->id);
}

bool problem_makes_cases(const struct problem *problem) {
    return problem->kind->draws_inputs && problem->reference;
}

bool problem_check_form(const struct problem *problem, enum form form, struct error *error) {
    return form != FORM_FUNCTION || problem_require_declared(problem, "--form function", error);
}

double problem_max_score(const struct problem *problem) {
    return score_round(problem->max_score);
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
