// A problem: cases, a way to build, and a checker.
//
// Theory of operation
//
// load.c picks a loader, which fills in a `struct problem`: problem_json.c for a problem.json,
// icpc/ for a package, or text/ for a bare folder of tests. A loader only plans the cases. suite.c
// then makes their bytes for one seed, from test files (text/) or from a declared signature
// (declared/), and keeps them in the cache. solution.c asks a built solution for its answer to
// those bytes.
//
// The core judges bytes. A declaration adds understanding: where problem_is_declared, inputs and
// answers can be decoded into values, and so drawn, shrunk and shown.
#pragma once

#include "base/digest.h"
#include "base/score.h"
#include "lang/compile.h"
#include "lang/recipe.h"
#include "problem/comparison.h"
#include "problem/rules.h"
#include "value/draw.h"

#define PROBLEM_FILE "problem.json"
#define MAX_CASES 100000
#define MAX_TIME_MS 600000
#define MAX_MEMORY_MIB 65536
#define MAX_OUTPUT_MIB 1024

// How declared cases are made: pinned if `input` has values, else by the generator or by drawing.
struct case_recipe {
    struct input input;
    bool has_output;      // a sample has
    struct buffer output; // as the bytes of an answer
    char *generate;
    struct draws draws;
};

// The files of one case of a text problem. Each path may be NULL.
struct case_files {
    char *input, *answer;
    char *given_folder, *written_folder;
    struct strings given, written; // the files in those folders, by their paths from there
    struct strings arguments;
    struct strings
        *trimmed_arguments; // without the white space at their ends; NULL if none has any
    int status;             // the exit status expected
    bool ignores_output;
};

struct case_plan {
    char *name; // GROUP/NAME
    size_t group;
    size_t recipe;            // of a declared problem
    struct case_files *files; // of a text problem
};

enum scoring {
    SCORING_ALL,  // the points are earned only if every case passes
    SCORING_EACH, // each case earns an equal share
};

// What students see of a group's cases, from the least to the most.
enum show {
    SHOW_DEFAULT, // only while the problem is being loaded
    SHOW_VERDICTS,
    SHOW_ONE,
    SHOW_ALL,
};

// Its cases are consecutive.
struct group {
    char *name;
    double points;
    size_t first_case, case_count;
    enum scoring scoring;
    enum show show;
    bool is_sample; // public, and worth no points
};

// Starts as {0}.
struct problem {
    char *id;     // the folder's name
    char *folder; // as it was given or found
    char *title;
    struct hash key; // of the problem's file and its test files; the same on every machine

    struct limits limits;
    double time_factors[LANGUAGE_COUNT]; // 0 stands for 1
    bool languages[LANGUAGE_COUNT];
    struct build_recipe build;
    struct rules rules;
    struct comparison comparison;
    char *reference;         // a path; NULL if every answer is in a file
    bool allows_files;       // every case has a working folder
    bool keeps_test_bytes;   // test files are used as they are, however they were saved
    struct package *package; // NULL unless it is an ICPC package
    struct checker_program *checker_program, *interactor; // of a text answer; each may be NULL

    struct group *groups;
    struct case_plan *cases;
    size_t group_count, case_count;

    // Only a declared problem has these.
    struct signature signature;
    struct interface interface;
    struct case_recipe *recipes;
    size_t recipe_count;
    int defaults;                // the version of the default cases
    struct predicate *validator; // or NULL
    union {
        struct predicate *check_function, *checker; // or NULL
    };
    char *generator, *path_hook; // paths, or NULL
};

bool problem_is_declared(const struct problem *problem);
// Fails, naming `what`, unless the problem is declared.
bool problem_require_declared(const struct problem *problem, const char *what, struct error *error);
double problem_max_score(const struct problem *problem);
// Whether a submission may be in that language.
bool problem_takes(const struct problem *problem, const struct language *language);
// The problem's limits with other time and memory; 0 keeps the problem's.
struct limits problem_limits(const struct problem *problem, int time_ms, int memory_mib);
// The same, with the extra time that the problem gives to that language.
struct limits submission_limits(const struct problem *problem, const struct language *language,
                                int time_ms, int memory_mib);
// How to build a solution. FORM_ANY lets a declared problem's solution have either form.
struct compile_options problem_compile_options(const struct problem *problem, enum form form);
