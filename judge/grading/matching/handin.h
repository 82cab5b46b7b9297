// The files that one student handed in with one download. The result folder stores them, so that
// --add can match and judge them again.
#pragma once

#include "base/blob.h"
#include "base/digest.h"
#include "grading/download/download.h"
#include "grading/lateness.h"

// How a `doubt` about a time ends.
#define ADD_WITH_WORKSHEET                                                                         \
    "Add their download again with its own worksheet as --roster, or give the score and any days " \
    "late."

// Starts as {0}. Each string may be NULL.
struct handin {
    struct submitted_file *files;
    size_t file_count;
    struct handin_time timing;
    bool is_draft;
    bool has_counters;  // Canvas may have put "-1" into its names
    bool is_loose;      // its files lay beside other students', and are named for the student
    bool is_added;      // it came by --add
    bool is_superseded; // a later attempt on Blackboard counts instead, unless the teacher picks it
    bool is_new;        // it is the newest in this run's download
    bool is_untimed;    // its timing is only that of the hand-in before it
    bool is_double;     // its `doubt` is about another student of this run, and is not stored
    char *team;         // the group that handed it in
    char *account;      // Brightspace's number for the student or the group
    char *filed_as;     // the name of its file or folder, where no system chose that
    char *doubt;        // tells the teacher why it is not known whether or when these files count
    int64_t
        attachment; // the highest number that Canvas gave its files; later files get higher ones
    char *feedback_name;
    char *feedback_file; // the student's file whose name Canvas will give to the feedback
    char *served_for;    // the id of the problem that the student chose on a server
    // The first release stored only the text that was judged for each problem. Such a hand-in is
    // for that problem alone, and has a fixed row if its text is not enough to judge it again.
    char *problem;
    json_t *fixed_row;
};

void handin_add_file(struct handin *handin, struct submitted_file file);
// Whether anything says if it is late. Canvas does so even by leaving out its mark.
bool handin_is_timed(const struct handin *handin);
// Whether `a` is known to have been handed in before `b`.
bool handin_precedes(const struct handin *a, const struct handin *b);
void handin_free(struct handin *handin);
// NULL on failure.
json_t *handin_to_json(const struct handin *handin, struct error *error);
// Only what a stored hand-in says of when it came. It needs no freeing.
struct handin handin_times_from_json(const json_t *json);
// Adds the files' bytes to `blobs`.
bool handin_from_json(const json_t *json, struct blob_store *blobs, struct handin *handin,
                      struct error *error);
// A stored file as a listing would have it; NULL if its bytes were not kept.
json_t *handin_file_text(const json_t *file);
// Has a key for each file of a stored hand-in, with the file as its value. Two hand-ins with the
// same keys are the same work.
json_t *handin_file_keys(const json_t *json, bool drops_counters);
// Adds {DIGEST: whether it came by --add} for each file of a stored hand-in.
void handin_list_contents(const json_t *json, json_t *contents);
