// How a run ended, in a student's terms.
#pragma once

#include "run/run.h"

// For a run that did not succeed. Only with `may_quote` does the sentence hold anything that the
// program chose, such as its last words or its exit status.
char *describe_ending(const struct run *run, const struct limits *limits, bool may_quote);
// It failed after the sandbox had refused it memory.
bool ran_out_of_memory(const struct outcome *outcome);
