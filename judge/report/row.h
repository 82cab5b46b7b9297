// A class's results as structs. JSON is how they are stored, and what a template is filled from;
// the code in between reads these. Their strings are borrowed from the JSON, and are "" where it
// has none.
#pragma once

#include "base/json.h"
#include "evaluate/verdict.h"

// In the order in which they hold up a student's total.
enum row_status {
    ROW_GRADED,
    ROW_MISSING,
    ROW_AMBIGUOUS,
    ROW_UNREADABLE,
    ROW_JUDGE_ERROR,
};

struct row_points {
    enum row_status status;
    double score, max_score; // the score is 0 unless it is graded
};

// A line of results.jsonl: one student and one problem. It is a report with a few more keys.
struct row {
    json_t *json;
    const char *student, *problem; // their ids
    enum row_status status;
    double score, max_score;  // the score is 0 unless it is graded
    struct row_points judged; // before any rescaling or adjustment
    bool late;
    int days_late;     // 0 unless the assignment has a late policy
    bool days_assumed; // it is known to be late, but not by how much
    bool is_disputed;  // the roster disagrees on how late it is
    int days_marked;   // by the roster, if so
    bool has_verdict;
    enum verdict verdict;
    const char *message, *submission, *source_sha256, *compile_log;
    json_t *groups, *cases, *deductions, *explanation; // each may be NULL
    json_t *review, *candidates;                       // and so may these
    // The teacher's, as [{"change", "comment"}]; or NULL. A comment on a line also has "line", from
    // 1, and "file": the name in the row's listing, or the path of a file that was not judged.
    json_t *changes;
};

const char *row_status_name(enum row_status status);
// A row that has no known status, or is graded and has no score, counts as the judge's error.
struct row row_parse(json_t *json);
// Whether work was handed in, but has no grade.
bool row_is_held(const struct row *row);
// What was never handed in is not late.
bool row_is_late(const struct row *row);
// Names the students who fail a problem in the same way, and is the same on every run. NULL if the
// row is no failure.
char *row_failure_group(const struct row *row);
// The score of a row or a total, or its status if it has none.
json_t *outcome_to_json(enum row_status status, double score);
// Adds the row to {ID: {PROBLEM: outcome}}.
void outcomes_add(json_t *outcomes, const struct row *row);

// Points that a person gives, as for style. An outline's have only a name and a maximum.
struct hand_mark {
    const char *name;
    double max_score;
    bool is_given;
    bool is_reopened; // it was given for other work, and the teacher is asked about that
    double score;
    json_t *changes; // as [{"change", "comment"}]; or NULL
};

// One student's rows, and what they come to.
struct transcript {
    const char *id, *name;
    const char *doubt; // why they were not taken for a member of the roster
    const char *href;  // the address of their page, from the class page
    struct row *rows;  // one a problem; each holds a reference to its JSON
    size_t count;
    const json_t *groups;   // for each row, the id of its group of like failures, or null
    const json_t *listings; // for each row, the judged files as [{"name", "text"}], or null
    const json_t *handins;
    const struct hand_mark *marks; // as many as the outline has, once the total is computed
    size_t mark_count;
    bool has_total;
    bool awaits_marks; // there is work, and no total until the teacher has given every mark
    double score, max_score;
    double late_penalty; // the points that lateness took from the score
    json_t *changes;     // what was done to the sum, as [{"change", "comment"}]; or NULL
};
#define AUTO_TRANSCRIPT AUTO(transcript_free)

// Of a stored record. It has no total yet.
struct transcript transcript_parse(const json_t *record);
// A copy, with the rows as the student may see them.
struct transcript transcript_as_shown(const struct transcript *whole, bool is_exam);
// "Quill, Ada (48211)", or the id alone.
char *transcript_label(const struct transcript *student);
void transcript_free(struct transcript *transcript);

struct outline_problem {
    const char *id, *title;
    double max_score;    // to which each row is rescaled
    const json_t *given; // {LANGUAGE: the code that every student was handed}
};

// What the pages and tables need of an assignment.
struct outline {
    const char *title;
    bool is_exam;
    struct outline_problem *problems;
    size_t count;
    struct hand_mark *marks;
    size_t mark_count;
};

// Of a result folder's manifest.
struct outline outline_parse(const json_t *manifest);
void outline_free(struct outline *outline);
