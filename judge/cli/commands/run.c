// judge run: one submission, one report. The children of `judge serve` start here too.
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "cli/command.h"
#include "grading/matching/matching.h"
#include "report/formats/formats.h"
#include "report/report.h"
#include "serve/child.h"

static bool is_for_gradescope(const struct options *options) {
    return options->format && equal(options->format, "gradescope");
}

// Gradescope's scores are grades, which a table of the public seed's answers must not earn.
static void warn_of_public_seed(const struct options *options, const struct problem *problem) {
    if (options->judging.seed == DEFAULT_SEED && problem_is_declared(problem) &&
        is_for_gradescope(options))
        fputs("judge: warning: whoever has the problem can make the cases of the default seed, and "
              "hand in a table of their answers; give a --seed, as scripts/gradescope-zip does\n",
              stderr);
}

// The sandbox must start before anything is loaded, but the user's own slip is told first.
static json_t *judge_submission(const struct options *options, struct problem *problem,
                                struct source *source, struct error *error) {
    const struct judge_options *judging = &options->judging;
    struct error start_error;
    bool started = start_judging(options, &start_error);
    AUTO_SUBMISSION struct submission submission = {0};
    if (!read_submission(options, problem, &submission, error) ||
        !submission_decode(&submission, problem->languages, source, error))
        return NULL;
    if (!started)
        *error = start_error;
    warn_of_public_seed(options, problem);
    AUTO_SUITE struct suite suite = {0};
    AUTO_EXPLAIN_CONTEXT struct explain_context explain_context = {.suite = &suite};
    json_t *report = NULL;
    if (started && suite_open(problem, judging->seed, judging->jobs, &suite, error))
        report = report_on_submission(&explain_context, judging, &submission, source, error);
    // A student there can mend an unreadable file at once, and need not wait for a teacher.
    if (json_object_get(report, "held") && is_for_gradescope(options) &&
        !submission_require_whole(&submission, error)) {
        json_decref(report);
        return NULL;
    }
    if (report || error->kind != ERROR_HOST)
        return report;
    complain(error);
    report = report_judge_error(problem, source->name, judging->seed, error->message);
    put(report, "judge_message", string_to_json(*error->for_staff ? error->for_staff : NULL));
    return report;
}

static enum status run_own_input(const struct options *options) {
    struct error error;
    AUTO_PROBLEM struct problem problem = {0};
    AUTO_SOURCE struct source source = {0};
    bool as_text;
    if (!wants_text(options, &as_text, &error) || !start_judging(options, &error) ||
        !read_operands(options, &problem, &source, &error))
        return complain(&error);
    json_auto_t *report =
        report_on_own_input(&problem, &source, options->input, &options->judging, &error);
    if (!report)
        return complain(&error);
    AUTO_BUFFER struct buffer out = {0};
    if (as_text)
        render_own_input(report, wants_colour(stdout), &out);
    else
        buffer_add_indented_json(&out, report);
    bool failed =
        json_is_string(json_object_get(report, "verdict")) && verdict_in(report) != VERDICT_AC;
    return print(&out, failed ? STATUS_REJECTED : STATUS_OK);
}

// An explanation is of the first case that failed. Nothing is put beside a pipe or a device.
static bool save_rest_of_case(const struct problem *problem, const json_t *report, const char *path,
                              struct error *error) {
    struct stat status;
    if (problem_is_declared(problem) || (lstat(path, &status) == 0 && !S_ISREG(status.st_mode)))
        return true;
    size_t failed = first_failed_case(report);
    return failed == json_array_size(json_object_get(report, "cases")) ||
           write_beside_input(&problem->cases[failed], path, error);
}

static bool save_input(const struct problem *problem, const json_t *report,
                       const struct options *options, struct error *error) {
    const char *path = options->save_input;
    const json_t *explanation = json_object_get(report, "explanation");
    const json_t *values = json_object_get(explanation, "input");
    const char *whole = member_string(explanation, "whole_input"),
               *shown = member_string(explanation, "input_text");
    AUTO_BUFFER struct buffer text = {0};
    if (*whole) {
        buffer_add(&text, whole);
    } else if (values) {
        buffer_add_json(&text, values);
        buffer_add(&text, "\n");
    } else if (json_object_get(explanation, "input_text") && !may_be_altered(shown)) {
        buffer_add(&text, shown);
    } else {
        return fail(error, ERROR_INPUT,
                    "%s was not written, since the report holds no whole failing input%s", path,
                    options->judging.no_explain ? "; leave out --no-explain" : "");
    }
    return save_rest_of_case(problem, report, path, error) &&
           write_file(path, text.data, text.length, error);
}

