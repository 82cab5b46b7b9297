// Every finished report, appended as it comes and filed under a key of all that decides it.
// After a line that names the format, each line is "KEY CHECKSUM REPORT". A line that is torn or
// damaged fails its checksum, and that one submission is judged again. A held report lasts only
// for this run, since its cause may be the host's.
#pragma once

#include <pthread.h>

#include "base/blob.h"
#include "base/digest.h"
#include "base/json.h"

#define JOURNAL_HEADING "judge journal 1\n"

struct journal_record {
    struct hash key;
    struct blob report;
};

// A pure function. The line includes its newline, and the report is a part of it.
bool journal_parse(const char *line, size_t length, struct journal_record *record);
void journal_format(const struct hash *key, const json_t *report, struct buffer *line);

// Starts as {0}.
struct journal {
    struct blob_store file;
    json_t *index; // {KEY: [offset, length], or the report itself if it is held}
    pthread_mutex_t lock;
};
#define AUTO_JOURNAL AUTO(journal_close)

// Makes the file if need be.
bool journal_open(const char *path, struct journal *journal, struct error *error);
void journal_close(struct journal *journal);
// Adds the reports of another journal, if there is one at that path.
bool journal_absorb(struct journal *journal, const char *path, struct error *error);

// The rest are thread-safe.
bool journal_has(struct journal *journal, const struct hash *key);
bool journal_add(struct journal *journal, const struct hash *key, const json_t *report,
                 struct error *error);
// NULL on failure.
json_t *journal_report(struct journal *journal, const struct hash *key, struct error *error);
