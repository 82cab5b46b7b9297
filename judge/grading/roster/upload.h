// upload.csv: the grades, in the form that the roster's own system imports.
//
// Canvas and Blackboard take every cell of an import for a change, so they get only the columns
// that name a student, the one assignment, and the rows that have a grade. Moodle skips a row that
// changed after the export, and gets its whole worksheet back.
#pragma once

#include "grading/roster/roster.h"

struct new_cells {
    char *grade, *comment; // NULL leaves the cell as it is
};

// Starts as {.roster, .history, .overwrite}.
struct upload {
    const struct roster *roster;
    // What this result folder has ever written: {ID: {"grades", "comments", "was_missing"}}.
    json_t *history;
    bool overwrite;          // replace grades that somebody else wrote
    struct new_cells *cells; // one a member
};

struct upload_grade {
    double score, max_score;
    bool late;
    const char *comment; // one line of plain text
};

// The score on the roster's own scale.
double upload_scale(const struct member *member, struct upload_grade grade);
// Returns NULL, or the grade in the student's cell if that is somebody else's and is kept.
const char *upload_set(struct upload *upload, const struct member *member,
                       struct upload_grade grade);
// A 0 that such a student gets meanwhile is replaced when the work arrives.
void upload_note_missing(struct upload *upload, const struct member *member);
// Adds to `history` the grades in `filled` that its `export` did not have.
void upload_recall(json_t *history, const struct roster *export, const struct roster *filled);
void upload_render(const struct upload *upload, struct buffer *out);
void upload_free(struct upload *upload);
