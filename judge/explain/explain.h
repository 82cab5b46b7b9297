// Why a submission was rejected. Nothing here can change a verdict or a score.
#pragma once

#include "evaluate/evaluate.h"
#include "explain/context.h"
#include "explain/growth.h"
#include "explain/path.h"
#include "run/sanitizer.h"

// Starts as {0}; each part stays so where it does not apply or was not reached in time.
struct explanation {
    struct failure failure; // the simplest failing input found
    char *reason;           // how it fails there
    char *debug_output;
    struct path path;
    const char *mistake, *hint; // constants, or the context's
    struct fault fault;
    char *fault_source; // the text of the fault's line
    struct growth growth;
    char *error_text; // why a part is missing, if the host or the problem is at fault
};
#define AUTO_EXPLANATION AUTO(explanation_free)

// Thread-safe. Returns within three seconds, with the best that it has by then.
void explain(struct explain_context *explain_context, const struct source *source,
             const struct result *result, int jobs, struct explanation *explanation);
void explanation_free(struct explanation *explanation);
