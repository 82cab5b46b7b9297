// The search for an input, beyond the suite, on which a candidate fails.
#pragma once

#include "base/json.h"
#include "explain/stress_inputs.h"

struct search {
    const struct suite *suite;
    struct differential differential;
    size_t rounds; // the effort; SIZE_MAX goes on until the differential test is stopped
    progress_report *progress; // or NULL
    size_t tried;              // counts the inputs
    atomic_size_t unanswered;  // those of them that the reference failed on
};

// Sets `failure` to the first one in the order of the rounds, whatever the number of jobs.
bool search_run(struct search *search, struct failure *failure, struct error *error);
// Shrinks a wrong answer or a crash. An input that is over a limit stays as it is: the smallest
// such input is on the very edge, and would pass as often as not.
bool search_shrink(const struct search *search, struct failure *failure, struct error *error);
// Adds "verdict", "message" and "explanation", and "large_input" if that only describes the input.
void failure_describe(const struct solution *candidate, const struct failure *failure,
                      json_t *object);
// The input of such an object on one line: as JSON, or described if it is large.
char *failure_spell_input(const json_t *object);
