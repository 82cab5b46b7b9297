// Which students' programs are alike, for a person to judge. No grade depends on it.
//
// For each problem, the judged files of each student become one string of tokens (tokens.c). Lines
// that are also in the starter or the provided code are emptied, and programs that are then equal
// are compared once. An index finds the pairs that can be alike (candidates.c), and sim_c measures
// those (sim.c). The result is kept in the result folder, so a rerun compares only if some program
// changed. Known work (known_work.c) is compared in a second round, so it moves no pair of
// students.
#pragma once

#include "base/buffer.h"
#include "base/memory.h"
#include "base/scratch.h"
#include "grading/results/result_folder.h"
#include "grading/results/results.h"
#include "lang/language.h"
#include "report/row.h"

// similarity.c

// The sandbox must have been started. Returns, for each problem, {"pairs": [{"a", "b", "percent"}],
// "too_long": [ID]} with the most alike first, or {"note": why there are none}. The best pair of
// each of the first few clusters has "sides": for each of the two students, {"id", "name",
// "lines"}. With known work, "known" is a like list of each student's best match, whose "b" is that
// work's label, and "known_note" tells of any that could not be read. NULL means that the host
// failed.
json_t *similarity_find(const struct publication *publication, struct error *error);

// known_work.c: What --against names: an earlier term's result folder, or a folder or an archive of
// solutions. A manifest keeps only the paths, as "against": [{"label", "path"}].

// Checks that each can be read, and notes them in `about`. With no paths, that stays as it is.
bool known_work_note(const struct strings *paths, const char *out, json_t *about,
                     struct error *error);
// Adds a record for each program of one item of "against", with its label as the id, and one
// listing.
bool known_work_read(const json_t *source, struct records *known, struct error *error);

// sides.c: The two programs of a pair, line by line.

const json_t *record_listing(const json_t *record, size_t problem);
// A student's files are shown one after another, each in whole lines and under its name.
void listing_add_text(const json_t *listing, size_t index, struct buffer *text);
// For the pairs that have "shared" lines. Each "b" is in `known`, unless that is NULL.
bool pairs_add_sides(const json_t *pairs, const struct records *records, size_t problem,
                     const struct records *known, struct error *error);

// sim.c: sim_c, from the package similarity-tester, which finds the runs of tokens that two
// programs share. It is confined like a step of the compiler, and is never given a student's own
// bytes.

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

// candidates.c: Which pairs of programs can be alike at all, so that sim_c need not see the others.
//
// Each token of a run that two programs share lies in a window of SIM_RUN_TOKENS tokens that both
// have. An index from windows to programs thus gives an upper bound on sim_c's figure, and spends
// no time on two programs that share no window.

// `percent` of the tokens of program `a` are in program `b` too.
struct likeness {
    size_t a, b;
    int percent;
};

// For qsort: the most alike first, and then the latest `a`.
int likeness_compare(const void *left, const void *right);

// The programs are as tokens_joined gives them. Gives the pairs with `a` before `b` whose bound is
// at least `min_percent`: the first `limit` of them, in the order above. Unless `sides` is NULL,
// the two of a pair differ in it. The caller frees `pairs`.
size_t candidates_find(char *const programs[], const bool *sides, size_t count, int min_percent,
                       size_t limit, struct likeness **pairs);

// tokens.c: A program without its names, values, comments and layout: a string with one byte for
// each token that sim_c counts, and a newline wherever the text has one.

// Appends the tokens of a text, and stops once `tokens` has `limit` in all. `language` is NULL for
// a header. Returns whether it came to the text's end.
bool tokens_add(struct buffer *tokens, const char *text, const struct language *language,
                size_t limit);
// Takes out the tokens on these lines, which count from 1 and include both ends.
void tokens_empty_lines(struct buffer *tokens, size_t first, size_t last);
// The tokens alone, without the newlines.
char *tokens_joined(const struct buffer *tokens);
// Plain ASCII in which sim_c finds just these tokens, on the same lines.
char *tokens_spelt(const struct buffer *tokens);
