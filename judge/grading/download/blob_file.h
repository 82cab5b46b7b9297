// Bytes kept in a file and found again by offset, so that memory does not grow with the class.
#pragma once

#include "base/error.h"
#include "base/strings.h"

struct span {
    int64_t offset;
    size_t length;
};

// Starts as {0}.
struct blob_file {
    bool is_open;
    int file;
    int64_t used;
};

// On a temporary file that has no name, so nothing is left of it however the judge ends.
bool blob_file_open(struct blob_file *blob_file, struct error *error);
void blob_file_close(struct blob_file *blob_file);
bool blob_file_add(struct blob_file *blob_file, const struct buffer *bytes, struct span *span,
                   struct error *error);
// Thread-safe. Appends to `bytes`.
bool blob_file_read(const struct blob_file *blob_file, struct span span, struct buffer *bytes,
                    struct error *error);
