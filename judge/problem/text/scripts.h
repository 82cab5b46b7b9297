// Cases that are shell scripts: which files each of them finds in its working folder.
#pragma once

#include "base/files.h"
#include "problem/text/tests.h"

// After the name of the folder of tests, it names the one that OSTEP's scripts write to.
#define OUTPUTS_ENDING "-out/"

// shell_words.c: What can be told from a script without running it.

// Stands for what the shell would fill in, such as $n. As a pattern it is the same as "*".
#define SHELL_UNKNOWN "**"

// Adds its words, without quotes and comments.
void shell_words(const char *text, struct strings *words);
// The sum of what `sleep` and `timeout` are given.
double shell_sleep_seconds(const struct strings *words);
// The NAME of a word that is ./NAME; otherwise NULL.
const char *shell_called_name(const char *word);

// mentions.c: The files in a folder of tests that a script names, itself or through those files.

// Starts as {0}.
struct shelf {
    char *root;
    char *name;           // under which scripts find the folder
    struct strings files; // from the root, as list_given_folder gives them
    json_t *indexes;      // of each of those
};

enum mention {
    MENTION_NONE,
    MENTION_LOOSE, // by a pattern, or by the name of its folder
    MENTION_EXACT,
};

// Starts as {0}.
struct mentions {
    enum mention *of_files; // for each on the shelf
    struct strings called;  // each ./NAME in the scripts, and in the helpers that they name
    double sleep_seconds;
};

// `scripts` has the path of each NAME.run, and is not empty.
bool shelf_open(const char *folder, const struct strings *scripts, struct shelf *shelf,
                struct error *error);
// The part of a path that follows the root; NULL if it lies elsewhere.
const char *shelf_name_of(const struct shelf *shelf, const char *path);
void shelf_free(struct shelf *shelf);
// Adds what one NAME.run, NAME.pre or NAME.post names. `path` may be NULL.
void mentions_add(const struct shelf *shelf, const char *path, struct mentions *mentions);
void mentions_free(struct mentions *mentions);

// program_name.c: The name under which the scripts call the student's program.

// Checks the problem's "program" against the scripts, or else finds it in them. `mentions` has an
// entry for each case.
bool name_program(struct problem *problem, const struct shelf *shelf,
                  const struct mentions mentions[], struct error *error);

// scripts.c

// Gives each script its files, and the problem its processes and its program's name. The problem's
// cases are those that were found, in their order.
bool scripts_plan(const char *folder, const struct found_cases *found, struct problem *problem,
                  struct error *error);
// For a script of the user's own: gives it the files beside it that it names.
void script_give_neighbours(struct case_plan *plan);
// Marks the given files that can be run, where a program could run them.
void keep_modes(const struct problem *problem, struct case_plan *plan);
