// Searches for an input on which one submission fails.
#pragma once

#include "evaluate/evaluate.h"
#include "explain/explain.h"

// search.c: The search for an input, beyond the suite, on which a candidate fails.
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

// stress.c
struct stress_request {
    const struct judge_options *judging;
    int seconds;
    bool save; // pin what is found in problem.json
    progress_report *progress;
};

// The report that docs/commands.md describes. A submission that does not compile is an
// ERROR_INPUT.
json_t *stress_submission(const struct suite *suite, const struct source *source,
                          const struct stress_request *request, struct error *error);
void render_stress(const json_t *report, bool colour, struct buffer *out);

// pin.c: Adds a pinned case to a problem.json.

// Sets `name` to the case that holds the input, as GROUP/NAME. The file is replaced whole or not
// at all, and is left alone if it pins that input already.
bool pin_input(const char *folder, const struct input *input, char **name, bool *is_new,
               struct error *error);

// first_failure.c: A built solution on the suite, up to its first failure. That is all that a
// verdict needs, and it spares a slow solution the time limit of every further group.

// Starts as {0}.
struct first_failure {
    struct failure failure; // its verdict is VERDICT_SKIPPED if every case passed
    size_t failed_case;
    double slowest_ms;    // of the cases that passed
    int64_t peak_kib;     // likewise
    unsigned worse_views; // likewise
    double doubted_ms;    // if the caller sets it, a case that takes longer is timed again
};
#define AUTO_FIRST_FAILURE AUTO(first_failure_free)

// Thread-safe. `order` lists the index of every case; NULL stands for the listed order.
bool first_failure_find(const struct suite *suite, const struct solution *solution,
                        const size_t order[], struct first_failure *first, struct error *error);
// A busy host can add to a run's CPU time, and never takes from it. So while `ms` is over
// `doubted_ms`, this runs the case again, a few times at most, and keeps the best time.
bool time_again(const struct solution *solution, const struct testcase *testcase, double doubted_ms,
                double *ms, struct error *error);
enum verdict first_failure_verdict(const struct first_failure *first);
// "small/ties-2: expected 3, got 5", once a case has failed.
char *first_failure_message(const struct first_failure *first, const struct solution *solution);
void first_failure_free(struct first_failure *first);
