// What came of judging one submission.
#pragma once

#include "evaluate/judge_case.h"
#include "problem/suite.h"

struct case_result {
    enum verdict verdict;
    bool sanitizer_objected, sanitizer_gave_up, is_near_limit, left_processes;
    float time_ms;
    int32_t memory_kib;
    double score;         // if it passed: points in a package, and otherwise 1
    double lost_share;    // outside a package: what its checker took of the case's points
    unsigned worse_views; // as its judgement has them
    char *judge_message;  // a checker program's, which no student may see; or NULL
    // The rest is set only if it failed.
    int failed_run; // counts from 1; the runs before it passed
    uint64_t answer_hash;
    char *reason;
    char *brief;  // the reason without any input or answer
    char *denied; // a call that the sandbox denied it, in words that the program chose; or NULL
};

// A note that teaches, and so is withheld in an exam.
struct remark {
    char *text;    // it may quote an input, or what a program printed
    char *brief;   // it quotes neither
    bool is_shown; // the problem lets students read the text
};

// Starts as {0}.
struct result {
    const struct suite *suite;
    struct limits limits;
    struct compilation compilation;
    struct compilation sanitized; // only with `sanitize`
    enum verdict verdict;
    char *message;
    double score;
    double *group_scores;      // NULL if it did not compile
    struct case_result *cases; // NULL if it did not compile
    size_t first_failure;      // the number of cases, if none failed
    struct judgement failure;  // of that case
    char *debug_output;        // of the first failing case, or else the first that has any
    size_t debug_case;
    struct deductions deductions;
    struct strings notes; // every reader gets these, so they hold nothing that a run produced
    struct remark *remarks;
    size_t remark_count;
    struct strings review; // why a teacher should look at it, although it has a grade
    char *held;            // why it has no grade until a teacher has looked; or NULL
};
#define AUTO_RESULT AUTO(result_free)

// That of the group's first failing case.
enum verdict result_group_verdict(const struct result *result, size_t group);
double result_group_score(const struct result *result, size_t group);
struct solution result_solution(const struct result *result);
// Sets the verdict, the message and the score from the cases, and adds notes.
void result_conclude(struct result *result);
#define TWO_VIEWS_REASON                                                                           \
    "It passes some cases only if an unfinished line is a prompt, and others only if that is "     \
    "part of the answer"
// Holds a concluded result, and says why in its message. The first reason stays.
void result_hold(struct result *result, const char *reason);
void case_result_free(struct case_result *result);
void result_free(struct result *result);
