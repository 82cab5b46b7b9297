// adjustments.csv, where the teacher overrules the judge. It is read on every run, and never
// written once the teacher has changed it.
#pragma once

#include "grading/results/result_folder.h"
#include "grading/roster/roster.h"
#include "report/row.h"

#define WHOLE_ASSIGNMENT SIZE_MAX
#define GROUP_PREFIX "group:"
// A comment that goes on with an id gives a student the points of someone who is not on the roster.
#define HANDED_IN_AS "Handed in as "

// What a row may decide about the work that the teacher saw.
enum grant {
    GRANT_SCORE,
    GRANT_BONUS, // points added to one problem
    GRANT_LATE,
    GRANT_LINE, // where a comment stands
    GRANT_COUNT,
};

#define NOT_LISTED SIZE_MAX

// The line of a student's file that a comment is about.
struct comment_place {
    int line;     // from 1; 0 if it is about none
    char *file;   // as it was typed, perhaps "", until named_files_resolve finds it
    size_t row;   // whose listing has the file; or NOT_LISTED
    json_t *seen; // the "work" of a brief, as it was when the comment was written; or NULL
};

// One row of the file.
struct adjustment {
    int line;
    char *student; // as it was typed, until adjustments_resolve makes it an id
    bool is_group; // `student` is then the id of a group of like failures
    // A row for a Moodle group becomes one for each member, and the first is for the group's page.
    const char *team; // or NULL
    bool speaks_for_team;
    size_t problem; // the outline's marks are counted on from its problems
    bool has_score, has_add, has_days_late;
    double score, add;
    bool follows_alias; // it has no points of its own, and its score is that other total, if any
    int days_late;
    char *file, *comment; // "" if there is none
    struct comment_place place;
    bool is_outdated[GRANT_COUNT]; // it was written for work that the student has since replaced
};

#define SUGGESTED_COLUMNS 7

// Starts as {.separator = ','}.
struct adjustments {
    char *path;
    char separator;
    bool has_own_order; // the teacher has moved the columns, and these are their places
    size_t columns[SUGGESTED_COLUMNS];
    struct adjustment *items;
    size_t count;
    struct strings warnings;
};
#define AUTO_ADJUSTMENTS AUTO(adjustments_free)

// Makes the file if there is none.
bool adjustments_read(const struct folder *folder, const struct outline *outline,
                      struct adjustments *adjustments, struct error *error);
// Finds whom each row names. `names` maps the id of everyone in the class to their name.
bool adjustments_resolve(struct adjustments *adjustments, const json_t *names,
                         const struct roster *roster, struct error *error);
// Puts `rows` under the header, unless the file has been changed since it was made.
bool adjustments_prefill(const struct adjustments *adjustments, const char *rows,
                         struct error *error);
void adjustments_free(struct adjustments *adjustments);
void adjustment_free(struct adjustment *adjustment);
// Whether they are one name, apart from case and punctuation.
bool cells_agree(const char *a, const char *b);
// Data-frame libraries write the id 48211 as 48211.0.
char *cell_without_fraction(const char *cell);
// An input error that names the file and the row's line.
__attribute__((format(printf, 4, 5))) bool adjustment_fail(const struct adjustments *adjustments,
                                                           const struct adjustment *adjustment,
                                                           struct error *error, const char *format,
                                                           ...);
bool adjustment_has(const struct adjustment *adjustment, enum grant grant);
// The id of its problem, the name of its mark, or "".
const char *adjustment_subject(const struct adjustment *adjustment, const struct outline *outline);
// The id in a comment of HANDED_IN_AS; or NULL.
const char *adjustment_alias(const struct adjustment *adjustment);
// The row that gives another student the points for this one's work; or NULL.
const struct adjustment *adjustments_hand_over(const struct adjustments *adjustments,
                                               const char *id);
// Whether the row picks a file for this student.
bool adjustment_picks_for(const struct adjustment *adjustment, const char *id);

// A line for the teacher to paste into the file. NULL stands for an empty cell.
struct suggestion {
    const char *student, *problem, *score, *add, *late, *file, *comment;
};

json_t *adjustments_suggest(const struct adjustments *adjustments, struct suggestion suggestion);
