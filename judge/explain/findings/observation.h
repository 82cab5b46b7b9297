// What a copy of the submission was seen to do on one case.
#pragma once

#include "explain/findings/findings.h"

// A place is a token of the subject's code; 0 is no place.

// One call that wrote to standard output.
struct printing {
    size_t at;             // the name of the function, such as printf
    size_t offset, length; // of its bytes in `output`
};

// Starts as {0}, which stands for "nothing could be seen".
struct observation {
    bool is_made;
    struct buffer output; // the start of what it printed, whether or not that was flushed
    struct printing *printings;
    size_t printing_count;
    size_t exit_at; // the return from main, or the call of exit, that ended it
};
#define AUTO_OBSERVATION AUTO(observation_free)

// Runs the traced build on the case, and charges the budget.
bool observe(struct subject *subject, const struct testcase *testcase,
             struct observation *observation, struct error *error);
void observation_free(struct observation *observation);
