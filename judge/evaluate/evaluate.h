// One submission on a suite of cases.
#pragma once

#include "evaluate/verdict.h"
#include "problem/suite.h"

// The options that `run` and `grade` share. All zero is a valid default, apart from the seed.
struct judge_options {
    uint64_t seed;
    int jobs;
    enum form form;
    int time_limit_ms, memory_limit_mib; // 0 for the problem's own
    bool all;                            // run the cases after a group's first failure too
    bool sanitize;
    bool no_explain;
    bool exam; // reveal no input, answer or hint
};

struct case_result {
    enum verdict verdict;
    bool sanitizer_objected, sanitizer_gave_up;
    float time_ms;
    int32_t memory_kib;
    char *reason; // NULL unless it failed
};

// Starts as {0}.
struct result {
    const struct suite *suite;
    struct limits limits;
    struct compilation compilation;
    struct compilation sanitized; // only with `sanitize`
    enum verdict verdict;
    char *message;
    int score;
    struct case_result *cases; // NULL if it did not compile
    size_t first_failure;      // the number of cases, if none failed
    char *debug_output;        // of the first failing case, or else the first that has any
    struct strings notes;
};
#define AUTO_RESULT AUTO(result_free)

// Thread-safe. False means that the host failed, and there is no grade.
bool evaluate(const struct suite *suite, const struct source *source,
              const struct judge_options *judging, struct result *result, struct error *error);
void result_free(struct result *result);
// That of the group's first failing case.
enum verdict result_group_verdict(const struct result *result, size_t group);
struct solution result_solution(const struct result *result);
// What a function printed, or what a program wrote to standard error; NULL if nothing.
char *debug_output_of(const struct solution *solution, const struct run *run);
