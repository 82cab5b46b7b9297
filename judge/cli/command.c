#include "cli/command.h"

#include <unistd.h>

#include "base/utf8.h"
#include "grading/results/results.h"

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

enum status print_report(const json_t *report,
                         void (*render)(const json_t *, bool, struct buffer *),
                         enum status status) {
    AUTO_BUFFER struct buffer out = {0};
    if (render)
        render(report, wants_colour(stdout), &out);
    else
        buffer_add_indented_json(&out, report);
    return print(&out, status);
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

enum status print_summary(const json_t *summary, bool as_text, const struct error *error) {
    if (!summary)
        return complain(error);
    AUTO_BUFFER struct buffer json = {0}, text = {0};
    buffer_add_indented_json(&json, summary);
    summary_render(summary, &text);
    enum status status = print(as_text ? &text : &json, STATUS_OK);
    if (!as_text && isatty(STDERR_FILENO))
        fputs(text.data, stderr);
    if (status != STATUS_OK || !summary_has_judge_errors(summary))
        return status;
    struct error failure;
    fail(&failure, ERROR_HOST,
         "the judge failed on some submissions, which have no grade; `judge grade` tries them "
         "again on its next run");
    return complain(&failure);
}
