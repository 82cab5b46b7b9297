// What download.c, which walks folders, shares with unpack.c, which reads archives.
#pragma once

#include "grading/download/download.h"

// A student's archive, with those inside it, has one allowance; the whole download has another.
#define MAX_ARCHIVE_BYTES (16 * MIB)
#define MAX_UNPACKED_BYTES (64 * MIB)
#define MAX_UNPACKED_ENTRIES 5000
#define MAX_NESTING 3
#define MAX_DOWNLOAD_BYTES (2048 * MIB)
#define MAX_DOWNLOAD_ENTRIES 1000000
#define MAX_LISTED_ENTRIES 200000
#define MAX_NAME_BYTES 1024

struct allowance {
    int64_t bytes, entries;
};

struct intake {
    struct download *download;
    struct allowance whole, nested;
    int nesting;        // 0 outside any student's archive
    bool stopped;       // by an error of the whole download
    int64_t name_bytes; // of the entries listed
    struct error *error;
};

// Draws on the allowances. False if one has run out.
bool intake_spend(struct intake *intake, struct allowance cost);
// The most bytes that are read of a file with this name; 0 if only its name matters.
int64_t intake_wants(const char *path);
// These three return false once the intake has stopped.
bool intake_list(struct intake *intake, const char *path, const char *error_text);
bool intake_folder(struct intake *intake, const char *path);
// `bytes` may be over the limit, and need then not be the whole file.
bool intake_file(struct intake *intake, const char *path, const struct buffer *bytes);

// Reads the download itself.
bool unpack_download(struct intake *intake, const char *path);
// Reads a student's archive. Returns NULL, or why it cannot be read.
char *unpack_nested(struct intake *intake, const char *path, const struct buffer *bytes);
