// Blobs kept one after another in a file, so that memory does not grow with the cases or the class.
#pragma once

#include <stdatomic.h>

#include "base/blob.h"
#include "base/error.h"

// Starts as {0}, or as {.file} on a file that the caller closes.
struct blob_store {
    int file;
    bool owns_file;
    atomic_llong used;
};

// On a temporary file that has no name, so nothing is left of it however the judge ends.
bool store_open_temporary(struct blob_store *store, struct error *error);
void store_close(struct blob_store *store);

// The rest are thread-safe.
// Sets aside room for up to `length` bytes, and returns an empty blob at its start.
struct blob store_reserve(struct blob_store *store, int64_t length);
// Makes a blob from store_reserve longer by these bytes.
bool store_append(struct blob *stored, struct blob bytes, struct error *error);
// Does both of the above.
bool store_add(struct blob_store *store, struct blob bytes, struct blob *stored,
               struct error *error);
// Appends a stored blob to the buffer.
bool store_read(struct blob stored, struct buffer *bytes, struct error *error);
