// The folder of results. One process at a time writes it, and a run changes all of it or nothing.
// What a person has changed in it is kept under another name.
//
// A run writes its files as drafts, in state/drafts. Once they are on the disk, that folder becomes
// state/committed, and its files are moved into place. Whoever opens the folder next throws away
// the drafts of a run that was killed, or finishes moving what it had committed.
#pragma once

#include <stdio.h>

#include "base/digest.h"
#include "base/error.h"
#include "base/json.h"

#define RESULTS_FILE "results.jsonl"
#define GRADES_FILE "grades.csv"
#define UPLOAD_FILE "upload.csv"
#define SIMILAR_FILE "similar.csv"
#define ADJUSTMENTS_FILE "adjustments.csv"
#define INDEX_PAGE "index.html"
#define FEEDBACK_FOLDER "feedback"
#define FEEDBACK_ZIP "feedback.zip"
#define CHANGED_ZIP "feedback-changed.zip"
#define JOURNAL_FILE "state/journal"
#define SOURCES_FILE "state/sources.jsonl"
#define JUDGED_ROWS_FILE "state/results.jsonl"
#define ROSTER_FILE "state/roster.csv"
#define UPLOADS_FILE "state/uploads.json"
#define TOTALS_FILE "state/totals.json"
#define OUTCOMES_FILE "state/outcomes.json"
#define SCORES_FILE "state/scores.json"
#define WRITTEN_FILE "state/written.json"
#define SIMILARITY_FILE "state/similarity.json"
#define MANIFEST_FILE "state/manifest.json"
// Each of these is there from the start of such a run until a run commits.
#define EXAM_MARK "state/unfinished-exam"
#define SHARD_MARK "state/unfinished-shard"
// With a download's digest after it, this stays until that download has gone in.
#define ADD_MARK "state/unfinished-add-"

// Starts as {0}.
struct folder {
    const char *path;
    int lock;
    json_t *written;         // the SHA-256 of each output, as the judge last wrote it
    char *backup;            // the path of the copy that this run made; or NULL
    bool replaces_edits;     // that copy has them, so no output needs to be set aside
    struct strings warnings; // of what was set aside or backed up
};
#define AUTO_FOLDER AUTO(folder_close)

// Makes it if need be. Each fails at once if another judge is in the way.
bool folder_open_to_write(const char *path, struct folder *folder, struct error *error);
bool folder_open_to_read(const char *path, struct folder *folder, struct error *error);
void folder_close(struct folder *folder);
bool folder_exists(const char *path);
// Whether a run was killed in it, so that its files may not belong together.
bool folder_is_unfinished(const struct folder *folder);

bool folder_has(const struct folder *folder, const char *name);
// NULL if it is absent or not JSON.
json_t *folder_get_json(const struct folder *folder, const char *name);
// Of the file as the commit will leave it. It is "" if there is none.
struct hash folder_digest(const struct folder *folder, const char *name);
// Appends those bytes. False if there are none, or over `limit`.
bool folder_read(const struct folder *folder, const char *name, size_t limit, struct buffer *bytes);
// Makes the file at once, unless it is there.
bool folder_create(const struct folder *folder, const char *name, const char *text,
                   struct error *error);

// These take effect with folder_commit. A file that already holds the bytes is left alone.
bool folder_put(const struct folder *folder, const char *name, const struct buffer *bytes,
                struct error *error);
bool folder_put_json(const struct folder *folder, const char *name, const json_t *value,
                     struct error *error);
bool folder_remove(const struct folder *folder, const char *name, struct error *error);
// For a file that a person may edit: an edited "a.csv" is kept as "a.edited-1.csv". With NULL
// for `bytes`, the file is removed.
bool folder_put_output(struct folder *folder, const char *name, const struct buffer *bytes,
                       struct error *error);
// The same, but whatever has that name now is replaced.
bool folder_put_new_output(struct folder *folder, const char *name, const struct buffer *bytes,
                           struct error *error);
// For a file that is named for its bytes, so that any others under that name are an edit.
bool folder_put_copy(struct folder *folder, const char *name, const struct buffer *bytes,
                     struct error *error);
bool folder_commit(const struct folder *folder, struct error *error);
// Copies the results to "backup-1", or the next such name that is free, and sets `backup`.
bool folder_back_up(struct folder *folder, struct error *error);

// A large file, written piece by piece. Starts as {0}.
struct draft {
    char *path;
    FILE *file;
};

bool draft_begin(const struct folder *folder, const char *name, struct draft *draft,
                 struct error *error);
// A failure is reported by draft_end.
void draft_add_line(struct draft *draft, const json_t *value);
bool draft_end(struct draft *draft, struct error *error);
void draft_free(struct draft *draft);
