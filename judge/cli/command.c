#include "cli/command.h"

#include <unistd.h>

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
