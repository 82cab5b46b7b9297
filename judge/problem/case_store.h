// The one file in which a suite keeps the bytes of all its cases.
#pragma once

#include <stdatomic.h>

#include "base/blob.h"
#include "base/error.h"

struct case_store {
    int file;
    atomic_llong used;
};

// Both are thread-safe.
// Sets aside room for up to `length` bytes, and returns an empty blob at its start.
struct blob store_reserve(struct case_store *store, int64_t length);
// Makes a blob from store_reserve longer by these bytes.
bool store_append(struct blob *stored, struct blob bytes, struct error *error);
// Does both of the above.
bool store_add(struct case_store *store, struct blob bytes, struct blob *stored,
               struct error *error);
