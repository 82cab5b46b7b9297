// judge handout: a problem for students to keep.
#include "author/handout/handout.h"
#include "cli/command.h"

static enum status handout(const struct options *options) {
    struct error error;
    AUTO_PROBLEM struct problem problem = {0};
    AUTO_SUITE struct suite suite = {0};
    AUTO_STRINGS struct strings written = {0}, notes = {0};
    // No sample depends on the seed, so the command takes none.
    if (!(options->out || fail(&error, ERROR_INPUT, "handout needs --out DIR")) ||
        !start_judging(options, &error) ||
        !problem_load(options->operands.items[0], &problem, &error) ||
        !suite_open(&problem, DEFAULT_SEED, options->judging.jobs, &suite, &error) ||
        !handout_write(&suite, options->out, &written, &notes, &error))
        return complain(&error);
    json_auto_t *summary = json_pack("{so so so so}", "problem", string_to_json(problem.id), "out",
                                     string_to_json(options->out), "files",
                                     strings_to_json(&written), "notes", strings_to_json(&notes));
    return print_report(summary, NULL, STATUS_OK);
}

const struct command handout_command = {
    .name = "handout",
    .usage = "PROBLEM --out DIR",
    .summary = "Write a copy of a problem for students, with only its public cases",
    .options = WORDS("out", SANDBOX_OPTIONS),
    .min_operands = 1,
    .max_operands = 1,
    .examples = "  judge handout labs/stack --out stack-handout\n",
    .run = handout,
};
