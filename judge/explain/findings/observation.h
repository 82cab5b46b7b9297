// What a copy of the submission was seen to do on one case.
//
// probes.c puts a probe at each loop, read, print and exit of the traced build, runtime/observe.h
// notes what they see, and observation.c reads the notes. A place is a token of the subject's code,
// and 0 is no place.
#pragma once

#include "explain/findings/findings.h"

// probes.c

enum probe_kind {
    PROBE_NONE,
    PROBE_LOOP,
    PROBE_RECURSION, // a function's call of itself
    PROBE_READ,      // of standard input
    PROBE_PRINT,
    PROBE_EXIT,
};

struct code_probe {
    enum probe_kind kind;
    size_t at, last; // its keyword or its function's name, and the end of its statement or call
};

// The first is PROBE_NONE. The caller frees the items.
struct code_probes {
    struct code_probe *items;
    size_t count;
};

// The last token of the statement that starts here; 0 if a macro makes that unclear.
size_t statement_end(const struct code *code, size_t at);
// Whether the submission defines a function of this name.
bool names_own_function(const struct code *code, size_t at);
struct code_probes probes_find(const struct code *code);
struct patch probes_patch(const struct code *code);
// What goes after runtime/trace.h in a copy that has that patch.
char *probes_runtime(void);

// observation.c

// A run is stopped after this many.
#define OBSERVED_STEPS 60000000

// One call that wrote to standard output, or one statement that starts with `cout <<`.
struct printing {
    size_t at;             // the name of the function, such as printf
    size_t offset, length; // of its bytes in `output`
};

// A read that stored less than it was asked to, at least once.
struct failed_read {
    size_t at, last;  // as in its probe
    bool has_read;    // it had worked before
    size_t stored;    // the items that it did store, the first time
    bool met_end;     // the input had ended then; otherwise it did not fit the format
    bool is_repeated; // it was failing over and over when the run ended
    bool left_at_end; // as `met_end`, for the last time
};

// Starts as {0}, which stands for "nothing could be seen".
struct observation {
    bool is_made;
    struct behaviour behaviour; // the copy's, which need not be the judged program's
    bool was_stopped;           // it used up its steps
    struct buffer output;       // the start of what it printed, whether or not that was flushed
    // In order, and only the first few thousand. Bytes that a macro printed belong to none. There
    // are none on a terminal, where what is judged is not what was printed.
    struct printing *printings;
    size_t printing_count;
    size_t exit_at; // the return from main, or the call of exit, that ended it
    // The loop or the recursion that took up the later half of a long run, and had not ended.
    struct code_probe busy;
    struct failed_read *failed_reads; // in the order of their first failures
    size_t failed_read_count;
};
#define AUTO_OBSERVATION AUTO(observation_free)

// Runs the traced build on the case, and charges the budget.
bool observe(struct subject *subject, const struct testcase *testcase,
             struct observation *observation, struct error *error);
// The same for the failing case. It is made once, whatever the budget, and belongs to the subject.
bool observe_failure(struct subject *subject, const struct observation **observation,
                     struct error *error);
// Adds what the notes say to an observation that has its `output`. Any bytes are safe.
void observation_read(const struct code *code, const struct buffer *bytes,
                      struct observation *observation);
// The call that printed this byte of `output`; or NULL.
const struct printing *printing_of(const struct observation *observation, size_t offset);
void observation_free(struct observation *observation);

// control_flow.c

// Names the read that failed, the loop that did not end, or the exit that gave a bad status.
bool find_in_control_flow(struct subject *subject, struct findings *findings, struct error *error);
// Adds a finding if a bad exit status is all that is wrong with the failing case.
bool find_in_exit_status(struct subject *subject, struct findings *findings, struct error *error);
// For a variable whose junk matters on this case. If that is because a read stored nothing in it,
// this adds a finding with no evidence; otherwise `finding` is NULL.
bool blame_read_for_unset(struct subject *subject, const struct testcase *testcase,
                          const struct variable *variable, struct findings *findings,
                          struct finding **finding, struct error *error);
