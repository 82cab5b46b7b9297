// Asks a built solution, in either form, for its answer to an input.
#pragma once

#include "execute/execute.h"
#include "problem/problem.h"

struct solver {
    const struct problem *problem;
    const struct executable *executable;
    struct limits limits;
    int64_t knob; // for an executable that was built with one
};

struct response {
    struct run run;
    bool answered; // it ended well, with exactly one answer
    int64_t answer;
};
#define AUTO_RESPONSE AUTO(response_free)

// All are thread-safe, and `stop` may be NULL. False means that the host failed.
bool solver_ask(const struct solver *solver, const struct input *input, const struct stop *stop,
                struct response *response, struct error *error);
// Sets `answered` to how many of the first inputs got an answer. A function gets them all in one
// process, which is far faster, but lets its globals carry over: confirm what matters with
// solver_ask. The limits apply to that whole process.
bool solver_ask_many(const struct solver *solver, const struct input inputs[], size_t count,
                     const struct stop *stop, int64_t answers[], size_t *answered,
                     struct error *error);
void response_free(struct response *response);

// Builds one of the problem's own programs, or takes it from the cache. That it does not compile
// is an ERROR_INPUT.
bool problem_program(const struct problem *problem, const char *path, enum form form,
                     const char *knob, struct executable *executable, struct error *error);
// Room for those programs, whatever the limits for students are.
struct limits generous_limits(const struct problem *problem);
