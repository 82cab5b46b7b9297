// Which of a student's files answer which problem. Between two that fit, only the teacher picks.
#pragma once

#include "grading/matching/claims.h"
#include "grading/matching/selection.h"
#include "grading/results/adjustments.h"
#include "grading/results/row.h"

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
