// What a run writes into the result folder, and what it tells the teacher.
#pragma once

#include "base/scratch.h"
#include "grading/matching/students.h"
#include "grading/results/records.h"
#include "grading/results/result_folder.h"
#include "grading/results/total.h"

// last_run.c: What the result folder held before this run, and what of it the run would lose.
#define MANIFEST_FORMAT 3

// Starts as {0}. Whichever release wrote the folder, all of this is in today's format.
struct last_run {
    const char *path;         // the folder from which to read its records
    struct scratch *upgraded; // that folder, if an earlier release wrote them
    int format;
    json_t *manifest;         // NULL unless it is whole
    json_t *outcomes;         // as outcomes_add fills it; or NULL
    json_t *uploads;          // the `history` of a struct upload, by column; or NULL
    const char *damaged_file; // one that is missing, or is not as that run left it; or NULL
    const char *why_back_up;  // though nothing is damaged or lost; or NULL
};
#define AUTO_LAST_RUN AUTO(last_run_free)

// Damage is no error here, but a folder from a later version of the judge is.
bool last_run_open(const struct folder *folder, struct last_run *last, struct error *error);
void last_run_free(struct last_run *last);
// The digests that a manifest keeps, by which the next run knows damage.
json_t *last_run_seal(const struct folder *folder);
// False if the folder has none.
bool last_run_seed(const struct last_run *last, uint64_t *seed);
// Backs the folder up, with a warning, if it is damaged or holds work that would be lost.
bool last_run_protect(struct folder *folder, const struct last_run *last,
                      const struct records *before, const struct records *now, struct error *error);
// Reads the folder's copy of the roster. `column` is NULL for the one that was used then.
bool last_run_roster(const struct folder *folder, const struct last_run *last, const char *column,
                     struct roster *roster, struct error *error);

// upgrade.c: The folders of earlier releases.

// Brings `last` to today's format, with its records in a temporary folder.
bool upgrade_last_run(const struct folder *folder, struct last_run *last, struct error *error);
// They read a download's times in the host's zone, whatever offset "due" had. It is an error if
// today's reading changes how late a student is.
bool upgrade_check_zone(const struct last_run *last, const struct class *class, const char *folder,
                        struct error *error);

// write.c: Writes the folder of results from the records. `grade` and `merge` both end here, which
// is why they write the same files.

// Part `index` of `count`, from 1.
struct shard {
    int index, count;
};

struct publication {
    struct folder *folder;
    const struct last_run *last; // of that folder
    // What all shards of one run share, and the manifest keeps: {"class": a digest of their inputs,
    // "downloads", "title", "problems": [{"id", "title", "max_score", "given"}], "seed", "late",
    // "exam", "overwrite", "warnings"}.
    const json_t *about;
    const struct outline *outline; // of that
    const struct roster *roster;
    struct adjustments *adjustments; // resolved
    const struct records *records;   // sorted
    struct shard shard;
    bool overwrite;
};

// Returns the summary, or NULL. A mistake in the adjustments is found before anything is written.
json_t *publish(const struct publication *publication, struct error *error);

// merge.c: Joins the folders of a sharded run into the one that a single run would have written.
#define MAX_SHARDS 10000

// Returns the summary, or NULL. Nothing is written unless every shard is there, once and whole.
json_t *merge_shards(const struct strings *shards, const char *out, bool overwrite,
                     struct error *error);

// set_scores.c: A score, a bonus or a lateness that the teacher sets is for the work that they saw.
// The folder remembers which that was, so that what the student hands in later cannot vanish behind
// the row.

// Sets each row's `is_outdated`. `before` are the last run's records.
bool set_scores_review(const struct publication *publication, const struct records *before,
                       struct error *error);

// summary.c: What a run of `grade` or `merge` tells at its end. docs/result-folder.md lists the
// keys.
json_t *summary_begin(const char *folder);
// `before` maps a problem's id to the student's outcome in the last run, and may be NULL.
void summary_add_student(json_t *summary, const struct transcript *student,
                         const struct total *total, const json_t *before);
// `from` and `to` are as outcome_to_json gives them; `from` may be NULL.
void summary_add_total(json_t *summary, const struct transcript *student, json_t *from, json_t *to);
// The gradebook's `cell` was kept, where the judge would have written `grade`.
void summary_add_kept(json_t *summary, const struct transcript *student, const char *cell,
                      double grade);
__attribute__((format(printf, 2, 3))) void summary_warn(json_t *summary, const char *format, ...);
bool summary_has_judge_errors(const json_t *summary);
void summary_render(const json_t *summary, struct buffer *out);

// todo.c: The top of the class report: each student about whom the teacher must decide something,
// with the reason and the lines of adjustments.csv that would settle it.

// The most pressing first.
enum todo_kind {
    TODO_HELD,
    TODO_UNLISTED,
    TODO_KEPT,
    TODO_REVIEW,
    TODO_MISSING,
    TODO_KIND_COUNT,
};

// Starts as {.adjustments, .summary}.
struct todo {
    const struct adjustments *adjustments;
    json_t *summary; // borrowed, for the warnings
    json_t *lists[TODO_KIND_COUNT];
};

void todo_add_student(struct todo *todo, const struct transcript *student,
                      const struct total *total, bool is_unlisted);
// The gradebook's `cell` holds a grade of somebody else's, out of `maximum`.
void todo_add_kept(struct todo *todo, const struct transcript *student, const struct total *total,
                   const char *cell, double maximum);
// [{"title", "items": [{"id", "name", "href", "problem", "reason", "lines"}]}]
json_t *todo_to_json(const struct todo *todo);
void todo_free(struct todo *todo);

// hand_back.c: feedback.zip has the students' feedback, under names by which Canvas or Moodle hands
// each to its owner, and in a form that opens under the name that it arrives with.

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
bool hand_back_add(struct hand_back *back, const struct transcript *shown,
                   const struct buffer *page, bool is_changed, struct error *error);
// A zip that would be empty is removed.
bool hand_back_end(struct hand_back *back, struct error *error);
void hand_back_free(struct hand_back *back);
