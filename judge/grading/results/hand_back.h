// feedback.zip: the students' feedback, under names by which Canvas or Moodle hands each to its
// owner, and in a form that opens under the name that it arrives with.
#pragma once

#include "grading/results/results.h"
#include "grading/results/total.h"

struct zip {
    const char *name;
    struct draft draft;
    struct archive *archive; // NULL until it has a file
};

struct hand_back {
    const struct publication *publication;
    struct zip all, changed;
    // The students whose pages changed since the folder last had no such zip, as keys. It is NULL
    // in the first run.
    json_t *changed_ids;
    size_t carried;          // how many of them are from earlier runs
    bool has_teams;          // some Moodle group has a folder in a download
    json_t *teams_done;      // as keys
    struct strings left_out; // the ids of those whose feedback has nowhere to go
    struct strings warnings;
};

struct hand_back hand_back_begin(const struct publication *publication);
// `shown` is what the student's `page` was made from.
bool hand_back_add(struct hand_back *back, const json_t *shown, const struct buffer *page,
                   bool is_changed, struct error *error);
// A zip that would be empty is removed.
bool hand_back_end(struct hand_back *back, struct error *error);
void hand_back_free(struct hand_back *back);

// A copy of what html.h calls a student, with the rows as the student may see them.
json_t *student_as_shown(const json_t *about, const json_t *student);
