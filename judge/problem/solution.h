// Asks a built solution, in either form, for its answer to a case. Whether that answer is right is
// the checker's business.
#pragma once

#include "problem/declared/answer.h"
#include "problem/problem.h"
#include "run/run.h"
#include "sandbox/sandbox.h"

// A bound on optional work, such as explaining a failure. It counts processes and their input, so
// a busy host does the same work as an idle one. Time counts only beyond what a run is allowed,
// which an ordinary program never reaches. That is what keeps a slow one to a few seconds.

// One thread uses a budget at a time. A NULL budget has no end.
struct budget {
    double runs;        // in starts of a native process
    double overtime_ms; // only slow and hanging programs spend any
};

// What one process of that program costs, given that many bytes of input.
struct budget budget_cost(const struct program *program, const struct outcome *outcome,
                          int64_t input_bytes);
void budget_spend(struct budget *budget, struct budget cost);
bool budget_is_spent(const struct budget *budget);

struct solution {
    const struct problem *problem;
    const struct program *program;
    struct limits limits;
    int64_t varied_constant; // for a program that was built with one
    bool has_no_cutoff;      // it may print up to the output limit, however wrong that is
};

// Starts as {0}.
struct response {
    struct run run;
    bool answered;         // it ended as it should, and what it gave can be read as an answer
    struct blob answer;    // its output, or what that was decoded to
    struct answer decoded; // holds a declared problem's answer
};
#define AUTO_RESPONSE AUTO(response_free)

// The answers to the first of several cases. Starts as {0}.
struct answers {
    struct buffer *items;
    size_t count;
};
#define AUTO_ANSWERS AUTO(answers_free)

// Both are thread-safe, and `stop` may be NULL. False means that the host failed.
bool solution_run(const struct solution *solution, const struct testcase *testcase,
                  const struct stop *stop, struct response *response, struct error *error);
// Goes on until a case gets no answer, or the budget is spent. A function gets them all in one
// process, which is far faster, but lets its globals carry over: confirm what matters with
// solution_run. The limits apply to that whole process.
bool solution_run_many(const struct solution *solution, const struct testcase cases[], size_t count,
                       const struct stop *stop, struct budget *budget, struct answers *answers,
                       struct error *error);
// False if each case costs it a process.
bool solution_shares_process(const struct solution *solution);
void response_free(struct response *response);
void answers_free(struct answers *answers);
// Room for the case's working folder, and for those of the problem's checker and interactor.
struct room case_room(const struct problem *problem, const struct testcase *testcase);
// Whether the run exited with the status that the case expects.
bool ended_as_expected(const struct run *run, const struct testcase *testcase);

struct solution reference_solution(const struct problem *problem, const struct program *reference);
// The same solution with a sanitizer build, and room for the sanitizer's own overhead.
struct solution sanitized_solution(const struct solution *plain, const struct program *sanitized);
