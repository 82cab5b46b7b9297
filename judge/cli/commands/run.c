// judge run: one submission, one report.
#include <unistd.h>

#include "cli/command.h"
#include "report/cases.h"
#include "report/formats/formats.h"
#include "report/formats/text.h"
#include "report/report.h"

static json_t *judge_file(const struct options *options, struct problem *problem,
                          struct error *error) {
    const struct judge_options *judging = &options->judging;
    // The sandbox must start before anything is loaded, but the user's own slip is told first.
    struct error start_error;
    bool started = start_judging(options, &start_error);
    AUTO_SOURCE struct source source = {0};
    if (!read_operands(options, problem, &source, error))
        return NULL;
    if (!started)
        *error = start_error;
    AUTO_SUITE struct suite suite = {0};
    AUTO_EXPLAIN_CONTEXT struct explain_context explain_context = {.suite = &suite};
    json_t *report = started && suite_open(problem, judging->seed, judging->jobs, &suite, error)
                         ? report_on(&explain_context, &source, judging, error)
                         : NULL;
    if (report || error->kind != ERROR_HOST)
        return report;
    complain(error);
    return report_judge_error(problem, source.name, judging->seed, error->message);
}

static enum status status_of(enum verdict verdict) {
    if (verdict == VERDICT_JE)
        return STATUS_JUDGE_FAILED;
    return verdict == VERDICT_AC ? STATUS_OK : STATUS_REJECTED;
}

static enum status run(const struct options *options) {
    struct error error;
    const struct format *format = format_named(options->format ? options->format : "json");
    if (!format) {
        fail(&error, ERROR_INPUT, "--format takes json, text, junit, tap or gradescope, not \"%s\"",
             options->format);
        return complain(&error);
    }
    AUTO_PROBLEM struct problem problem = {0};
    json_auto_t *full_report = judge_file(options, &problem, &error);
    if (!full_report)
        return complain(&error);
    json_auto_t *report = report_for(full_report, format->audience);
    enum verdict verdict = verdict_in(report);
    AUTO_BUFFER struct buffer out = {0};
    format->render(report, wants_colour(stdout), &out);
    enum status status = print(&out, status_of(verdict));
    if (isatty(STDERR_FILENO) && format->render != render_text) {
        AUTO_BUFFER struct buffer summary = {0};
        render_headline(report, wants_colour(stderr), &summary);
        fputs(summary.data, stderr);
    }
    return status;
}

const struct command run_command = {
    .name = "run",
    .usage = "PROBLEM SUBMISSION...",
    .summary = "Judge one submission and print the report: json, text, junit, tap or gradescope",
    .options = WORDS("format", "header", JUDGING_OPTIONS),
    .min_operands = 2,
    .max_operands = SIZE_MAX,
    .examples = "  judge run problems/174 solution.c\n"
                "  judge run lab2/tests fizzbuzz.c --format text\n"
                "  judge run stack-lab stack.c util.c util.h\n"
                "  judge run 64 solution.cpp --format text --sanitize\n",
    .run = run,
};
