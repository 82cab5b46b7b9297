// What a run writes into the result folder, and what it tells the teacher.
#pragma once

#include "base/error.h"
#include "base/json.h"
#include "grading/results/adjustments.h"
#include "grading/results/last_run.h"
#include "grading/results/records.h"
#include "grading/results/total.h"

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

// Sets each row's `is_outdated`. `briefs` are those of the last run, by id, and `problems` is
// [{"id"}].
bool set_scores_review(const struct folder *folder, const json_t *briefs,
                       const struct records *records, const json_t *problems,
                       struct adjustments *adjustments, struct error *error);

// summary.c: What a run of `grade` or `merge` tells at its end. docs/grading-reference.md lists the
// keys.
json_t *summary_begin(const char *folder);
// `before` maps a problem's id to the student's outcome in the last run, and may be NULL.
void summary_add_student(json_t *summary, const json_t *student, const struct total *total,
                         const json_t *before);
// `from` and `to` are as total_outcome gives them; `from` may be NULL.
void summary_add_total(json_t *summary, const json_t *student, json_t *from, json_t *to);
// The gradebook's `cell` was kept, where the judge would have written `grade`.
void summary_add_kept(json_t *summary, const json_t *student, const char *cell, double grade);
__attribute__((format(printf, 2, 3))) void summary_warn(json_t *summary, const char *format, ...);
bool summary_has_judge_errors(const json_t *summary);
void summary_render(const json_t *summary, struct buffer *out);

// tables.c: The tables for a spreadsheet: grades.csv and similar.csv.
void grades_add_heading(const json_t *problems, struct buffer *out);
void grades_add_student(const json_t *record, const struct total *total, struct buffer *out);
// `similar` is as similarity_find gives it.
void similar_render(const json_t *problems, const json_t *similar, struct buffer *out);
