// Which of a student's files answer which problem.
#pragma once

#include "base/json.h"
#include "evaluate/evaluate.h"
#include "explain/context.h"
#include "grading/matching/classify_files.h"
#include "grading/matching/students.h"
#include "grading/results/adjustments.h"
#include "grading/results/row.h"

// samples.c: A trial of a program on a problem's samples, which tells an answer from the student's
// other files.
enum sample_result {
    PASSES_NONE,
    PASSES_SOME,
    PASSES_ALL,
};

struct judge_options sample_options(const struct judge_options *judging);
enum sample_result sample_result_of(const json_t *report);

// claims.c: Which problems each source of a hand-in is for. The first of these that says anything
// decides: the teacher's pick, the lists of files, the function that it defines, samples that it
// passes, its name, and which problem is still unanswered.

// Builds a source for a problem and runs it on the samples. False means that the host failed.
struct sample_runner {
    bool (*run)(void *context, size_t problem, const struct source *source,
                enum sample_result *result, struct error *error);
    void *context;
};

// Sets each candidate's `claims` and `is_spare`.
bool find_claims(struct inventory *inventory, const struct sample_runner *runner,
                 struct error *error);

// load_submission.c: Makes the files that were selected for a problem into a source to judge.

// Starts as {0}.
struct selection {
    const struct handin *handin;
    size_t problem;
    const struct submitted_file **files; // the principal one first
    size_t count;
    bool is_open; // all that was handed in is for this problem, and the teacher chose no file
};
#define AUTO_SELECTION AUTO(selection_free)

void selection_free(struct selection *selection);

// These are thread-safe.
bool submission_load(const struct class *class, const struct selection *selection,
                     struct source *source, struct error *error);
bool submission_load_file(const struct submitted_file *file, struct source *source,
                          struct error *error);
// The SHA-256 of the principal file's own bytes.
bool submission_sha256(const struct selection *selection, struct hash *sha256, struct error *error);

// selection.c: The files of a hand-in that go with one source to one problem. The build links only
// those of them that it needs.
struct selection selection_around(const struct inventory *inventory,
                                  const struct candidate *principal, size_t problem);
// Whether one program can hold only one of them, as the answer to the problem.
bool are_alternatives(const struct inventory *inventory, const struct candidate *a,
                      const struct candidate *b, size_t problem);

// match.c: Which of a student's files answer which problem. Between two that fit, only the teacher
// picks.

// A file that cannot be read may have been the real answer. That matters only if the judged one
// fails.
enum doubt {
    DOUBT_NONE,
    DOUBT_REVIEW,
    DOUBT_HOLD,
};

// Starts as {0}.
struct match {
    enum row_status status;      // ROW_GRADED if there are files to judge
    const struct handin *handin; // the newest that has anything for the problem; or NULL
    struct selection selection;  // those files
    char *message;               // why there are none; or else a note, or NULL
    enum doubt doubt;            // what follows if those files fail
    char *review;                // why the teacher should look in any case, or NULL
    bool has_passing_rival;      // one of the choices passes the samples, and no list rules it out
    bool has_only_documents;     // that is why it is unreadable
    struct selection *choices;   // other files that the teacher might pick
    size_t choice_count;
};

// Fills in one match a problem. A pick that fits no file is an input error.
bool match_student(const struct class *class, const struct student *student,
                   const struct adjustments *adjustments, const struct sample_runner *runner,
                   struct match *matches, struct error *error);
void match_free(struct match *match);

// match_alone.c: Matches the files that `judge run` was given as those of a class of one.

// Leaves in `source` what `judge grade` would build. Starts as {0}.
struct lone_match {
    char *note;         // what was left out, or NULL
    char *held;         // why there is to be no grade, or NULL
    bool only_if_fails; // the hold is lifted if the program is accepted
};
#define AUTO_LONE_MATCH AUTO(lone_match_free)

bool match_alone(struct explain_context *context, const struct judge_options *judging,
                 struct source *source, struct lone_match *outcome, struct error *error);
void lone_match_free(struct lone_match *outcome);

// kept_work.c: For --add: the work that a result folder holds from earlier runs.

// Puts it before what each student of the class has handed in now.
bool class_add_kept_work(struct class *class, const char *folder, struct error *error);
