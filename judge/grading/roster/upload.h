// upload.csv: the grades, in the form that the roster's own system imports.
//
// Canvas and Blackboard take every cell of an import for a change, so they get only the columns
// that name a student, the one assignment, and the rows that have a grade. Moodle skips a row that
// changed after the export, and gets its whole worksheet back.
#pragma once

#include "base/digest.h"
#include "grading/roster/roster.h"

struct new_cells {
    char *grade, *comment; // NULL leaves the cell as it is
};

// Starts as {.roster, .history, .overwrite}.
struct upload {
    const struct roster *roster;
    // What this result folder has written: {ID: {"grades": the latest last, "comments",
    // "was_missing", "zero_in": the digest of the export whose 0 for missing work was replaced}}.
    json_t *history;
    bool overwrite;          // replace grades that somebody else wrote
    struct new_cells *cells; // one a member
    struct hash export;      // of the roster, once it is needed
};

struct upload_grade {
    double score, max_score;
    const char *comment; // one line of plain text
};

// The score on the roster's own scale.
double upload_scale(const struct member *member, struct upload_grade grade);

enum upload_outcome {
    UPLOAD_SET,
    UPLOAD_EXCUSED,
    UPLOAD_KEPT,          // the cell has somebody else's grade
    UPLOAD_REPLACED_ZERO, // which was given while the work was missing
    UPLOAD_SET_ZERO,      // in place of an earlier grade
};

enum upload_outcome upload_set(struct upload *upload, const struct member *member,
                               struct upload_grade grade);
// A 0 that such a student gets meanwhile is replaced when the work arrives.
void upload_note_missing(struct upload *upload, const struct member *member);
// Adds to `history` the grades in `filled` that its `export` did not have.
void upload_recall(json_t *history, const struct roster *export, const struct roster *filled);
void upload_render(const struct upload *upload, struct buffer *out);
void upload_free(struct upload *upload);
