// Passes the verdicts and scores of a package's cases up through its groups.
#pragma once

#include "evaluate/verdict.h"
#include "problem/problem.h"

struct grade {
    enum verdict verdict; // VERDICT_SKIPPED if it depends on a case that was not run
    double score;
};

// `cases` has a grade for each of the problem's, and `groups` receives a score for each group. By
// the legacy rules, a partial score may come with VERDICT_AC. A group that loses its points to
// `require_pass` adds a note.
struct grade package_grade(const struct problem *problem, const struct grade cases[],
                           double groups[], struct strings *notes);
