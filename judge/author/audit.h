// What the checks of `judge verify` share.
#pragma once

#include "author/mutant.h"
#include "explain/tutor.h"

struct audit {
    const struct suite *suite;
    struct tutor *tutor;
    int jobs;
    progress_report *progress; // or NULL
    json_t *report;
    // The reference and the accepted solutions, once they have passed.
    struct parent *parents;
    size_t parent_count;
};

// Adds a check to the report. It has passed if there are no faults.
__attribute__((format(printf, 4, 5))) void audit_record(const struct audit *audit, const char *name,
                                                        const struct strings *faults,
                                                        const char *summary_format, ...);

// Each check returns false only if the host failed.
// Every file gets its folder's verdict, and the time limit is far from all of them.
bool check_submissions(struct audit *audit, struct error *error);
// The parents agree on inputs beyond the suite. One that does not is a parent no longer.
bool check_agreement(struct audit *audit, struct error *error);
// No mutant of the parents is wrong and yet passes.
bool check_mutants(struct audit *audit, struct error *error);
