// judge serve: students hand in from a browser.
#include "serve/serve.h"

#include "base/utf8.h"
#include "cli/command.h"
#include "grading/roster/roster.h"

// Those for each `judge run`. The seed is the server's to choose.
#define PASSED_OPTIONS                                                                             \
    "all", "no-explain", "exam", "sanitize", "review", "form", "time-limit", "memory-limit",       \
        "encoding", "compiler", "weak-sandbox"

// The server goes on if nobody reads its output.
static void announce(const char *lines) {
    AUTO_FREE char *printable = utf8_printable(lines, true);
    puts(printable);
    fflush(stdout);
}

static void warn(const struct error *trouble) {
    complain(trouble);
}

static enum status run(const struct options *options) {
    AUTO_STRINGS struct strings judging = {0};
    options_repeat(options, WORDS(PASSED_OPTIONS), &judging);
    struct serve_options serving = {.problems = &options->operands,
                                    .judging = &judging,
                                    .roster = options->roster,
                                    .column = options->column,
                                    .data = options->data,
                                    .listen = options->listen,
                                    .cert = options->cert,
                                    .key = options->key,
                                    .url = options->url,
                                    .behind_proxy = options->behind_proxy,
                                    .jobs = options->judging.jobs};
    struct error error;
    if (options->id_column && !options->roster) {
        fail(&error, ERROR_INPUT, "--id-column needs --roster");
        return complain(&error);
    }
    roster_choose_id_column(options->id_column);
    // The server itself runs nothing but a workbook's converter, and on the teacher's own file.
    if (options->roster && is_workbook(options->roster) && !sandbox_start(1, true, &error))
        return complain(&error);
    return serve(&serving, announce, warn, &error) ? STATUS_OK : complain(&error);
}

const struct command serve_command = {
    .name = "serve",
    .usage = "PROBLEM...",
    .summary = "Let students try and hand in problems, or an assignment file, from a browser",
    .options = WORDS("roster", "id-column", "column", "data", "listen", "cert", "key",
                     "behind-proxy", "url", "jobs", PASSED_OPTIONS),
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .examples = "  judge serve 64 174\n"
                "  judge serve lab3.json --roster gradebook.csv --data lab3.data \\\n"
                "      --listen 0.0.0.0:8443 --cert cert.pem --key key.pem\n"
                "  judge serve lab3.json --roster gradebook.csv --data lab3.data \\\n"
                "      --behind-proxy --url https://judge.example.edu\n",
    .run = run,
};
