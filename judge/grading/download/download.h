// The files of a download, be it a folder or an archive. Nothing is ever extracted under its own
// name: code goes into one blob file, and names are only strings. No link is followed.
#pragma once

#include "base/blob_store.h"
#include "base/digest.h"

// An archive inside the download is listed as a folder: "ada.zip/", "ada.zip/paths.c".
struct entry {
    char *path;       // UTF-8; a folder's ends with a slash
    char *error_text; // why it cannot be read, as in "is a link"; or NULL
    bool is_kept;     // sources, headers and receipts are
    struct blob bytes;
    size_t arrival;
};

// How the `error_text` starts at which a student's files became too many. The rest are not listed.
#define PAST_ALLOWANCE "takes the student's files past"

// Starts as {.assignment}, or as {0} for one person's submission.
struct download {
    const struct assignment *assignment;
    struct entry *entries; // sorted by path
    size_t count;
    struct blob_store store;
    bool has_undecoded_names;
};
#define AUTO_DOWNLOAD AUTO(download_free)

// The folder `results` is left out, should it lie inside. Only a fault or an excess of the whole
// download is an error; that of one entry or one student is an entry's `error_text`.
bool download_read(const char *path, const char *results, struct download *download,
                   struct error *error);
void download_free(struct download *download);
// `folder` ends with a slash.
void download_put_in_folder(struct download *download, const char *folder);
// Adds every name, and all that was kept.
bool download_digest(const struct download *download, struct digest *digest, struct error *error);
