// The problem and the submission that `run` and `stress` are given.
#include "base/files.h"
#include "cli/command.h"
#include "grading/download/download.h"

static bool check_order(const char *problem, const char *submission, struct error *error) {
    AUTO_FREE char *first = problem_find(problem);
    if (first || is_folder(problem))
        return true;
    AUTO_FREE char *second = problem_find(submission);
    if (!second && !(language_of(problem) && is_folder(submission)))
        return true;
    return fail(error, ERROR_INPUT,
                "the arguments are swapped: the problem (%s) comes first, then the submission (%s)",
                submission, problem);
}

static bool add_headers(const struct strings *paths, struct source *source, struct error *error) {
    for (size_t i = 0; i < paths->count; i++) {
        AUTO_BUFFER struct buffer bytes = {0};
        if (!read_file(paths->items[i], SOURCE_LIMIT, &bytes, error))
            return false;
        if (!source_add_file(source, path_name(paths->items[i]), bytes.data, bytes.length))
            return fail(error, ERROR_INPUT, "--header %s: that name is taken or reserved",
                        paths->items[i]);
    }
    return true;
}

bool read_operands(const struct options *options, struct problem *problem, struct source *source,
                   struct error *error) {
    char **operands = options->operands.items;
    const struct strings paths = {.items = operands + 1, .count = options->operands.count - 1};
    if (!check_order(operands[0], operands[1], error) || !problem_load(operands[0], problem, error))
        return false;
    return submission_read(&paths, problem->languages, source, error) &&
           add_headers(&options->headers, source, error);
}
