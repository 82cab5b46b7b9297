// The command line. One table holds every option, and each command says which ones it takes.
#pragma once

#include "evaluate/evaluate.h"

// Starts as {0}. The strings belong to argv.
struct options {
    struct strings operands;
    struct judge_options judging;
    const char *format, *compiler, *out, *roster, *column, *id_column, *shard, *language, *encoding,
        *kind, *input, *save_input, *audience, *data, *listen, *cert, *key, *url;
    struct strings headers, against;
    struct strings given; // each option, as --NAME or --NAME=VALUE
    int seconds;          // 0 if not given
    bool has_seed, weak_sandbox, save, add, overwrite, served, behind_proxy, help;
};
#define AUTO_OPTIONS AUTO(options_free)

// For a command's list of the options that it takes.
#define SANDBOX_OPTIONS "jobs", "encoding", "compiler", "weak-sandbox"
#define JUDGING_OPTIONS                                                                            \
    "seed", "all", "no-explain", "exam", "sanitize", "review", "form", "time-limit",               \
        "memory-limit", SANDBOX_OPTIONS

// `arguments` starts with the command's name. `accepted` names options without their dashes.
bool options_parse(int count, char **arguments, const char *const accepted[],
                   struct options *options, struct error *error);
// Adds those of `names` that were given, as arguments for another command.
void options_repeat(const struct options *options, const char *const names[],
                    struct strings *arguments);
void options_describe(const char *const accepted[], struct buffer *help);
void options_free(struct options *options);
