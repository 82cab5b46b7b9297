// The example submissions of a package, and what is expected of each.
#pragma once

#include "lang/source.h"
#include "problem/problem.h"

struct jury_submission {
    char *name;   // "accepted/fast.cpp"
    char *folder; // "accepted"
    struct source source;
    char *obstacle; // why the judge cannot run it, as in "is written in Java"; or NULL
    // Maps as in submissions.yaml, with "permitted", "required", "score" and "message". One that is
    // for some cases only has their glob in "cases". None if nothing is expected of it.
    json_t *rules;
    bool sets_time_limit; // a limit can be derived from it alone, on all cases
    bool may_bound_time;  // otherwise it can only raise one, where its rules forbid TLE
};

// Starts as {0}.
struct jury {
    struct jury_submission *items;
    size_t count;
};
#define AUTO_JURY AUTO(jury_free)

bool jury_read(const struct problem *problem, struct jury *jury, struct error *error);
void jury_free(struct jury *jury);
// Whether a derived limit must leave it time for the case of that path; for any case, if NULL.
bool bounds_time_limit(const struct jury_submission *submission, const char *path);
// Whether a glob of the format's matches the path, or a folder on the way to it.
bool glob_matches(const char *glob, const char *path);
