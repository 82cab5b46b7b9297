// judge merge: the shards of one class, joined.
#include "grading/results/results.h"

#include "cli/command.h"

static json_t *merge(const struct options *options, struct error *error) {
    if (!options->out) {
        fail(error, ERROR_INPUT, "--out is required; usage: judge merge %s", merge_command.usage);
        return NULL;
    }
    // Only sim_c runs, and on no student's own bytes, so a host without Landlock will do.
    if (!start_judging(&(struct options){.judging.jobs = 1, .weak_sandbox = true}, error))
        return NULL;
    return merge_shards(&options->operands, options->out, &options->against, options->overwrite,
                        error);
}

static enum status run(const struct options *options) {
    struct error error;
    bool as_text;
    json_auto_t *summary = wants_text(options, &as_text, &error) ? merge(options, &error) : NULL;
    return print_summary(summary, as_text, &error);
}

const struct command merge_command = {
    .name = "merge",
    .usage = "DIR... --out DIR",
    .summary = "Join the results of `judge grade --shard`",
    .options = WORDS("out", "overwrite", "against", "encoding", "format"),
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .examples = "  judge merge shards/* --out results\n",
    .run = run,
};
