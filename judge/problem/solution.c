#include "problem/solution.h"

#include "base/files.h"
#include "lang/native/steps.h"
#include "value/codec.h"

static int64_t as_result(const struct solution *solution, int64_t returned) {
    return solution->problem->signature.result->item == ITEM_TRUTH ? returned != 0 : returned;
}

static bool run_on(const struct solution *solution, const struct input inputs[], size_t count,
                   const struct stop *stop, struct run *run, struct error *error) {
    const struct signature *signature = &solution->problem->signature;
    AUTO_BUFFER struct buffer bytes = {0};
    for (size_t i = 0; i < count; i++)
        if (solution->executable->form == FORM_FUNCTION)
            input_to_wire(signature, &inputs[i], solution->varied_constant, &bytes);
        else
            input_to_text(signature, &inputs[i], &bytes);
    const struct run_options options = {.limits = solution->limits, .stop = stop};
    return program_run(solution->executable, &bytes, &options, run, error);
}

bool solution_run(const struct solution *solution, const struct input *input,
                  const struct stop *stop, struct response *response, struct error *error) {
    *response = (struct response){0};
    const struct run *run = &response->run;
    if (!run_on(solution, input, 1, stop, &response->run, error))
        return false;
    if (!outcome_is_success(&run->outcome))
        return true;
    if (solution->executable->form == FORM_PROGRAM) {
        response->answered =
            answer_from_text(solution->problem->signature.result, &run->tokens, &response->answer);
    } else if (run->answer_count) {
        response->answered = true;
        response->answer = as_result(solution, run->answers[0]);
    }
    return true;
}

bool solution_run_many(const struct solution *solution, const struct input inputs[], size_t count,
                       const struct stop *stop, int64_t answers[], size_t *answered,
                       struct error *error) {
    *answered = 0;
    if (solution->executable->form == FORM_FUNCTION) {
        AUTO_RUN struct run run = {0};
        if (!run_on(solution, inputs, count, stop, &run, error))
            return false;
        for (; *answered < MIN(count, run.answer_count); ++*answered)
            answers[*answered] = as_result(solution, run.answers[*answered]);
        return true;
    }
    for (; *answered < count && !should_stop(stop); ++*answered) {
        AUTO_RESPONSE struct response response = {0};
        if (!solution_run(solution, &inputs[*answered], stop, &response, error))
            return false;
        if (!response.answered)
            break;
        answers[*answered] = response.answer;
    }
    return true;
}

void response_free(struct response *response) {
    run_free(&response->run);
}

struct build_request {
    const char *path;
    const struct source *source;
    struct compile_options options;
};

// The file is named for the form that the program turned out to have.
static bool fill_program(const char *folder, void *context, struct error *error) {
    const struct build_request *order = context;
    AUTO_COMPILATION struct compilation compilation = {0};
    if (!compile(order->source, &order->options, &compilation, error))
        return false;
    if (!compilation.built || compilation.executable.file < 0)
        return fail(error, ERROR_INPUT, "%s does not compile: %s", order->path,
                    compilation.built ? "its static data is too large" : compilation.message);
    AUTO_FREE char *path = path_join(folder, form_name(compilation.executable.form));
    return save_program(compilation.executable.file, path, error);
}

bool problem_program(const struct problem *problem, const char *path, enum form form,
                     const char *varied_constant, struct program *executable, struct error *error) {
    AUTO_SOURCE struct source source = {0};
    const struct toolchain *toolchain =
        source_read(path, &source, error) ? toolchain_get(source.language, false, error) : NULL;
    if (!toolchain)
        return false;
    struct build_request order = {
        path, &source, {&problem->interface, form, .varied_constant = varied_constant}};
    struct digest digest = digest_begin();
    digest_string(&digest, toolchain->identity.hex);
    digest_string(&digest, problem->interface.macros);
    digest_string(&digest, varied_constant ? varied_constant : "");
    digest_integer(&digest, form);
    digest_bytes(&digest, source.text.data, source.text.length);
    const struct cache_recipe recipe = {"program", digest_end(&digest), fill_program,
                                        .context = &order};
    AUTO_CACHE_ENTRY struct cache_entry entry = {0};
    if (!cache_open(&recipe, &entry, error))
        return false;
    AUTO_STRINGS struct strings names = {0};
    list_folder(entry.path, &names);
    form = strings_contain(&names, form_name(FORM_FUNCTION)) ? FORM_FUNCTION : FORM_PROGRAM;
    AUTO_FREE char *stored = path_join(entry.path, form_name(form));
    *executable = (struct program){toolchain, load_program(stored, error), form, 0};
    return executable->file >= 0;
}

struct limits generous_limits(const struct problem *problem) {
    struct limits limits = problem_limits(problem, MAX(5 * problem->limits.cpu_ms, 5000),
                                          MAX(problem->limits.memory_bytes / MIB, 512));
    limits.output_bytes = MAX(limits.output_bytes, 64 * MIB);
    return limits;
}

struct solution sanitized_solution(const struct solution *plain, const struct program *sanitized) {
    struct solution solution = *plain;
    solution.executable = sanitized;
    solution.limits.cpu_ms = 10 * plain->limits.cpu_ms + 1000;
    solution.limits.wall_ms = solution.limits.cpu_ms + plain->limits.wall_ms;
    solution.limits.stack_bytes = MIN(4 * plain->limits.stack_bytes, 768 * MIB);
    solution.limits.memory_bytes = 2 * plain->limits.memory_bytes + 512 * MIB;
    return solution;
}
