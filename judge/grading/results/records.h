// All that is known of each student, before the teacher's adjustments. A record is an object:
//
//   id, name
//   doubt     why the student was not taken for a member of the roster, if one seemed to fit
//   rows      one a problem, as judged
//   listings  for each row, the judged files as [{"name", "text"}], or null
//   handins   the student's files, as matching/handin.h stores them
//   answered  the ids of the problems whose rows are not missing, as keys
//   days_late  for each row, the most that the deadline or the roster makes it
//   choices   in a shard, [{"problem": its index, "file", "row", "listing"}] for each file that an
//   ambiguous row names
//
// A result folder keeps the rows in state/results.jsonl, and the rest in state/sources.jsonl.
#pragma once

#include "base/blob.h"
#include "base/files.h"
#include "grading/matching/handin.h"

// What is asked of all students at once, and so stays in memory.
struct brief {
    char *name;
    json_t *groups;   // each row's failure group, or null
    json_t *contents; // as handin_list_contents fills it
    // What state/scores.json keeps: {"all": a digest of all that was handed in, "files": {each of
    // handin_file_keys: whether it is in a listing}, "texts": a digest for each row of what was
    // judged, "answered", "days_late"}.
    json_t *work;
    struct handin newest; // as handin_place_from_json gives it
    bool is_team;         // a Moodle group handed it in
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
