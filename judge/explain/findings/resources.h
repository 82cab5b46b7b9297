// What took the stack or the memory, and what made the call that the sandbox blocked.
#pragma once

#include "explain/findings/subject.h"
#include "run/sanitizer.h"

// May move the fault of a stack overflow to the array that caused it.
bool find_in_resources(struct subject *subject, struct fault *fault, struct findings *findings,
                       struct error *error);
