#include "cli/command.h"

#include <unistd.h>

#include "base/files.h"
#include "base/utf8.h"

enum status complain(const struct error *error) {
    AUTO_FREE char *line = utf8_printable(error->message, false);
    fprintf(stderr, "judge: %s\n", line);
    return error->kind == ERROR_INPUT ? STATUS_BAD_INPUT : STATUS_JUDGE_FAILED;
}

enum status print(const struct buffer *text, enum status status) {
    if (fwrite(buffer_string(text), 1, text->length, stdout) == text->length && fflush(stdout) == 0)
        return status;
    struct error error;
    fail_errno(&error, ERROR_HOST, "cannot write to standard output");
    return complain(&error);
}

bool wants_text(const struct options *options, bool *text, struct error *error) {
    *text = options->format && equal(options->format, "text");
    return *text || !options->format || equal(options->format, "json") ||
           fail(error, ERROR_INPUT, "--format takes json or text here, not \"%s\"",
                options->format);
}

bool wants_colour(FILE *stream) {
    const char *no_colour = getenv("NO_COLOR"), *terminal = getenv("TERM");
    return isatty(fileno(stream)) && !(no_colour && *no_colour) &&
           !(terminal && equal(terminal, "dumb"));
}

bool read_submission(const struct options *options, struct source *source, struct error *error) {
    const char *problem = options->operands.items[0], *path = options->operands.items[1];
    AUTO_FREE char *first = problem_find(problem);
    AUTO_FREE char *second = first ? NULL : problem_find(path);
    if (second || (!first && !is_folder(problem) && language_of(problem) && is_folder(path)))
        return fail(
            error, ERROR_INPUT,
            "the arguments are swapped: the problem (%s) comes first, then the submission (%s)",
            path, problem);
    if (!source_read(path, source, error))
        return false;
    for (size_t i = 0; i < options->headers.count; i++) {
        const char *header = options->headers.items[i];
        AUTO_BUFFER struct buffer bytes = {0};
        if (!read_file(header, SOURCE_LIMIT, &bytes, error))
            return false;
        if (!source_add_header(source, path_name(header), bytes.data, bytes.length))
            return fail(error, ERROR_INPUT, "--header %s: that name is taken or reserved", header);
    }
    return true;
}
