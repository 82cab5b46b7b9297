// What passes between the server and the judges that it starts.
//
// Theory of operation
//
// Only a child loads a problem. It reads its terms from standard input, as JSON, where no other
// user can see the seed, and prints one JSON object. `judge describe` (describe.c) prints the
// course, and `judge run --served` (ruling.c) prints a ruling. Any other end of a child is a
// failure of the host or of the problem, and its cause is for the teacher alone.
#pragma once

#include "grading/assignment.h"
#include "serve/serve.h"

// child.c

struct errand {
    const struct strings *arguments; // those after the program's name
    const json_t *terms;
    int seconds; // or 0 for no bound
    int stop;    // the child is ended when this descriptor can be read
};

// NULL is an ERROR_INPUT if the child found the teacher's files at fault. The child dies with the
// thread that calls this.
json_t *child_run(const struct errand *errand, struct error *error);
// Waits until `stop` can be read, but no longer than that; true if it can.
bool is_stopped_within(int stop, int milliseconds);

// describe.c

// The terms are {"seed"}, which is the one to practise on. It makes the cases of that seed.
json_t *describe_course(const struct strings *problems, const struct judge_options *judging,
                        const json_t *terms, struct error *error);
// Whether a student may run their code on an input of their own.
bool takes_own_input(const struct problem *problem);

// ruling.c

// The terms are {"id", "title", "points", "seed", "kind"}, the offer's "secrets" and "listed",
// and "input", a path, for a try on one. `paths` has the folder of the student's files. Returns
// {"shown": {"report", "html"}, "gist", "key"}, where the key is that of the problem as it was
// loaded.
json_t *rule_on_attempt(const char *problem, const struct strings *paths,
                        const struct judge_options *judging, const json_t *terms,
                        struct error *error);
// The ruling on an attempt that has no verdict, through no fault of the student's.
json_t *ruling_of_failure(const struct offer *offer, const char *message, const char *cause);

// secrets.c: Each try may show one more case, so none may be shown that is also one that grades.
// A group whose `show` the teacher wrote is left as it is.

// Test files are the same for everybody, so only their verdicts are shown.
void hide_test_files(struct problem *problem);
// A declared case is secret unless another seed makes it differ. This holds nothing of any input.
json_t *find_secret_cases(const struct suite *suite, struct error *error);
// `secrets` is what that returned, perhaps for an earlier version of the problem.
void mark_secret_cases(struct problem *problem, const struct suite *suite, const json_t *secrets);
// Changes a full report, so that the student's copy has only the verdict of each hidden case.
void withhold_secret_cases(const struct problem *problem, json_t *full);
