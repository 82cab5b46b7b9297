// What a run writes into the result folder, and what it tells the teacher.
#pragma once

#include "base/files.h"
#include "base/scratch.h"
#include "grading/matching/handin.h"
#include "grading/matching/students.h"
#include "grading/results/adjustments.h"
#include "grading/results/result_folder.h"
#include "report/row.h"

// records.c: All that is known of each student, before the teacher's adjustments. A record is an
// object:
//
//   id, name
//   doubt     why the student was not taken for a member of the roster, if one seemed to fit
//   rows      one a problem, as judged
//   listings  for each row, the judged files as [{"name", "text"}], or null
//   handins   the student's files, as matching/handin.h stores them
//   answered  the ids of the problems whose rows are not missing, as keys
//   days_late  for each row, the most that the deadline or the roster makes it
//   choices   in a shard, [{"problem": its index, "file", "row", "listing"}] for each file that an
//             ambiguous row names
//
// A result folder keeps the rows in state/results.jsonl, and the rest in state/sources.jsonl.

// What is asked of all students at once, and so stays in memory.
struct brief {
    char *name;
    json_t *groups;   // each row's failure group, or null
    json_t *contents; // as handin_list_contents fills it
    // What state/scores.json keeps: {"all": a digest of all that was handed in, "files": {each of
    // handin_file_keys: whether it is in a listing}, "texts": a digest for each row of what was
    // judged, "answered", "days_late"}.
    json_t *work;
    struct handin newest; // as handin_times_from_json gives it
    bool is_team;         // a Moodle group handed it in
    bool is_served;       // some of it came through `judge serve`
};

struct stored_record {
    char *id;
    struct brief brief;
    struct blob rows, rest;
};

// Starts as {0}. The records lie in a file, so that memory does not grow with the class.
struct records {
    struct blob_store file;
    struct stored_record *items;
    size_t count;
};

bool records_add(struct records *records, const json_t *record, struct error *error);
bool records_replace(struct records *records, size_t index, const json_t *record,
                     struct error *error);
void records_sort(struct records *records);
// They must be sorted. NULL if nobody has that id.
const struct stored_record *records_find(const struct records *records, const char *id);
// Each is NULL on failure. The rows are most of a record.
json_t *records_get_without_rows(const struct records *records, size_t index, struct error *error);
json_t *records_get(const struct records *records, size_t index, struct error *error);
void records_free(struct records *records);
// Those of a result folder, sorted, with nothing but their briefs, which have no groups.
struct records records_read_briefs(const char *folder);
// Sets the keys that sum up the rows.
void record_note_rows(json_t *record, const json_t *rows);

// Reads the records of a result folder in turn.
struct record_reader {
    struct lines rows, sources;
    bool skips_rows; // for a caller that wants only the files
    bool is_damaged;
};
#define AUTO_RECORD_READER AUTO(record_reader_close)

struct record_reader record_reader_open(const char *folder);
// NULL at the end, and once `is_damaged` is set.
json_t *record_reader_next(struct record_reader *reader);
void record_reader_close(struct record_reader *reader);

// total.c: One student's grade. Each problem is rescaled to its points and adjusted; then come the
// sum with the marks, lateness, and the adjustments of the whole assignment.

// What the teacher must decide before there is a total.
struct total_question {
    const char *problem; // NULL if it is about all
    char *message;
    json_t *lines; // those of adjustments.csv that would settle it
};

struct total {
    enum row_status status; // graded if some rows are, and the rest are merely missing
    double score, max_score;
    bool late;
    bool days_assumed; // a penalty by the day was taken for work whose time is not known
    uint64_t settled;  // a bit a problem
    json_t *changes;   // to the sum, as [{"change", "comment"}]
    struct hand_mark *marks;
    size_t mark_count;
    bool awaits_marks;
    bool is_unmarked; // nothing else keeps it from being graded
    double late_penalty;
    struct total_question *questions;
    size_t question_count;
    struct strings slips; // warnings of rows that may not say what the teacher meant
};
#define AUTO_TOTAL AUTO(total_free)

struct grade_rules {
    const struct outline *outline;
    struct late_policy late;
    clock_time due; // or 0
    const struct adjustments *adjustments;
};

