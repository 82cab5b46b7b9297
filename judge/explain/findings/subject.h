// A submission under examination, and the runs that may still be spent on it.
#pragma once

#include "evaluate/result.h"
#include "explain/findings/warnings.h"

// How one run came out, in enough detail to tell whether a change made any difference.
struct behaviour {
    enum verdict verdict; // VERDICT_SKIPPED if the budget was spent
    uint64_t answer_hash;
};

// The places that could each have done what a run showed. Starts as {0}.
struct candidates {
    size_t count; // it stops at 2
    size_t only;  // the token, if there is just one; else 0, which is no place
};

// One thread uses it at a time.
struct subject {
    const struct result *result;
    struct solution solution; // the judged program, with limits that suit these runs
    struct code code;
    struct warnings warnings;
    struct compilation traced; // see trace.c
    struct budget budget;
    int repair_builds; // how many may still be made
    // Only a rejected submission has these.
    const struct testcase *failing_case;
    const struct judgement *failure;
};

// The judged build's warnings are all that it has until trace_build.
struct subject subject_make(const struct source *source, const struct result *result);
void subject_free(struct subject *subject);
// The options of the judged build.
struct compile_options subject_options(const struct subject *subject);
// As compile_patched, with the sanitizers.
bool subject_build_sanitized(const struct subject *subject, const struct patch *patch,
                             const char *prefix, struct compilation *build, struct error *error);
// Runs any build of the submission, and charges the budget.
bool subject_run(struct subject *subject, const struct program *program,
                 const struct testcase *testcase, struct behaviour *behaviour, struct error *error);
bool behaviour_of(const struct problem *problem, const struct judgement *judgement,
                  struct behaviour *behaviour, struct error *error);
bool behaviour_equal(struct behaviour a, struct behaviour b);
// The step that visits at most `count` of the suite's cases, evenly spread.
size_t subject_stride(const struct subject *subject, size_t count);
// False if the token is in a function that nothing calls.
bool subject_may_run(const struct subject *subject, size_t at);
// Leaves out a place that cannot run.
void candidates_add(struct candidates *candidates, const struct subject *subject, size_t at);
