// The folder of results. One process at a time writes it, each file appears whole, and the
// manifest is there only while all the others belong together. What a person has changed in it is
// renamed, never overwritten.
#pragma once

#include <stdio.h>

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
#define JOURNAL_FILE "state/journal"
#define SOURCES_FILE "state/sources.jsonl"
#define JUDGED_ROWS_FILE "state/results.jsonl"
#define ROSTER_FILE "state/roster.csv"
#define UPLOADS_FILE "state/uploads.json"
#define TOTALS_FILE "state/totals.json"
#define WRITTEN_FILE "state/written.json"
#define SIMILARITY_FILE "state/similarity.json"
#define MANIFEST_FILE "state/manifest.json"
#define OLD_UPLOAD_COPY "state/upload.csv" // the first release's

// Starts as {0}.
struct folder {
    const char *path;
    int lock;
    json_t *written;         // the SHA-256 of each output, as the judge last wrote it
    bool is_backed_up;       // so no output needs to be set aside
    struct strings warnings; // of what was set aside or backed up
};
#define AUTO_FOLDER AUTO(folder_close)

// Makes it if need be. Each fails at once if another judge is in the way.
bool folder_open_to_write(const char *path, struct folder *folder, struct error *error);
bool folder_open_to_read(const char *path, struct folder *folder, struct error *error);
void folder_close(struct folder *folder);
bool folder_exists(const char *path);

bool folder_has(const struct folder *folder, const char *name);
// NULL if it is absent or not JSON.
json_t *folder_get_json(const struct folder *folder, const char *name);
// Leaves the file alone if it already holds these bytes.
bool folder_put(const struct folder *folder, const char *name, const struct buffer *bytes,
                struct error *error);
bool folder_put_json(const struct folder *folder, const char *name, const json_t *value,
                     struct error *error);
void folder_remove(const struct folder *folder, const char *name);

// For a file that a person may edit: an edited "a.csv" first becomes "a.edited-1.csv". With NULL
// for `bytes`, the file is removed.
bool folder_put_output(struct folder *folder, const char *name, const struct buffer *bytes,
                       struct error *error);
// Copies the results to "backup-1", or the next such name that is free. Returns its path, or NULL.
char *folder_back_up(const struct folder *folder, struct error *error);

// A large file, written piece by piece. Starts as {0}.
struct draft {
    char *path, *final_path;
    FILE *file;
};

bool draft_begin(const struct folder *folder, const char *name, struct draft *draft,
                 struct error *error);
// A failure is reported by draft_commit.
void draft_add_line(struct draft *draft, const json_t *value);
bool draft_commit(struct draft *draft, struct error *error);
// Discards it unless it was committed.
void draft_free(struct draft *draft);
