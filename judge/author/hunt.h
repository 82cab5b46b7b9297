// The search for an input, beyond the suite, on which a suspect fails.
#pragma once

#include "author/bait.h"
#include "base/json.h"

// Told of long work as it goes, from any thread. `total` is 0 where there is no known end.
typedef void progress_report(const char *what, size_t done, size_t total);

struct hunt {
    const struct suite *suite;
    struct duel duel;
    size_t rounds;             // the effort; SIZE_MAX goes on until the duel is stopped
    progress_report *progress; // or NULL
    size_t tried;              // counts the inputs
    atomic_size_t unanswered;  // those of them that the reference failed on
};

// The most inputs in one round.
size_t hunt_round_size(const struct duel *duel);
// Sets `failure` to the first one in the order of the rounds, whatever the number of jobs.
bool hunt_run(struct hunt *hunt, struct failure *failure, struct error *error);
// Shrinks a wrong answer or a crash. An input that is over a limit stays as it is: the smallest
// such input is on the very edge, and would pass as often as not.
bool hunt_shrink(const struct hunt *hunt, struct failure *failure, struct error *error);
// Adds "verdict", "message" and "explanation", and "large_input" if that only describes the input.
void hunt_describe(const struct solver *suspect, const struct failure *failure, json_t *object);
// The input of such an object on one line: as JSON, or described if it is large.
char *hunt_spell_input(const json_t *object);
