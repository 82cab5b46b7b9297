// judge stress: searches for a failing input beyond the suite.
#include "author/stress/stress.h"
#include "cli/command.h"

enum {
    DEFAULT_SECONDS = 10
};

static bool require_reference(const struct problem *problem, struct error *error) {
    if (!problem_require_declared(problem, "judge stress", error))
        return false;
    return problem->reference ||
           fail(error, ERROR_INPUT,
                "judge stress needs a reference solution, which a handout does not have");
}

static enum status stress(const struct options *options) {
    const struct judge_options *judging = &options->judging;
    struct error error;
    AUTO_SOURCE struct source source = {0};
    AUTO_PROBLEM struct problem problem = {0};
    AUTO_SUITE struct suite suite = {0};
    bool as_text;
    if (!wants_text(options, &as_text, &error) || !start_judging(options, &error) ||
        !read_operands(options, &problem, &source, &error) ||
        !require_reference(&problem, &error) ||
        !suite_open(&problem, judging->seed, judging->jobs, &suite, &error))
        return complain(&error);
    const struct stress_request request = {.judging = judging,
                                           .seconds = options->seconds ? options->seconds
                                                                       : DEFAULT_SECONDS,
                                           .save = options->save,
                                           .progress = status_line_show};
    json_auto_t *report = stress_submission(&suite, &source, &request, &error);
    status_line_clear();
    if (!report)
        return complain(&error);
    bool found = json_is_true(json_object_get(report, "found"));
    enum status status =
        print_report(report, as_text ? render_stress : NULL, found ? STATUS_REJECTED : STATUS_OK);
    if (!json_object_get(report, "not_saved"))
        return status;
    fail(&error, ERROR_INPUT, "the input was not saved: %s", member_string(report, "not_saved"));
    return complain(&error);
}

const struct command stress_command = {
    .name = "stress",
    .usage = "PROBLEM SUBMISSION",
    .summary = "Search for a failing input beyond the problem's cases, for 10 seconds by default",
    .options = WORDS("format", "seconds", "save", "header", "seed", "form", "time-limit",
                     "memory-limit", SANDBOX_OPTIONS),
    .min_operands = 2,
    .max_operands = SIZE_MAX,
    .examples = "  judge stress 174 suspect.c --format text\n"
                "  judge stress problems/174 suspect.c --seconds 60 --save\n",
    .run = stress,
};
