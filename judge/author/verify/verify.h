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
    // Of a package: how many times its solutions' time the limit must be; 0 if it is derived so.
    double time_margin;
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
// Adds a check that has passed, and lists its sentence under "warnings".
void record_warning(const struct verification *verification, const char *name, const char *warning);
// Adds to the report of a package what cannot be run.
void record_skipped(const struct verification *verification, const char *name, const char *reason);

// check_*.c: Each check returns false only if the host failed.

// No constant answer earns half the marks. It also warns if the cases of a declared problem have
// too few different answers.
bool check_variety(struct verification *verification, struct error *error);
// Every known solution does what its folder says, and is far from the limits.
bool check_submissions(struct verification *verification, struct error *error);
// The same for a package, whose format has rules for the verdicts of the cases and for the scores.
bool check_jury(struct verification *verification, struct error *error);
// The originals agree on inputs beyond the suite. One that does not is an original no longer.
bool check_agreement(struct verification *verification, struct error *error);
// No mutant of the originals is wrong and yet passes.
bool check_mutants(struct verification *verification, struct error *error);

// check_constant.c

// The cases that have one answer.
struct tally {
    uint64_t hash;
    size_t count, first_case;
    double points; // their even shares of their groups' points
};

// Says which constant answer earns half the marks or more, and what to do; NULL if none does. The
// tallies with the most points come first.
char *find_paying_constant(const struct suite *suite, const struct tally tallies[], size_t count);

// check_package.c

#define IS_PYTHON2 "it is written in Python 2"

// Warns of settings that have no effect.
bool check_settings(struct verification *verification, struct error *error);
// The input validators accept every case.
bool check_inputs(struct verification *verification, struct error *error);
// Settles the time limit of `judging`, and `time_margin`.
bool check_time_limit(struct verification *verification, struct error *error);
// Whether what Python 3 has said of a source shows it to be an old package's Python 2.
bool betrays_python2(const struct package *package, const struct source *source, const char *said);

// expectation.c: Whether an example submission of a package does what its folder, and
// submissions.yaml, say.

// `fault` stays NULL if it does, and is otherwise as in "gets AC, where WA is required".
bool judge_against_rules(const struct suite *suite, const struct known_solution *submission,
                         const struct judge_options *judging, struct result *result, char **fault,
                         struct error *error);
