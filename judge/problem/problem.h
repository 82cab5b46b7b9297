// A problem: cases, a way to build, and a checker.
//
// Theory of operation
//
// load.c picks a loader, which fills in a `struct problem`: problem_json.c for a problem.json,
// icpc/ for a package, or text/ for a bare folder of tests. A loader only plans the cases. suite.c
// then makes their bytes for one seed, and keeps them in the cache. solution.c asks a built
// solution for its answer to those bytes. Where test files, packages and declared problems differ,
// the code above the loaders reads a field that the loader has filled in, or asks the problem's
// kind (kinds.c). It never asks which kind that is.
//
// The core judges bytes. A declaration adds understanding: where problem_is_declared, inputs and
// answers can be decoded into values, and so drawn, shrunk and shown.
#pragma once

#include "base/digest.h"
#include "lang/compile.h"
#include "lang/recipe.h"
#include "problem/rules.h"
#include "problem/testcase.h"
#include "run/script.h"
#include "value/draw.h"

#define PROBLEM_FILE "problem.json"
#define MAX_CASES 100000
#define MAX_TIME_MS 600000
#define MAX_MEMORY_MIB 65536
#define MAX_OUTPUT_MIB 1024
#define MAX_PROCESSES 1024
#define MAX_REPEAT 100

enum search_size {
    SEARCH_NONE,
    SEARCH_EDGE,
    SEARCH_SMALL,
    SEARCH_MEDIUM,
    SEARCH_LARGE,
};

// How declared cases are made: pinned if `input` has values, else by the search, by the generator
// or by drawing.
struct case_recipe {
    enum search_size search;
    struct input input;
    bool has_output;      // a sample has
    struct buffer output; // as the bytes of an answer
    char *generate;
    struct draws draws;
};

// Bytes that a case gives to a program, or expects of it.
struct case_part {
    enum channel channel;
    char *name; // of a file, from the working folder
    char *path; // of its test file; NULL if the bytes are made, or there are none
    bool is_executable;
};

struct case_plan {
    char *name;  // GROUP/NAME
    char *title; // what it checks, which students see with its name; or NULL
    size_t group;
    struct case_part *parts; // the input and the output, and then any others
    size_t part_count;
    struct strings arguments, environment;
    struct script script;
    struct strings
        *trimmed_arguments; // without the white space at their ends; NULL if none has any
    int status;             // the exit status expected
    bool ignores_output, has_given_folder, has_written_folder;
    const struct data_node *node; // its place in `scores`, if it has its own worth and settings
    size_t recipe;                // of a declared problem
    double points;                // if the kind `scores_cases`
    bool is_secret;               // no explanation may be made from it; only the server sets this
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
    bool is_show_default; // the teacher wrote no `show` for it
    bool is_sample;       // public, and worth no points
};

// Starts as {0}.
struct problem {
    const struct problem_kind *kind;
    char *id;      // the folder's name
    char *folder;  // as it was given or found
    char *archive; // as it was given, if `folder` is in `unpacked`; or NULL
    struct scratch *unpacked;
    json_t *document; // its problem.json, with the defaults that it extends; or NULL
    char *title;
    struct hash key; // of the problem's file and its test files; the same on every machine

    struct limits limits;
    int repeat;                          // how many times each case must pass
    double time_factors[LANGUAGE_COUNT]; // 0 stands for 1
    bool languages[LANGUAGE_COUNT];
    struct build_recipe build;
    struct rules rules;
    struct comparison comparison;
    char *reference;              // a path; NULL if every answer is in a file
    bool allows_files;            // every case has a working folder
    bool keeps_test_bytes;        // test files are used as they are, however they were saved
    bool ignores_prompts, echoes; // with either, a solution runs as on a terminal
    bool returns_values;          // its answers are values, and not what was printed
    const json_t *constants;      // for the {{NAME}} marks in its programs; or NULL
    struct time_rule *time_rule;  // how its time limit is derived; NULL if it states one
    char *comparison_doubt; // a note for each wrong answer, which a teacher then reviews; or NULL
    struct checker_program *checker_program, *interactor; // of a text answer; each may be NULL

