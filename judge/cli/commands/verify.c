// judge verify: proves a problem and its cases sound.
#include "author/verify/verify.h"
#include "cli/command.h"

static enum status verify(const struct options *options) {
    struct error error;
    AUTO_PROBLEM struct problem problem = {0};
    bool as_text;
    if (!wants_text(options, &as_text, &error) || !start_judging(options, &error) ||
        !problem_load(options->operands.items[0], &problem, &error))
        return complain(&error);
    const struct judge_options *judging = &options->judging;
    problem.limits = problem_limits(&problem, judging->time_limit_ms, 0);
    json_auto_t *report = verify_problem(&problem, judging, status_line_show, &error);
    status_line_clear();
    if (!report)
        return complain(&error);
    bool passed = json_is_true(json_object_get(report, "passed"));
    return print_report(report, as_text ? render_verification : NULL,
                        passed ? STATUS_OK : STATUS_REJECTED);
}

const struct command verify_command = {
    .name = "verify",
    .usage = "PROBLEM",
    .summary = "Check a problem, its solutions and the strength of its cases",
    .options = WORDS("format", "seed", "time-limit", SANDBOX_OPTIONS),
    .min_operands = 1,
    .max_operands = 1,
    .examples = "  judge verify problems/174 --format text\n"
                "  judge verify contest/maze.zip --format text\n",
    .run = verify,
};
