#include "explain/explain.h"

#include "problem/programs.h"
#include "value/codec.h"

static bool read_step(const char *line, const struct value *grid, struct path *path) {
    AUTO_STRINGS struct strings words = {0};
    strings_split(&words, line, " ");
    int64_t row, col;
    if (words.count != 3 || !parse_integer(words.items[0], &row) ||
        !parse_integer(words.items[1], &col) || row < 0 || row >= (int64_t)grid->count || col < 0 ||
        col >= (int64_t)grid->items[row].count)
        return false;
    *PUSH(path->steps, path->count) = (struct step){(int)row, (int)col, xstrdup(words.items[2])};
    return true;
}

bool path_find(const struct problem *problem, const struct program *hook, const struct input *input,
               struct path *path, struct error *error) {
    const struct signature *signature = &problem->signature;
    const struct value *grid = NULL;
    for (size_t i = signature->function.param_count; i-- > 0;)
        if (signature->function.params[i].type->depth == 2)
            grid = &input->values[i];
    AUTO_BUFFER struct buffer text = {0};
    input_to_text(signature, input, &text);
    const struct run_request request = {.input = blob_of_buffer(&text),
                                        .limits = generous_limits(problem)};
    AUTO_RUN struct run run = {0};
    AUTO_BUFFER struct buffer output = {0};
    if (!run_program(hook, &request, &run, error))
        return false;
    if (!blob_read(run.output, &output))
        return fail_errno(error, ERROR_HOST, "cannot read the path hook's output");
    AUTO_STRINGS struct strings lines = {0};
    strings_split(&lines, buffer_string(&output), "\n");
    bool sound = grid && outcome_is_success(&run.outcome) && lines.count > 1;
    for (size_t i = 1; sound && i < lines.count; i++)
        sound = read_step(lines.items[i], grid, path);
    if (!sound) {
        path_free(path);
        return fail(error, ERROR_INPUT, "%s did not print a caption and cells of a grid",
                    problem->path_hook);
    }
    path->caption = xstrdup(lines.items[0]);
    return true;
}

void path_free(struct path *path) {
    for (size_t i = 0; i < path->count; i++)
        free(path->steps[i].label);
    free(path->steps);
    free(path->caption);
    *path = (struct path){0};
}
