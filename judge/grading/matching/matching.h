// Which of a student's files answer which problem.
#pragma once

#include "base/json.h"
#include "evaluate/evaluate.h"
#include "explain/explain.h"
#include "grading/matching/students.h"
#include "grading/results/adjustments.h"
#include "lang/plan.h"
#include "report/row.h"

// classify_files.c: What each file of a hand-in is, and what its text and its name say about the
// problem it is for.
struct candidate {
    const struct submitted_file *file;
    struct source source;
    struct hash content;
    struct links links;
    problem_set taken_by; // those that take its language
    problem_set defines;  // those whose function it defines
    problem_set attempts; // those whose function it names, perhaps with a slip or broken syntax
    problem_set script_defines; // for Python, where that alone does not make it the answer
    problem_set named_for;
    problem_set numbered_for; // "q2.c" is for the second
    problem_set listed_for;   // by the assignment's or the problem's "files"
    problem_set picked_for;   // in adjustments.csv
    problem_set claims;       // set by claims.c; empty if nothing says
    problem_set passes;       // set by claims.c: those whose samples it was seen to pass
    bool has_main;
    bool is_test;    // its main calls a problem's function, and it defines none
    bool is_program; // it reads input and is no test, so it may be an answer by itself
    bool is_helper;  // another file calls or imports it
    bool is_spare;   // it passes no samples, and each problem has a better file
    bool is_used;    // it is among the best for some problem
};

// Starts as {.class, .student, .handin}.
struct inventory {
    const struct class *class;
    const struct student *student;
    const struct handin *handin;
    struct candidate items[MAX_SOURCE_FILES];
    size_t count;
    struct strings errors; // files that cannot be read, each with the reason
    struct strings others; // files that are not code
    problem_set blocked;   // those that an unreadable source is named for
    problem_set mistaken;  // those that a document or the like is named for
    bool lost_unnamed;     // a source or an archive whose name says nothing cannot be read
    bool lost_other;       // so it is with a file that is no code
};
#define AUTO_INVENTORY AUTO(inventory_free)

// `picks` are the files that the teacher chose. Each counts even if it is a copy of another.
bool inventory_take(struct inventory *inventory, const struct strings *picks, struct error *error);
void inventory_free(struct inventory *inventory);
// Whether the one calls a function that only the other defines, or imports it.
bool candidate_uses(const struct candidate *user, const struct candidate *other);
problem_set all_problems(const struct class *class);
// The index in `names` of the pattern that a file's name fits; SIZE_MAX if there is none.
size_t listed_place(const char *name, const struct strings *names);

// claims.c: Which problems each source of a hand-in is for. The first of these that says anything
// decides: the teacher's pick, the lists of files, the function that it defines, samples that it
// passes, its name, and which problem is still unanswered.

enum sample_result {
    PASSES_NONE,
    PASSES_SOME,
    PASSES_ALL,
};

struct judge_options sample_options(const struct judge_options *judging);
enum sample_result sample_result_of(const json_t *report);

// Builds a source for a problem and runs it on the samples. False means that the host failed.
struct sample_runner {
    bool (*run)(void *context, size_t problem, const struct source *source,
                enum sample_result *result, struct error *error);
    void *context;
};

// Sets each candidate's `claims` and `is_spare`.
bool find_claims(struct inventory *inventory, const struct sample_runner *runner,
                 struct error *error);

// selection.c: The files of a hand-in that go with one source to one problem. The build links only
// those of them that it needs.

// Starts as {0}.
struct selection {
    const struct handin *handin;
    size_t problem;
    const struct submitted_file **files; // the principal one first
    size_t count;
    bool is_picked; // for make: the teacher chose the principal file
    bool is_open;   // all that was handed in is for this problem, and the teacher chose no file
};
#define AUTO_SELECTION AUTO(selection_free)

void selection_free(struct selection *selection);

// These are thread-safe.
bool submission_load(const struct selection *selection, const struct build_recipe *recipe,
                     struct source *source, struct error *error);
// The same, in the language that it is to be built in. This may start a compiler.
bool submission_prepare(const struct class *class, const struct selection *selection,
                        struct source *source, struct error *error);
bool submission_load_file(const struct submitted_file *file, struct source *source,
                          struct error *error);
// The SHA-256 of the principal file's own bytes.
bool submission_sha256(const struct selection *selection, struct hash *sha256, struct error *error);
struct selection selection_around(const struct inventory *inventory,
                                  const struct candidate *principal, size_t problem);
// Whether one program can hold only one of them, as the answer to the problem.
bool are_alternatives(const struct inventory *inventory, const struct candidate *a,
                      const struct candidate *b, size_t problem);

// made.c: The same for a problem that make builds. The Makefile chooses among the files, so none is
// a rival of another, and all that was handed in goes along.

// Its files are only the sources. It is empty if nothing is for that problem.
struct selection made_select(struct inventory *inventory, size_t problem);
bool made_load(const struct selection *selection, const struct build_recipe *recipe,
               struct source *source, struct error *error);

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
    bool is_tie;                 // it is ambiguous since several files fit equally well
    bool has_only_documents;     // that is why it is unreadable
    struct selection *choices;   // other files that the teacher might pick
    size_t choice_count;
};

// Fills in one match a problem, for one hand-in whose claims are known.
void match_inventory(struct inventory *inventory, struct match *matches);
void match_free(struct match *match);
// These two apply if the selected files fail. The first says why there is no grade, or is NULL.
char *match_why_held(const struct match *match);
void match_list_doubts(const struct match *match, struct strings *sentences);

// match_student.c: Which of the hand-ins counts for each problem, and the teacher's picks among
// them.

// Fills in one match a problem. A pick that fits no file is an input error.
bool match_student(const struct class *class, const struct student *student,
                   const struct adjustments *adjustments, const struct sample_runner *runner,
                   struct match *matches, struct error *error);

// match_alone.c: Matches the files that `judge run` was given as those of a class of one.

// All that matching needs of a problem that stands alone. It owns nothing. The `listed` names play
// a part only if the hand-in has one of them, since a server's editor may give another.
struct part part_alone(const struct problem *problem, const struct strings *listed,
                       const struct handin *handin);
// `source` has all of the submission's code, and is cut down to what `judge grade` would build.
// Where that would give no grade, the likeliest file is judged, and the report is held.
json_t *report_on_submission(struct explain_context *context, const struct judge_options *judging,
                             const struct submission *submission, struct source *source,
                             struct error *error);
// Only cuts `source` down, for a command that gives no grade and has no samples at hand.
bool submission_choose(const struct problem *problem, const struct judge_options *judging,
                       const struct submission *submission, struct source *source,
                       struct error *error);

// kept_work.c: For --add: the work that a result folder holds from earlier runs.

// The system that named most of it; LAYOUT_FILE if none did.
enum layout kept_work_layout(const char *folder);
// Puts it before what each student of the class has handed in now.
bool class_add_kept_work(struct class *class, const char *folder, struct error *error);
