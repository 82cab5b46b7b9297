// What the checks of `judge verify` share.
#pragma once

#include "author/mutation/mutation.h"
#include "evaluate/evaluate.h"
#include "explain/context.h"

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

// Adds a check to the report. It has passed if there are no faults.
__attribute__((format(printf, 4, 5))) void
verification_record(const struct verification *verification, const char *name,
                    const struct strings *faults, const char *summary_format, ...);

// Each check returns false only if the host failed.
// Every file gets its folder's verdict, and the time limit is far from all of them.
bool check_submissions(struct verification *verification, struct error *error);
// The originals agree on inputs beyond the suite. One that does not is an original no longer.
bool check_agreement(struct verification *verification, struct error *error);
// No mutant of the originals is wrong and yet passes.
bool check_mutants(struct verification *verification, struct error *error);

// These are for a package, and add what they cannot run to the report's "skipped".
// Warns of settings that have no effect.
bool check_settings(struct verification *verification, struct error *error);
// The input validators accept every case.
bool check_inputs(struct verification *verification, struct error *error);
// Settles the time limit of `judging`.
bool check_time_limit(struct verification *verification, struct error *error);
// Each example submission does what the format expects of it.
bool check_jury(struct verification *verification, struct error *error);
