// judge export: a problem as an ICPC package.
#include "author/export/export.h"
#include "base/files.h"
#include "cli/command.h"

static enum status write_package(const struct options *options) {
    struct error error;
    AUTO_PROBLEM struct problem problem = {0};
    AUTO_SUITE struct suite suite = {0};
    AUTO_STRINGS struct strings notes = {0};
    if (!(options->out || fail(&error, ERROR_INPUT, "export needs --out DIR")) ||
        !start_judging(options, &error) ||
        !problem_load(options->operands.items[0], &problem, &error) ||
        !can_export(&problem, &error))
        return complain(&error);
    if (!suite_open(&problem, options->judging.seed, options->judging.jobs, &suite, &error) ||
        !make_empty_folder(options->out, &error) ||
        !export_package(&suite, options->out, &notes, &error))
        return complain(&error);
    json_auto_t *summary =
        json_pack("{so sI sI so so}", "problem", string_to_json(problem.id), "seed",
                  (json_int_t)options->judging.seed, "cases", (json_int_t)problem.case_count, "out",
                  string_to_json(options->out), "notes", strings_to_json(&notes));
    return print_report(summary, NULL, STATUS_OK);
}

const struct command export_command = {
    .name = "export",
    .usage = "PROBLEM --out DIR",
    .summary = "Write a problem as an ICPC package, for Kattis and DOMjudge",
    .options = WORDS("out", "seed", SANDBOX_OPTIONS),
    .min_operands = 1,
    .max_operands = 1,
    .examples = "  judge export 174 --out package\n",
    .run = write_package,
};
