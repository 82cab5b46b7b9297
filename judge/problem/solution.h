// Asks a built solution, in either form, for its answer to an input.
#pragma once

#include "problem/problem.h"
#include "run/run.h"

struct solution {
    const struct problem *problem;
    const struct program *executable;
    struct limits limits;
    int64_t varied_constant; // for an executable that was built with one
};

struct response {
    struct run run;
    bool answered; // it ended well, with exactly one answer
    int64_t answer;
};
#define AUTO_RESPONSE AUTO(response_free)

// All are thread-safe, and `stop` may be NULL. False means that the host failed.
bool solution_run(const struct solution *solution, const struct input *input,
                  const struct stop *stop, struct response *response, struct error *error);
// Sets `answered` to how many of the first inputs got an answer. A function gets them all in one
// process, which is far faster, but lets its globals carry over: confirm what matters with
// solution_run. The limits apply to that whole process.
bool solution_run_many(const struct solution *solution, const struct input inputs[], size_t count,
                       const struct stop *stop, int64_t answers[], size_t *answered,
                       struct error *error);
void response_free(struct response *response);
// The same solution with a sanitizer build, and room for the sanitizer's own overhead.
struct solution sanitized_solution(const struct solution *plain, const struct program *sanitized);

// Builds one of the problem's own programs, or takes it from the cache. That it does not compile
// is an ERROR_INPUT.
bool problem_program(const struct problem *problem, const char *path, enum form form,
                     const char *varied_constant, struct program *executable, struct error *error);
// Room for those programs, whatever the limits for students are.
struct limits generous_limits(const struct problem *problem);
