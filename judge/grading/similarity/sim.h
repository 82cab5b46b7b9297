// sim_c, from the package similarity-tester, which finds the runs of tokens that two programs
// share. It is confined like a step of the compiler, and is never given a student's own bytes.
#pragma once

#include "base/scratch.h"
#include "base/strings.h"

#define SIM_PROGRAM "sim_c"
// A shorter run does not count.
#define SIM_RUN_TOKENS 24
// sim_c's time for each pair grows with the number of files that it has open, so it gets few.
#define SIM_MAX_FILES 32

// Starts as {.program}.
struct sim {
    const char *program;
    struct scratch *folder;
    struct strings readable;
};

void sim_free(struct sim *sim);

// Stores a program, as tokens.c has it, under a number that has not been used.
bool sim_put(struct sim *sim, size_t file, const struct buffer *tokens, struct error *error);

// One file, and those that it is compared with.
struct sim_batch {
    size_t one, others[SIM_MAX_FILES], count;
};

// Gives, for each of the others, how much of the one is in it.
bool sim_percents(const struct sim *sim, const struct sim_batch *batch, int percents[SIM_MAX_FILES],
                  struct error *error);

// Lines of one file, both ends included.
struct sim_lines {
    size_t file, first, last;
};

// The parts of the others that are in the one, with their places there. The caller frees `lines`.
bool sim_runs(const struct sim *sim, const struct sim_batch *batch, struct sim_lines **lines,
              size_t *line_count, struct error *error);
