// The command line. One table holds every option, and each command says which ones it takes.
#pragma once

#include "evaluate/evaluate.h"

// Starts as {0}. The strings belong to argv.
struct options {
    struct strings operands;
    struct judging judging;
    const char *format, *compiler, *out, *roster, *column, *shard, *language;
    struct strings headers;
    int seconds; // 0 if not given
    bool weak_sandbox, save, help;
};
#define AUTO_OPTIONS AUTO(options_free)

// For a command's list of the options that it takes.
#define SANDBOX_OPTIONS "jobs compiler weak-sandbox"
#define JUDGING_OPTIONS                                                                            \
    "seed all no-explain exam sanitize form time-limit memory-limit " SANDBOX_OPTIONS

// `accepted` names options without their dashes, separated by spaces.
bool options_parse(char **arguments, const char *accepted, struct options *options,
                   struct error *error);
void options_describe(const char *accepted, struct text *help);
void options_free(struct options *options);
