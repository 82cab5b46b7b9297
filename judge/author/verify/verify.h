// author/ holds a teacher's tools for setting a problem. They judge with the same functions as
// `judge run`, so what they find holds for students too.
//
// This one proves a problem and its cases sound. It runs a list of checks, and each adds its faults
// to one report.
#pragma once

#include "author/mutation/mutation.h"
#include "problem/known_solutions.h"

struct verification {
    const struct suite *suite;
    struct explain_context *explain_context;
    struct judge_options judging;
    progress_report *progress; // or NULL
    json_t *report;
    // The reference and the accepted solutions, once they have passed.
    struct original *originals;
    size_t original_count;
};

// verify.c

// The report that docs/commands.md describes. NULL means that the checks could not be run.
json_t *verify_problem(const struct problem *problem, const struct judge_options *judging,
                       progress_report *progress, struct error *error);
void render_verification(const json_t *report, bool colour, struct buffer *out);

// Adds a check to the report. It has passed if there are no faults.
__attribute__((format(printf, 4, 5))) void
verification_record(const struct verification *verification, const char *name,
                    const struct strings *faults, const char *summary_format, ...);
// Adds to the report of a package what cannot be run.
void record_skipped(const struct verification *verification, const char *name, const char *reason);

// check_*.c: Each check returns false only if the host failed.

// Warns if the cases of a declared problem have too few different answers.
bool check_variety(struct verification *verification, struct error *error);
// Every known solution does what its folder says, and is far from a problem.json's time limit.
bool check_submissions(struct verification *verification, struct error *error);
// The same for a package, whose format has rules for the verdicts of the cases and for the scores.
bool check_jury(struct verification *verification, struct error *error);
// The originals agree on inputs beyond the suite. One that does not is an original no longer.
bool check_agreement(struct verification *verification, struct error *error);
// No mutant of the originals is wrong and yet passes.
bool check_mutants(struct verification *verification, struct error *error);

// check_package.c

#define IS_PYTHON2 "it is written in Python 2"

// Warns of settings that have no effect.
bool check_settings(struct verification *verification, struct error *error);
// The input validators accept every case.
bool check_inputs(struct verification *verification, struct error *error);
// Settles the time limit of `judging`.
bool check_time_limit(struct verification *verification, struct error *error);
// Whether what Python 3 has said of a source shows it to be an old package's Python 2.
bool betrays_python2(const struct package *package, const struct source *source, const char *said);

// expectation.c: Whether an example submission of a package does what its folder, and
// submissions.yaml, say.

// `fault` stays NULL if it does, and is otherwise as in "gets AC, where WA is required".
bool judge_against_rules(const struct suite *suite, const struct known_solution *submission,
                         const struct judge_options *judging, struct result *result, char **fault,
                         struct error *error);
