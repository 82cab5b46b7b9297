// A fixed set of inputs on which solutions are compared with each other, and their answer sheets.
#pragma once

#include "explain/duel.h"
#include "problem/suite.h"

enum mark {
    MARK_UNKNOWN, // too slow, or not asked
    MARK_RIGHT,
    MARK_WRONG,
    MARK_CRASH,
};

struct graded {
    enum mark mark;
    int64_t answer;
};

// Starts as {0}. The inputs are in order of size.
struct quiz {
    struct batch questions;
    int64_t *expected;
};

bool quiz_make(const struct suite *suite, const struct solver *reference, struct quiz *quiz,
               struct error *error);
void quiz_free(struct quiz *quiz);
// Each fills `sheet`, which has room for every question.
// A student's solution may keep state, so each question gets a process.
bool quiz_student(const struct quiz *quiz, const struct solver *student, int jobs,
                  const struct stop *stop, struct graded sheet[], struct error *error);
// A known mistake answers `count` questions, from `first` on, in as few processes as it can.
bool quiz_known(const struct quiz *quiz, const struct solver *known, size_t first, size_t count,
                const struct stop *stop, struct graded sheet[], struct error *error);
