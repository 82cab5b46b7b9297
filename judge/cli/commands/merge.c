// judge merge: the shards of one class, joined.
#include "grading/results/merge.h"

#include "cli/progress.h"

static enum status run(const struct options *options) {
    struct error error;
    bool as_text;
    bool ready =
        wants_text(options, &as_text, &error) &&
        (options->out || fail(&error, ERROR_INPUT, "--out is required; usage: judge merge %s",
                              merge_command.usage));
    json_auto_t *summary = ready ? merge_shards(&options->operands, options->out, &error) : NULL;
    return conclude(summary, as_text, &error);
}

const struct command merge_command = {
    .name = "merge",
    .usage = "DIR... --out DIR",
    .summary = "Join the results of `judge grade --shard`",
    .options = WORDS("out", "format"),
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .examples = "  judge merge shards/* --out results\n",
    .run = run,
};
