// The folder of results. One process at a time writes it, each file appears whole, and the
// manifest is there only while all the others belong together.
#pragma once

#include <stdio.h>

#include "base/error.h"
#include "base/json.h"

#define RESULTS_FILE "results.jsonl"
#define GRADES_FILE "grades.csv"
#define UPLOAD_FILE "upload.csv"
#define INDEX_PAGE "index.html"
#define FEEDBACK_FOLDER "feedback"
#define JOURNAL_FILE "state/journal"
#define SOURCES_FILE "state/sources.jsonl"
#define ROSTER_FILE "state/roster.csv"
#define UPLOAD_COPY "state/upload.csv"
#define MANIFEST_FILE "state/manifest.json"

// Starts as {0}.
struct folder {
    const char *path;
    int lock;
};
#define AUTO_FOLDER AUTO(folder_close)

// Makes it if need be. Each fails at once if another judge is in the way.
bool folder_open_to_write(const char *path, struct folder *folder, struct error *error);
bool folder_open_to_read(const char *path, struct folder *folder, struct error *error);
void folder_close(struct folder *folder);
// Leaves the file alone if it already holds these bytes.
bool folder_put(const struct folder *folder, const char *name, const struct buffer *bytes,
                struct error *error);
bool folder_holds(const struct folder *folder, const char *name, const struct buffer *bytes);
// Renames "a.csv" to the first of "a.edited-1.csv" and so on that is free. Returns that, or NULL.
char *folder_set_aside(const struct folder *folder, const char *name, struct error *error);
bool folder_has(const struct folder *folder, const char *name);
void folder_remove(const struct folder *folder, const char *name);

// A large file, written piece by piece. Starts as {0}.
struct draft {
    char *path, *final_path;
    FILE *file;
};

bool draft_begin(const struct folder *folder, const char *name, struct draft *draft,
                 struct error *error);
// A failure is reported by draft_commit.
void draft_add(struct draft *draft, const struct buffer *bytes);
bool draft_commit(struct draft *draft, struct error *error);
// Discards it unless it was committed.
void draft_free(struct draft *draft);
