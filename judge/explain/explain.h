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
// Each part has a budget of runs (problem/solution.h), so a file gets the same explanation on a
// busy host as on an idle one.
#pragma once

#include <pthread.h>

#include "evaluate/checkers/checker.h"
#include "evaluate/evaluate.h"
#include "evaluate/judge_case.h"
#include "evaluate/result.h"
#include "explain/findings/findings.h"
#include "explain/hints/hints.h"
#include "explain/input_list.h"
#include "problem/solution.h"
#include "problem/suite.h"
#include "run/sanitizer.h"

// context.c: What explaining needs from a problem. It is built on the first rejection, so an
// accepted submission pays nothing for it, and is then shared by all threads.

// Starts as {.suite}.
struct explain_context {
    const struct suite *suite;
    pthread_mutex_t programs_lock, mistakes_lock;
    bool has_programs;
    struct program reference, path_hook;
    struct mistakes mistakes;
    struct probes probes, transposed;
};
#define AUTO_EXPLAIN_CONTEXT AUTO(explain_context_free)

// Each is thread-safe, and does nothing once it has succeeded.
// A declared problem's reference and path hook.
bool explain_load_programs(struct explain_context *context, struct error *error);
// The known mistakes and the probes.
bool explain_load_mistakes(struct explain_context *context, int jobs, struct error *error);
// The transposed probes, after explain_load_mistakes.
bool explain_load_transposed(struct explain_context *context, struct error *error);
// After explain_load_programs.
struct solution explain_reference(const struct explain_context *context);
void explain_context_free(struct explain_context *context);

// hints/match.c: Names a student's mistake by its behaviour. The context has its mistakes.

// Finds the known mistake whose wrong answers are most like the student's; NULL if none convinces.
bool match_mistake(struct explain_context *context, const struct solution *student, int jobs,
                   const struct mistake **found, struct error *error);

// difference.c: How a wrong output differs from the expected one, where it differs in only one
// respect.
enum difference_kind {
    DIFFERENCE_CONTENT,
    DIFFERENCE_WHITESPACE,
    DIFFERENCE_CASE,
    DIFFERENCE_NUMBER_FORMAT,
    DIFFERENCE_EXTRA_TEXT,
    DIFFERENCE_LAST_NEWLINE, // only where lines are looked for
    DIFFERENCE_BYTES,        // what differs is no text
};

struct difference_words {
    const char *id;
    const char *mistake, *hint; // NULL for DIFFERENCE_CONTENT and DIFFERENCE_BYTES
};

// For texts that `comparison` finds different.
enum difference_kind classify_difference(const struct comparison *comparison, struct blob expected,
                                         struct blob got);
// For a line that was looked for and not found.
enum difference_kind classify_absence(const struct ruling *ruling);
// Whether what standard error should hold, and does not, is in the output.
bool errors_went_to_output(const struct problem *problem, const struct testcase *testcase,
                           const struct run *run);
const struct difference_words *difference_words(enum difference_kind kind);

// A case on which a solution fails, and how it fails there. Its functions are in differential.c.

// Starts as {0}, whose verdict VERDICT_SKIPPED stands for "none".
struct failure {
    struct testcase testcase; // its bytes are a suite's, or those below
    struct judgement judgement;
    struct input input; // the same input as values, if the problem is declared
    struct buffer input_bytes, answer_bytes;
};
#define AUTO_FAILURE AUTO(failure_free)

static inline bool failure_is_empty(const struct failure *failure) {
    return failure->judgement.verdict == VERDICT_SKIPPED;
}

// For a case of the suite. The judgement is left to the caller.
bool failure_set_case(struct failure *failure, const struct problem *problem,
                      const struct testcase *testcase, struct error *error);
// Frees `to`, gives it what `from` holds, and leaves `from` empty.
void failure_move(struct failure *to, struct failure *from);
void failure_free(struct failure *failure);

// path.c: The best path through a grid, as the problem's hook tells it. The judge only passes it
// on.
struct step {
    int row, col;
    char *label;
};

// Starts as {0}; `caption` is NULL if there is no path.
struct path {
    char *caption;
    struct step *steps;
    size_t count;
};

// A hook that fails or names a cell outside the grid is an ERROR_INPUT.
bool path_find(const struct problem *problem, const struct program *hook, const struct input *input,
               struct path *path, struct error *error);
void path_free(struct path *path);

// growth.c: Why a solution is slow: its time on ever larger parts of the input that was too much
// for it.

enum growth_kind {
    GROWTH_UNCLEAR,
    GROWTH_HANGS,  // even on the smallest input
    GROWTH_SUDDEN, // quick, then stuck
    GROWTH_EXPONENTIAL,
    GROWTH_POLYNOMIAL,
};

struct timing {
    char size[32]; // such as "14x14"
    double scale;  // the number of items, or the value of a lone number
    double time_ms;
};

// Starts as {0}; `summary` is NULL if nothing was measured.
struct growth {
    enum growth_kind kind;
    struct timing *finished;
    size_t finished_count;
    char *summary;
    const char *advice; // the end of the summary, which names no size
    struct input stuck; // the smallest part known to be too slow for the real limits; or empty
};

