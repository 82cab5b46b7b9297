// Names the mistakes that belong to C and C++ rather than to a problem.
//
// Theory of operation
//
// Suspicions come from the tokens (patterns.c) and from the compiler's warnings (warnings.c,
// formats.c). A suspicion alone is at most a warning. It becomes the cause of a failure only with
// evidence from a run, since a false hint is worse than none:
//
//   - its repair, made in a copy of the source (patch.c), cures the failing case (repairs.c);
//   - the answer changes with what one unset variable holds (trace.c);
//   - a sanitizer stops on its line;
//   - the right answer is there, but is delivered wrongly (output.c, printed_text.c);
//   - it accounts for the stack, the memory or the blocked call (resources.c).
//
// Code that is not compiled (directives.c) or never called is not a cause. Where several places
// could account for what a run showed, the finding has no line.
//
// The judged program is never changed, and no repair is shown.
#pragma once

#include "explain/findings/subject.h"
#include "run/sanitizer.h"

// Adds the suspicions. It starts no process.
void find_suspicions(const struct subject *subject, struct findings *findings);
// Gives ranked findings for a subject that has its failing case and its traced build. `fault` is
// what a sanitizer saw on that case, if anything. With `is_form_known`, a difference in white
// space, letter case or number format has explained the failure already.
bool find_causes(struct subject *subject, struct fault *fault, bool is_form_known,
                 struct findings *findings, struct error *error);
// Weighs the findings against the fault, adds any that the fault itself shows, and ranks them.
void conclude_findings(const struct subject *subject, const struct fault *fault,
                       struct findings *findings);
