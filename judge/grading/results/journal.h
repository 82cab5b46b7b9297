// Every finished report, appended as it comes and filed under a key of all that decides it.
// After a line that names the format, each line is "KEY CHECKSUM REPORT". A line that is torn or
// damaged fails its checksum, and that one submission is judged again.
#pragma once

#include "base/digest.h"
#include "base/json.h"
#include "grading/download/blob_file.h"

#define JOURNAL_HEADING "judge journal 1\n"

struct journal_record {
    struct hash key;
    struct span report;
};

// A pure function. The line includes its newline, and the span counts from its start.
bool journal_parse(const char *line, size_t length, struct journal_record *record);
void journal_format(const struct hash *key, const json_t *report, struct buffer *line);

typedef void journal_visitor(const struct journal_record *record, void *context);
// Makes the file if need be, and visits each sound record.
bool journal_open(const char *path, journal_visitor *visit, void *context,
                  struct blob_file *journal, struct error *error);
// Not thread-safe.
bool journal_add(struct blob_file *journal, const struct hash *key, const json_t *report,
                 struct span *span, struct error *error);
// NULL on failure.
json_t *journal_report(const struct blob_file *journal, struct span span, struct error *error);
