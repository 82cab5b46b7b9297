// One submission on a suite of cases.
//
// Theory of operation
//
// evaluate.c builds the submission, and workers take cases from a schedule (schedule.c). Each case
// goes to judge_case.c, which runs it and asks the problem's checker (checkers/) about the answer.
// result.c then turns the cases' verdicts into the verdict and the score of the whole (score.c).
#pragma once

#include "evaluate/result.h"

// evaluate.c

// The options that `run` and `grade` share. All zero is a valid default, apart from the seed.
struct judge_options {
    uint64_t seed;
    int jobs;
    enum form form;
    int time_limit_ms, memory_limit_mib; // 0 for the problem's own
    bool all;                            // run the cases after a group's first failure too
    bool samples_only;                   // or the first few cases, where there are no samples
    bool sanitize;
    bool review;       // look for faults in accepted work too
    bool caches_build; // for a problem's own solution, whose warnings nobody reads
    bool no_explain;
    bool exam; // reveal no input, answer or hint
};

// Thread-safe. False means that the host failed, and there is no grade.
bool evaluate(const struct suite *suite, const struct source *source,
              const struct judge_options *judging, struct result *result, struct error *error);
// Only its first step. A language that the problem does not take is a build that failed.
bool build_submission(const struct problem *problem, const struct source *source, enum form form,
                      struct compilation *compilation, struct error *error);

// score.c: Passes the verdicts and scores of the cases up through the problem's tree of groups.
struct grade {
    enum verdict verdict; // VERDICT_SKIPPED if it depends on a case that was not run
    double score;
};

// `cases` has a grade for each of the problem's, and `groups` receives a score for each group. By
// the legacy rules, a partial score may come with VERDICT_AC. A group that loses its points to
// `require_pass` adds a note.
struct grade grade_cases(const struct problem *problem, const struct grade cases[], double groups[],
                         struct strings *notes);

// readings.c: A second chance for a submission whose failure may be due to how the test files were
// read.

// Judges it again in each other reading of the suite in which it may do better, and leaves the best
// result. That result's `suite` is the reading's, so whatever runs a case again gives the same
// bytes.
bool try_other_readings(const struct source *source, const struct judge_options *judging,
                        struct result *result, struct error *error);
// False if a checker program fails on the teacher's own answers in this reading, or rejects one.
bool reading_suits_checker(struct suite *reading);

// rules.c: Checks a course's rules on a submission that has been built and run.

// Adds a deduction for each broken rule, and takes their points off the result's score. A rule that
// cannot be checked costs nothing, and puts the result up for review. False means that the host
// failed.
bool check_rules(const struct rules *rules, const struct source *source, struct result *result,
                 struct deductions *deductions, struct error *error);

// time_limit.c: The time limit of a package that states none, from the time that its accepted
// submissions take.
bool time_limit_is_derived(const struct problem *problem);
// Gives the problem's own limit, or the derived one, which is measured once and kept in the cache.
// For the latter, it adds a sentence to `notes` unless that is NULL. Thread-safe.
bool time_limit_find(const struct suite *suite, int jobs, int *ms, struct strings *notes,
                     struct error *error);
