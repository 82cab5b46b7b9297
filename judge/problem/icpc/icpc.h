// An ICPC problem package: what it says beyond the cases, limits and checker of any problem.
//
// Theory of operation
//
// load.c fills in the same `struct problem` as the other loaders, from a folder or a zip (files.c).
// settings.c reads problem.yaml. data.c reads data/ into a tree of groups, each with its rules
// (rules.c), and lays its cases out in the problem's flat groups. The tree is kept, since scores
// and verdicts are passed up through it (evaluate/score.c). The legacy format and the new
// one differ only in how they spell the rules. keys.c sees that no key is lost. jury.c lists the
// example submissions, for `verify` and for a time limit that the package does not state.
#pragma once

#include <pthread.h>

#include "base/scratch.h"
#include "problem/groups.h"

#define PACKAGE_FILE "problem.yaml"
#define DOMJUDGE_FILE "domjudge-problem.ini"
// What a problem that is only passed or failed is worth.
#define PASS_POINTS 100.0

struct time_rule {
    double multiplier, resolution; // of a derived limit; the latter in seconds
    // What was derived, once it has been.
    pthread_mutex_t lock;
    int derived_ms;
    char *derivation; // a sentence that says how
};

struct package {
    char *root;               // its folder, with no link in the path
    struct scratch *unpacked; // holds that folder, for a zip
    json_t *settings;         // problem.yaml
    bool is_legacy;
    bool has_legacy_grading; // as some packages of the new format have too
    bool is_scoring, validator_scores, is_interactive, has_validator;
    const char *unused_validator; // the folder of one that the format says not to run; or NULL
    struct strings warnings;      // about files and keys that have no effect
    struct limits validator_limits;
    struct time_rule time;
};

// files.c: The files of a package. They are a stranger's, so no link may lead out of it.

// Whether the path is a package: a folder, or a zip of one.
bool is_package(const char *path);
// Sets the package's root, unpacks a zip, and checks the links wherever the judge may read.
bool package_open(const char *path, struct package *package, struct error *error);

// Whether the last part of the path has only the characters that the format allows.
bool has_legal_name(const char *path);

// The rest take names from the package's root.
bool package_has(const struct package *package, const char *name);
// The names in a folder, sorted, without those that the format skips. None if it is not there.
void package_list(const struct package *package, const char *folder, struct strings *names);
// An empty map if the file is not there; NULL on failure.
json_t *package_read_yaml(const struct package *package, const char *name, struct error *error);
// Adds the paths of the files and folders in a folder that are programs, in whatever language.
void package_list_programs(const struct package *package, const char *folder,
                           struct strings *paths);

// load.c: Loads an ICPC problem package.

// Loads the folder or zip that `problem->folder` names. For a zip, that becomes the unpacked
// folder.
bool package_load(struct problem *problem, struct error *error);
void package_free(struct problem *problem);

// data.c: The folder data/, as a tree of groups and as the problem's cases.

// The problem's groups are `sample` and `secret`. In a scoring problem, each group directly within
// `secret` is one of its own.
bool read_data(struct problem *problem, struct error *error);
void plan_package_scores(struct problem *problem);

#define INVALID_INPUTS "invalid_input"
// A group whose children are all the inputs below that folder of data/. NULL on failure.
struct data_node *read_invalid_inputs(const struct problem *problem, struct error *error);

// keys.c: Which keys each YAML file of settings may have. One that is not read where it stands is
// refused if it seems meant to change a verdict or a score, and otherwise added to the package's
// warnings.
#define LEGACY_KEYS "on_reject", "accept_score", "reject_score", "range", "grader_flags"
#define NEW_SCORING_KEYS "max_score", "score_aggregation", "require_pass", "scoring"
#define VALIDATOR_KEYS                                                                             \
    "output_validator_flags", "output_validator_args", "input_validator_flags",                    \
        "input_validator_args"

bool check_problem_keys(struct package *package, struct error *error);
// For what one file below data/ holds; `name` is its path in the package.
bool check_data_keys(struct package *package, const json_t *own, const char *name,
                     struct error *error);

// rules.c: From the settings of a group or a case to how it is checked and scored.

// Whether the package's groups are graded by the legacy keys. It goes by the files present.
bool find_grading_style(struct package *package, struct error *error);
// What the group `data` inherits from problem.yaml.
json_t *root_settings(const struct package *package);
// A copy of what the groups and cases within a group take over from it.
json_t *inherited_settings(const json_t *settings);
// Puts the settings of a group's or a case's own file over those that it has.
void override_settings(json_t *settings, json_t *own);
// Call it once the group's children are there. It gives its cases their checks too.
bool read_group_rules(const struct package *package, struct data_node *group, struct error *error);
// Adds the arguments for the input validator of that name.
bool input_validator_flags(const struct data_node *testcase, const char *name,
                           struct strings *flags, struct error *error);

// settings.c: What problem.yaml says, with the time limit that DOMjudge keeps beside it.

// Refuses, by name, a kind of problem that the judge cannot judge.
bool read_settings(struct problem *problem, struct error *error);
// Gives a validator the standard and the room that the package's submissions are built with.
void build_as_package_does(const struct problem *problem, struct build_recipe *recipe);

// yaml.c: A package's YAML files, as JSON in which every scalar is a string and an empty value is
// absent.

// The map that the text holds; an empty one if it holds nothing. NULL on failure.
json_t *yaml_parse(const char *text, size_t length, struct error *error);

// Each of these leaves its result as it is if the key is absent.
bool yaml_number(const struct node *node, double low, double high, double *number,
                 struct error *error);
bool yaml_boolean(const struct node *node, bool *value, struct error *error);
// Adds the items of a list, or the words of a string.
bool yaml_words(const struct node *node, struct strings *words, struct error *error);

// True if the whole word is a number, which may be infinite.
bool parse_real(const char *word, double *number);

// zip.c: A package that comes as a zip.
#define MAX_PACKAGE_FILES 500000

// The package's folder within the zip: "" or "NAME/". NULL if the zip holds none, or several.
char *zip_find_package(const char *path);
// Writes nothing outside `folder`, which must be empty.
bool zip_unpack(const char *path, const char *folder, struct error *error);
