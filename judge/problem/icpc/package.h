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
#include "sandbox/sandbox.h"

#define PACKAGE_FILE "problem.yaml"
#define DOMJUDGE_FILE "domjudge-problem.ini"
// What a problem that is only passed or failed is worth.
#define PASS_POINTS 100.0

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

    const struct data_node **cases; // in the order of the problem's
};
