// sim_c, from the package similarity-tester, which finds runs of tokens that two files share
// whatever their names, comments and layout. It is never given a student's own bytes: it reads
// files of plain ASCII tokens that have the same line numbers.
#pragma once

#include "base/json.h"
#include "base/scratch.h"

#define SIM_PROGRAM "sim_c"

// Starts as {.program}. Files are known by the number that sim_put was given.
struct sim {
    const char *program;
    struct scratch *folder;
};

// Appends the tokens of C-like text, and returns how many there are.
size_t sim_tokens(const char *text, struct buffer *tokens);
bool sim_put(struct sim *sim, size_t file, const struct buffer *tokens, struct error *error);
void sim_free(struct sim *sim);

// `percent` of the tokens of file `a` are found in file `b` too.
struct sim_pair {
    size_t a, b;
    int percent;
};

// Compares each of files 0 to `count` - 1 with every later one. The caller frees `pairs`.
bool sim_pairs(const struct sim *sim, size_t count, int min_percent, struct sim_pair **pairs,
               size_t *pair_count, struct error *error);

// Lines of one file, both ends included.
struct sim_lines {
    size_t file, first, last;
};

// The parts of files `first` to `first` + `count` - 1 that are in file `other`, each followed by
// its place there. The caller frees `lines`.
bool sim_runs(const struct sim *sim, size_t first, size_t count, size_t other,
              struct sim_lines **lines, size_t *line_count, struct error *error);