// An accepted submission may have broken a rule, or have earned only a part of a package's points.
static enum status status_of(const json_t *report) {
    enum verdict verdict = verdict_in(report);
    if (verdict == VERDICT_JE)
        return STATUS_JUDGE_FAILED;
    bool is_short = !report_has_grade(report) ||
                    member_number(report, "score") < member_number(report, "max_score");
    return verdict == VERDICT_AC && !is_short && !json_object_get(report, "deductions")
               ? STATUS_OK
               : STATUS_REJECTED;
}

static bool choose_reader(const struct options *options, const struct format **format,
                          enum audience *audience, struct error *error) {
    *format = format_named(options->format ? options->format : "json");
    if (!*format)
        return fail(error, ERROR_INPUT,
                    "--format takes json, text, junit, tap, gradescope or html, not \"%s\"",
                    options->format);
    const char *name = options->audience;
    if (name && !is_one_of(name, WORDS("teacher", "student")))
        return fail(error, ERROR_INPUT, "--audience takes teacher or student, not \"%s\"", name);
    if (name && equal(name, "teacher") && (*format)->is_for_students)
        return fail(error, ERROR_INPUT,
                    "--format %s is for students, and has no --audience teacher", (*format)->name);
    *audience = (*format)->is_for_students || (name && equal(name, "student")) ? AUDIENCE_STUDENT
                                                                               : AUDIENCE_TEACHER;
    return true;
}

static json_t *start_as_child(const struct options *options, struct error *error) {
    json_auto_t *terms = isatty(STDIN_FILENO) ? NULL : json_loadf(stdin, 0, NULL);
    if (!json_is_object(terms)) {
        fail(error, ERROR_INPUT, "this is only for `judge serve` to call");
        return NULL;
    }
    return start_judging(options, error) ? json_incref(terms) : NULL;
}

static enum status run_served(const struct options *options) {
    struct error error;
    char **operands = options->operands.items;
    const struct strings paths = {.items = operands + 1, .count = options->operands.count - 1};
    json_auto_t *terms = start_as_child(options, &error);
    json_auto_t *ruling =
        terms ? rule_on_attempt(operands[0], &paths, &options->judging, terms, &error) : NULL;
    return ruling ? print_report(ruling, NULL, STATUS_OK) : complain(&error);
}

static enum status describe(const struct options *options) {
    struct error error;
    json_auto_t *terms = start_as_child(options, &error);
    json_auto_t *course =
        terms ? describe_course(&options->operands, &options->judging, terms, &error) : NULL;
    return course ? print_report(course, NULL, STATUS_OK) : complain(&error);
}

static enum status run(const struct options *options) {
    if (options->served)
        return run_served(options);
    struct error error;
    const struct format *format;
    enum audience audience = AUDIENCE_STUDENT;
    if (!choose_reader(options, &format, &audience, &error))
        return complain(&error);
    if (options->input)
        return run_own_input(options);
    AUTO_PROBLEM struct problem problem = {0};
    AUTO_SOURCE struct source source = {0};
    json_auto_t *full_report = judge_submission(options, &problem, &source, &error);
    if (!full_report)
        return complain(&error);
    json_auto_t *report = report_for(full_report, audience, options->judging.exam);
    const struct printout printout = {
        .report = report, .colour = wants_colour(stdout), .problem = &problem, .source = &source};
    AUTO_BUFFER struct buffer out = {0};
    format->render(&printout, &out);
    enum status status = print(&out, status_of(report));
    if (options->save_input && !save_input(&problem, report, options, &error))
        complain(&error);
    if (isatty(STDERR_FILENO) && !equal(format->name, "text")) {
        AUTO_BUFFER struct buffer summary = {0};
        render_headline(report, wants_colour(stderr), &summary);
        fputs(summary.data, stderr);
    }
    return status;
}

const struct command run_command = {
    .name = "run",
    .usage = "PROBLEM SUBMISSION...",
    .summary = "Judge one submission and print the report",
    .options =
        WORDS("format", "audience", "header", "input", "save-input", "served", JUDGING_OPTIONS),
    .min_operands = 2,
    .max_operands = SIZE_MAX,
    .examples = "  judge run problems/174 solution.c\n"
                "  judge run lab2/tests fizzbuzz.c --format text\n"
                "  judge run stack-lab stack.c util.c util.h\n"
                "  judge run 64 solution.cpp --format text --sanitize\n",
    .run = run,
};

const struct command describe_command = {
    .name = "describe",
    .usage = "PROBLEM...",
    .options = WORDS(JUDGING_OPTIONS),
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .run = describe,
};