    struct group *groups;
    struct case_plan *cases;
    size_t group_count, case_count;
    struct data_node *scores; // the root of the tree of groups
    double max_score;         // 0 if there is no bound
    bool is_pass_fail;        // it earns all of that or nothing

    struct package *package; // only an ICPC package has it
    struct unit_tests *unit; // only a problem of unit tests has it

    // Only a declared problem has these.
    struct signature signature;
    struct interface interface;
    struct case_recipe *recipes;
    size_t recipe_count;
    int defaults;                                 // the version of the default cases
    struct predicate *validator, *check_function; // or NULL
    char *generator, *path_hook;                  // paths, or NULL
};

// What the cases of one suite are made with.
struct case_maker {
    const struct problem *problem;
    uint64_t seed;
    struct program generator;
    struct blob_store store;
    struct blob *found; // for each case, the input that was searched for; or NULL
};

// One part of a case in each reading. A test file has only READING_USUAL and READING_SAVED.
struct part_bytes {
    struct blob in[READING_COUNT];
};

// What `judge verify` can check of a problem, as flags.
enum verifiable {
    VERIFY_SOLUTIONS = 1,  // the reference, the hints, the folders of verdicts and the mutants
    VERIFY_PACKAGE = 2,    // the validators, and the format's own rules for solutions
    VERIFY_UNIT_TESTS = 4, // which of them no solution has tried
};

struct known_solutions;
struct response;
struct run;
struct suite;

// kinds.c: All in which the kinds of problem differ once they are loaded.
struct problem_kind {
    bool draws_inputs;   // from the seed; they are values, so they can be shrunk and shown too
    bool ignores_output; // what a program prints is debug output
    bool links_cases;    // they are built into the program, and a case's input is only its name
    bool scores_cases;   // each case has `points` of its own
    bool has_own_format; // so no advice may name a key of problem.json
    bool is_untrusted;   // it may be a stranger's, so no link in it may lead out of its folder
    unsigned verifiable;
    const char *sound_cases; // what `verify` has shown by making them, as in "have their answers"
    // Why it cannot be exported or handed out, as in "is a package already"; NULL if it can.
    const char *no_export, *no_handout;

    // The work that all cases share, before any is made. It may be NULL.
    bool (*prepare_cases)(struct case_maker *maker, const struct program *reference,
                          struct error *error);
    // Stores the bytes of each part, but for an answer that the reference is to give.
    bool (*make_case)(struct case_maker *maker, const struct case_plan *plan,
                      struct part_bytes parts[], struct error *error);
    // About how many bytes that will be.
    double (*case_bytes)(const struct problem *problem, const struct case_plan *plan);
    // Fails if the problem states another answer than the reference's. It may be NULL.
    bool (*check_reference)(const struct problem *problem, const struct case_plan *plan,
                            struct blob answer, struct error *error);
    // Gives what a solution in that form reads. If that must be made, it is appended to `room`, and
    // is the whole of it.
    bool (*encode_input)(const struct problem *problem, struct blob input, enum form form,
                         int64_t varied_constant, struct buffer *room, struct blob *encoded,
                         struct error *error);
    // Fills in the rest of a response from its run. False, with errno, if that cannot be read.
    bool (*decode_answer)(const struct problem *problem, struct blob input, enum form form,
                          struct response *response);
    // Fails if a run shows that the problem itself is at fault. It may be NULL.
    bool (*check_run)(const struct problem *problem, const struct run *run, struct error *error);
    // Adds what every result should say of the problem. It may be NULL.
    void (*add_notes)(const struct problem *problem, struct strings *notes);
    // Gives an answer as a program prints it, in `room` if need be. False if it cannot be read.
    bool (*print_answer)(const struct problem *problem, struct blob answer, struct buffer *room,
                         struct blob *text);
    // Settles `scores` and `max_score`, once the problem is loaded.
    void (*plan_scores)(struct problem *problem);
    // Adds those under submissions/, as known_solutions_list describes.
    void (*list_solutions)(const struct problem *problem, struct known_solutions *list,
                           struct strings *strays);
    // Gives the samples to a handout: writes their files, and names them in its problem.json.
    bool (*hand_out)(const struct suite *suite, const char *folder, json_t *document,
                     struct error *error);
    // Frees what only this kind has. It may be NULL.
    void (*release)(struct problem *problem);
};

