// A problem, as its problem.json declares it.
#pragma once

#include <jansson.h>

#include "base/digest.h"
#include "base/score.h"
#include "lang/compile.h"
#include "value/draw.h"

#define PROBLEM_FILE "problem.json"
#define MAX_CASES 100000
#define MAX_TIME_MS 600000
#define MAX_MEMORY_MIB 65536

// How cases are made: pinned if `input` has values, else by the generator or by drawing.
struct recipe {
    struct input input;
    bool has_output; // a sample has
    int64_t output;
    char *generate;
    struct draw draws[MAX_PARAMS];
};

struct case_plan {
    char *name; // GROUP/NAME
    size_t group, recipe;
};

// Its cases are consecutive. Group 0 holds the samples.
struct group {
    char *name;
    int points;
    size_t first_case, case_count;
};

struct problem {
    char *id;     // the folder's name
    char *folder; // as it was given or found
    char *title;
    struct signature signature;
    struct interface interface;
    struct limits limits;
    char *reference, *generator, *path_hook; // paths; the last two may be NULL
    bool languages[LANGUAGE_COUNT];
    struct hash key; // of problem.json
    struct group *groups;
    struct recipe *recipes;
    struct case_plan *cases;
    size_t group_count, recipe_count, case_count;
};
#define AUTO_PROBLEM AUTO(problem_free)

// The folder for a path or for the id of an installed problem; NULL if there is none.
char *problem_find(const char *name);
// `problem` starts as {0}, and is to be freed even on failure.
bool problem_load(const char *name, struct problem *problem, struct error *error);
void problem_free(struct problem *problem);
// The document in a problem.json, before any check of its keys.
json_t *problem_read_json(const char *path, struct error *error);
double problem_max_score(const struct problem *problem);
// Whether a submission may be in that language.
bool problem_takes(const struct problem *problem, const struct language *language);
// The problem's limits with other time and memory; 0 keeps the problem's.
struct limits problem_limits(const struct problem *problem, int time_ms, int memory_mib);
