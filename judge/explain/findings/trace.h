// The traced build: a copy of the submission behind runtime/trace.h, in which each run chooses what
// every unset variable and every new block holds.
#pragma once

#include "explain/findings/subject.h"
#include "run/sanitizer.h"

// Sets `traced` and, if that builds, replaces `warnings` with its own, which are more.
bool trace_build(struct subject *subject, struct error *error);
// Adds a finding if what the program does on this case depends on memory that it never set. It has
// evidence only if that memory accounts for `judged`, which is what the judged program did.
bool trace_unset(struct subject *subject, const struct testcase *testcase, struct behaviour judged,
                 struct findings *findings, struct error *error);
// Tests an index out of bounds by giving every array and block a few spare items. The fault is
// incidental if that cures nothing, and with zeros in them the wrong answer is the same. If the
// program then stops at another fault, that one takes its place.
bool trace_overrun(struct subject *subject, struct fault *fault, struct error *error);
// Tests an overflow by making the arithmetic on its line give other results. The fault is
// incidental if the wrong answer stays the same.
bool trace_overflow(struct subject *subject, struct fault *fault, struct error *error);
// Sets `at` to the line whose request takes the program past the memory limit on the failing case,
// or to 0 if none does.
bool trace_heap(struct subject *subject, size_t *at, struct error *error);
