// judge gen: the cases as files.
#include "base/files.h"
#include "cli/command.h"
#include "problem/suite.h"

static enum status gen(const struct options *options) {
    struct error error;
    AUTO_PROBLEM struct problem problem = {0};
    AUTO_SUITE struct suite suite = {0};
    bool done = (options->out || fail(&error, ERROR_INPUT, "gen needs --out DIR")) &&
                start_judging(options, &error) &&
                problem_load(options->operands.items[0], &problem, &error) &&
                suite_open(&problem, options->judging.seed, options->judging.jobs, &suite, &error);
    for (size_t i = 0; done && i < problem.case_count; i++) {
        AUTO_FREE char *stem = path_join(options->out, problem.cases[i].name);
        done = write_case(&suite, i, stem, &error);
    }
    if (!done)
        return complain(&error);
    json_auto_t *summary = json_pack(
        "{so sI sI so}", "problem", string_to_json(problem.id), "seed", (json_int_t)suite.seed,
        "cases", (json_int_t)problem.case_count, "out", string_to_json(options->out));
    AUTO_BUFFER struct buffer out = {0};
    buffer_add_json(&out, summary);
    buffer_add(&out, "\n");
    return print(&out, STATUS_OK);
}

const struct command gen_command = {
    .name = "gen",
    .usage = "PROBLEM --out DIR",
    .summary = "Write each case as DIR/GROUP/NAME.in and NAME.ans",
    .options = WORDS("out", "seed", SANDBOX_OPTIONS),
    .min_operands = 1,
    .max_operands = 1,
    .examples = "  judge gen problems/64 --out cases --seed 7\n",
    .run = gen,
};