// Gives each row that follows another student's total that score. `records` are sorted.
bool total_follow_aliases(const struct grade_rules *rules, struct adjustments *adjustments,
                          const struct records *records, struct error *error);
// Rewrites each row that changes: its own numbers move to "judged", and "changes" says why. The
// student gets the total too, and borrows its changes and marks.
struct total total_compute(const struct grade_rules *rules, struct transcript *student);
// Whether the teacher has decided the score, so that the problem needs no further look.
bool total_is_settled(const struct total *total, size_t problem);
// That of a row's status, or "unmarked".
const char *total_status_name(const struct total *total);
void total_free(struct total *total);

// last_run.c: What the result folder held before this run, and what of it the run would lose.
#define MANIFEST_FORMAT 3

// Part `index` of `count`, from 1.
struct shard {
    int index, count;
};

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
    // From the manifest. A number that makes no sense is 0.
    struct shard shard;
    int student_count;
    bool has_roster, was_exam;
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

struct publication {
    struct folder *folder;
    const struct last_run *last; // of that folder
    // What all shards of one run share, and the manifest keeps: {"class": a digest of their inputs,
    // "downloads", "title", "problems": [{"id", "title", "max_score", "given"}], "seed", "late",
    // "exam", "against", "overwrite", "warnings"}.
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

// tables.c: grades.csv and similar.csv.
void grades_add_heading(const struct grade_rules *rules, struct buffer *out);
void grades_add_student(const struct grade_rules *rules, const struct transcript *student,
                        const struct total *total, struct buffer *out);
// `similar` is as similarity_find gives it.
void similar_render(const struct outline *outline, const json_t *similar, struct buffer *out);

// merge.c: Joins the folders of a sharded run into the one that a single run would have written.
#define MAX_SHARDS 10000

// Returns the summary, or NULL. Nothing is written unless every shard is there, once and whole.
json_t *merge_shards(const struct strings *shards, const char *out, const struct strings *against,
                     bool overwrite, struct error *error);

// outdated.c: A score, a bonus or a lateness that the teacher sets is for the work that they saw.
// The folder remembers which that was, so that what the student hands in later cannot vanish behind
// the row.

// Sets each row's `is_outdated`. `before` are the last run's records.
bool outdated_rows_find(const struct publication *publication, const struct records *before,
                        struct error *error);

// named_files.c: The files that rows of adjustments.csv name.

// Finds the place of each comment on a line. One that new work has outdated is current again if its
// own file is unchanged. It is an error if there is no such line, or if two rows pick rival files.
bool named_files_resolve(const struct publication *publication, struct error *error);

// summary.c: What a run of `grade` or `merge` tells at its end. docs/result-folder.md lists the
// keys.
json_t *summary_begin(const char *folder);
// `before` maps a problem's id to the student's outcome in the last run, and may be NULL.
void summary_add_student(json_t *summary, const struct transcript *student,
                         const struct total *total, const json_t *before);
// `from` and `to` are each a total, or the name of its status; `from` may be NULL.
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
    TODO_MARKS,
    TODO_UNLISTED,
    TODO_KEPT,
    TODO_REVIEW,
    TODO_MISSING,
    TODO_KIND_COUNT,
};

// Starts as {.adjustments, .group_lines}.
struct todo {
    const struct adjustments *adjustments;
    json_t *lists[TODO_KIND_COUNT];
    struct strings warnings;  // for the summary; they say again what an item says
    struct strings mark_rows; // those of adjustments.csv that wait for a score
    json_t *group_lines;      // as in class_notes
};

// `member` is NULL for a student who is not on the roster, or if there is none.
void todo_add_student(struct todo *todo, const struct transcript *student,
                      const struct total *total, const struct member *member, bool is_unlisted);
// The gradebook's `cell` holds a grade of somebody else's, out of `maximum`, where the judge would
// have written `ours`.
void todo_add_kept(struct todo *todo, const struct transcript *student, const struct total *total,
                   const char *cell, double maximum, double ours);
// The rows for the marks that are still to be given, each with its newline.
char *todo_mark_rows(const struct todo *todo);
// [{"title", "count", "items": [{"id", "name", "href", "problem", "reason", "lines"}]}].
// The section of marks has a "note", and those rows as its "block".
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
