// An ICPC problem package: what it says beyond the cases, limits and checker of any problem.
//
// Theory of operation
//
// load.c fills in the same `struct problem` as the other loaders, from a folder or a zip (files.c).
// settings.c reads problem.yaml. data.c reads data/ into a tree of groups, each with its rules
// (rules.c), and lays its cases out in the problem's flat groups. The tree is kept, since scores
// and verdicts are passed up through it (evaluate/package_score.c). The legacy format and the new
// one differ only in how they spell the rules. keys.c sees that no key is lost. jury.c lists the
// example submissions, for `verify` and for a time limit that the package does not state.
#pragma once

#include <pthread.h>

#include "base/scratch.h"
#include "problem/testcase.h"
#include "sandbox/sandbox.h"

#define PACKAGE_FILE "problem.yaml"
#define DOMJUDGE_FILE "domjudge-problem.ini"
// What a problem that is only passed or failed is worth.
#define PASS_POINTS 100.0

enum aggregation {
    AGGREGATE_SUM,
    AGGREGATE_AVERAGE,
    AGGREGATE_MIN,
    AGGREGATE_MAX,
    AGGREGATE_PASS_FAIL, // the group's maximum, or nothing
};

enum verdict_rule {
    WORST_ERROR,
    FIRST_ERROR,
    ALWAYS_ACCEPT,
};

struct group_rules {
    enum aggregation aggregation;
    enum verdict_rule verdict_rule;
    bool stops_at_rejection, accepts_if_any, ignores_sample;
    double max_score;        // as stated; INFINITY if it is not
    struct strings required; // the paths of the groups that must be passed first
};

// A case, or a group of cases and groups.
struct data_node {
    char *path;        // from data/, without an extension: "secret/easy/1"
    json_t *settings;  // its own, over those that it inherits
    double best_score; // INFINITY if there is no bound
    // Its score counts toward this group of the problem's. NO_GROUP if it is within such a node.
    size_t group;

    struct data_node **children; // none for a case
    size_t child_count;
    struct group_rules rules;

    size_t case_index;
    struct case_check check;
    double reject_score;
};
#define NO_GROUP SIZE_MAX

struct time_rule {
    bool is_stated;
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

    struct data_node *data;
    const struct data_node **cases; // in the order of the problem's
    double max_score;               // 0 if there is no bound
};
