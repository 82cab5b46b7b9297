// How download.c takes in each entry that it finds: the entry is charged to its student's
// allowance, opened if it is an archive, and listed.
#pragma once

#include <sys/stat.h>

#include "grading/download/download.h"

#define MAX_NAME_BYTES 1024

enum resource {
    BYTES_READ,
    BYTES_KEPT,
    ENTRIES_UNPACKED,
    ENTRIES_LISTED,
    NAME_BYTES,
    RESOURCE_COUNT,
};

struct account {
    int64_t spent[RESOURCE_COUNT];
    int64_t document_bytes[2];  // by document_is_for_reading; the whole download uses the first
    const struct limit *passed; // or NULL
};

// The state of one reading. A function that takes it returns false once an allowance has run out.
struct intake {
    struct download *download;
    struct owners owners;
    bool is_survey; // the names only go to `owners`, and nothing is read
    struct account whole, archive, *students;
    size_t student_count;
    struct account *student; // whose entry is being read; or NULL
    json_t *places;          // {OWNER: the index in `students`}
    json_t *marked;          // the hand-ins that have an entry with PAST_ALLOWANCE
    int64_t unpackable;      // how many more bytes the download's own archive may unpack to
    int nesting;             // 0 outside any student's archive
    bool stopped;            // by an error of the whole download
    struct stat results;     // the folder that is left out
    struct error *error;
};

void intake_free(struct intake *intake);

// Turns to the student who owns this entry of the download itself. False if their allowance is
// gone.
bool intake_enter(struct intake *intake, const char *path);
// For an entry that could not be taken in. If only its student's allowance is gone, the first such
// entry of a hand-in says so, and the reading goes on.
bool intake_pass_over(struct intake *intake, const char *path);
// Lists an entry without its bytes. `error_text` may be NULL.
bool intake_list(struct intake *intake, const char *path, const char *error_text);

// The most bytes that are read of a file with this name; 0 if no grade needs it.
int64_t intake_wants(const struct intake *intake, const char *path);
// Takes a file that is wanted. `bytes` may be over the limit, and need then not be the whole file.
bool intake_file(struct intake *intake, const char *path, const struct buffer *bytes);

// Whether to read a file that no grade needs. If so, it is paid for.
bool intake_admits_document(struct intake *intake, const char *path, int64_t size);
// `bytes` is NULL if it was not read.
bool intake_document(struct intake *intake, const char *path, const struct buffer *bytes);

// Takes every member of a download that is itself an archive.
bool intake_unpack_download(struct intake *intake, const char *path);
