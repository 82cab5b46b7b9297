// Why a submission was rejected. Nothing here can change a verdict or a score.
//
// Theory of operation
//
// An explanation has parts, and each appears when the problem has what it needs. Any problem gives
// the failing case, how its output differs (difference.c), the line at which a sanitizer stops, and
// the mistakes that belong to the language (findings/). Known-wrong solutions give a hint (hints/).
// A declaration gives a smaller failing input (shrink.c), and the growth of a slow solution's time
// (growth.c). review.c turns some of the same means on accepted work.
//
// Each part has a budget of runs and of CPU time, so a file gets the same explanation on a busy
// host as on an idle one.
#pragma once

#include "evaluate/result.h"
#include "explain/context.h"
#include "explain/difference.h"
#include "explain/failure.h"
#include "explain/findings/finding.h"
#include "explain/growth.h"
#include "explain/path.h"
#include "run/sanitizer.h"

// Starts as {0}; each part stays so where it does not apply.
struct explanation {
    struct failure failure; // the simplest failing input found
    char *reason;           // how it fails there
    enum difference_kind difference;
    char *debug_output;
    struct path path;
    const char *mistake, *hint; // constants, the context's, or a finding's
    struct fault fault;
    char *fault_source;       // the text of the fault's line
    struct findings findings; // ranked; they point into the source
    bool names_files;         // the submission has several, so a line needs its file
    struct growth growth;
    char *error_text; // why a part is missing, if the host or the problem is at fault
};
#define AUTO_EXPLANATION AUTO(explanation_free)

// Thread-safe. It may take the result's `failure` for its own.
void explain(struct explain_context *context, const struct source *source, struct result *result,
             int jobs, struct explanation *explanation);
void explanation_free(struct explanation *explanation);