// For a result whose first failure is a TLE.
bool growth_measure(const struct result *result, struct growth *growth, struct error *error);
const char *growth_name(enum growth_kind kind);
void growth_free(struct growth *growth);

// explain.c

// Starts as {0}; each part stays so where it does not apply.
struct explanation {
    struct failure failure; // the simplest failing input found
    bool is_stand_in;       // it was found afresh, since the case that failed is secret
    char *reason;           // how it fails there
    enum difference_kind difference;
    enum form_difference form;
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

// form.c: Hints on the form of an output, which are the same in every problem and language.

enum difference_kind difference_of(const struct ruling *ruling);
// Sets the explanation's `form`, by asking whether other failing cases differ as its own does.
bool measure_form(const struct result *result, struct explanation *explanation,
                  struct error *error);
// It has no hint if the form is not what is wrong.
struct difference_words hint_at_form(const struct result *result,
                                     const struct explanation *explanation);

// differential.c: Differential testing: a candidate against the reference, on inputs of the judge's
// choosing.

// One thread uses it at a time.
struct differential {
    struct solution candidate, reference;
    enum verdict wanted;     // the failure that counts; VERDICT_SKIPPED for any
    const struct stop *stop; // or NULL
    struct budget *budget;   // or NULL
    int jobs;
    // Each input gets its own process. This turns itself on when sharing one proves misleading.
    bool one_by_one;
    size_t unanswered;    // counts the inputs that the reference failed on
    size_t longest_round; // how many inputs are tried at once, at most; 0 for any number
};

// Replaces `failure` with that of the first input that fails, and sets `index` to its place. Such a
// failure is confirmed by fresh runs of both. If none is found before the test is over, `index` is
// `count` and `failure` is left alone. An input that the validator rejects, or that the reference
// cannot answer, is passed over.
bool differential_first_failure(struct differential *test, const struct input inputs[],
                                size_t count, size_t *index, struct failure *failure,
                                struct error *error);
// False if each input costs the candidate a process.
bool differential_is_quick(const struct differential *test);
// It was stopped, or its budget is spent.
bool differential_is_over(const struct differential *test);

// edits.c: Looks for one small change with which the submission passes every case. That may be an
// accident, so its line is only a place to look, and the change is never shown.

// Puts a finding for each such line before those that are ranked already.
bool find_edits(struct explain_context *context, const struct subject *subject,
                struct findings *findings, struct error *error);

// threads.c: Failures that depend on how threads and processes are scheduled. There, a change that
// seems to cure a failure may only have been lucky, so no cause is looked for by trial.

// Whether the problem expects that this program can do something else on the same input.
bool result_may_vary(const struct result *result, const struct source *source);
// Whether several more runs all fail as that one did.
bool fails_steadily(const struct solution *solution, const struct failure *failure, bool *is_steady,
                    struct error *error);
// Each runs another build on the case, and leaves `fault` alone if that shows nothing.
bool find_race(const struct subject *subject, const struct solution *student,
               const struct testcase *testcase, struct fault *fault, struct error *error);
bool find_waits(const struct subject *subject, const struct testcase *testcase, struct fault *fault,
                struct error *error);

// review.c: Looks for faults behind the points that a submission earned. No grade moves.

// Adds to the result's `remarks` and `review`. It always asks whether the result depends on memory
// that was never set. Accepted work is also told of sure mistakes that its text or its warnings
// show, and with the option `review` it is searched for more. Thread-safe.
void review_result(struct explain_context *context, const struct source *source,
                   const struct judge_options *judging, const struct explanation *explanation,
                   struct result *result);

// shrink.c: From a failing input to one that is small enough to work by hand.

// Improves `failure` until no edit and no search finds a simpler one, or the test is over.
bool minimise(struct differential *test, struct failure *failure, struct error *error);

// stand_in.c: Another input to show, where the case that failed is secret.

// `found` starts empty, and stays so if nothing else fails as `test` wants. It has its own budget.
bool find_stand_in(const struct result *result, struct differential test, struct failure *found,
                   struct error *error);
// The same for a TLE, with an input that is small enough to show.
bool find_slow_stand_in(const struct result *result, struct differential test,
                        struct failure *found, struct error *error);

// stress_inputs.c: The inputs that a search tries. They come in rounds; each round has one size and
// one way of drawing, and depends only on the suite's seed and its own number.

// After this many rounds, every kind has had its turn.
#define STRESS_KINDS 12

// Thread-safe. Fills an empty list with up to `max_inputs` inputs.
bool stress_round(const struct suite *suite, size_t round, size_t max_inputs,
                  struct input_list *list, struct error *error);
// The most inputs in one round.
size_t stress_round_size(const struct differential *differential);
// Tries one round's inputs, as differential_first_failure does. `tried` counts them up to the
// failure, and is 0 if the test was over first.
bool stress_try_round(const struct suite *suite, size_t round, struct differential *test,
                      size_t *tried, struct failure *failure, struct error *error);