extern const struct problem_kind text_kind, package_kind, declared_kind, unit_kind;

// problem.c

// Adds a case to the last group, and takes its name. Either path may be NULL.
struct case_plan *problem_add_case(struct problem *problem, char *name, const char *input,
                                   const char *answer);
// `name` and `path` are as in `struct case_part`.
void case_add_part(struct case_plan *plan, enum channel channel, const char *name,
                   const char *path);
// Adds a part for each file of that folder. A name that ends in a slash is an empty folder.
void case_add_files(struct case_plan *plan, enum channel channel, const char *folder,
                    const struct strings *names);
// The index of the first part on that channel; `part_count` if there is none.
size_t case_find_part(const struct case_plan *plan, enum channel channel);
void case_plan_free(struct case_plan *plan);
bool problem_is_declared(const struct problem *problem);
// Fails, naming `what`, unless the problem is declared.
bool problem_require_declared(const struct problem *problem, const char *what, struct error *error);
// Whether new inputs can be drawn, and their answers had from a reference.
bool problem_makes_cases(const struct problem *problem);
// Fails if no solution can have that form.
bool problem_check_form(const struct problem *problem, enum form form, struct error *error);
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

// load.c: From what the user typed to a problem, whichever way it is stored.

#define AUTO_PROBLEM AUTO(problem_free)

// The folder of a problem that says it is one, by its path or by the id of an installed one; NULL
// if there is none. A bare folder of tests is not found, since any folder may hold test files.
char *problem_find(const char *name);
// `problem` starts as {0}, and is to be freed even on failure.
bool problem_load(const char *name, struct problem *problem, struct error *error);
void problem_free(struct problem *problem);
// Whether it is one of those that come with the judge, however it was named.
bool problem_is_installed(const struct problem *problem);

// problem_json.c: The loader of a problem.json.

// Fills in a problem whose folder and defaults are set.
bool problem_json_load(struct problem *problem, struct error *error);
// The document in a problem.json or an assignment file, before any check of its keys.
json_t *problem_json_read(const char *path, struct error *error);
// Appends the document laid out for people: one line for each parameter, sample and case.
void problem_json_lay_out(const json_t *document, struct buffer *text);

// extends.c: A problem.json together with the files that it "extends".

// Removes each null that had no default to take away.
void problem_json_drop_nulls(json_t *document);
// The document with its defaults filled in, in which every path starts at the folder of `path`.
// No path may lead out of `boundary`, a resolved folder or NULL.
json_t *problem_json_resolve(const char *path, const char *boundary, struct error *error);
// For an error about a key of that document: names the file that sets the key. Returns false.
bool fail_in_problem_json(const char *path, struct error *error);

// unpack.c: A problem in a zip or another archive.

bool names_archive(const char *path);
// Sets the problem's id, and makes its folder the unpacked one.
bool problem_unpack(const char *path, struct problem *problem, struct error *error);
// Makes an error name the archive, in place of the temporary folder. Returns false.
bool fail_in_archive(const struct problem *problem, struct error *error);

// build.c: The keys that say how a submission is built, and by which rules it is written.

#define BUILD_KEYS "flags", "libraries", "provided", "files", "make"

bool read_build(const struct node *root, struct problem *problem, struct error *error);
