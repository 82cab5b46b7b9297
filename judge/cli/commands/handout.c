// judge handout: a problem for students to keep.
#include "author/handout/handout.h"
#include "cli/command.h"

static json_t *write_handout(const struct options *options, struct error *error) {
    AUTO_PROBLEM struct problem problem = {0};
    AUTO_SUITE struct suite suite = {0};
    AUTO_STRINGS struct strings written = {0}, notes = {0};
    if (!options->out) {
        fail(error, ERROR_INPUT, "handout needs --out DIR");
        return NULL;
    }
    // No sample depends on the seed, so the command takes none.
    if (!start_judging(options, error) ||
        !problem_load(options->operands.items[0], &problem, error) ||
        !suite_open(&problem, DEFAULT_SEED, options->judging.jobs, &suite, error) ||
        !handout_write(&suite, options->out, &written, &notes, error))
        return NULL;
    return json_pack("{so so so so}", "problem", string_to_json(problem.id), "out",
                     string_to_json(options->out), "files", strings_to_json(&written), "notes",
                     strings_to_json(&notes));
}

static enum status handout(const struct options *options) {
    struct error error;
    json_auto_t *summary = write_handout(options, &error);
    if (!summary)
        return complain(&error);
    AUTO_BUFFER struct buffer out = {0};
    buffer_add_indented_json(&out, summary);
    return print(&out, STATUS_OK);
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
