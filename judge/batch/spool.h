// Bytes kept in a file and found again by offset, so that memory does not grow with the class.
#pragma once

#include "base/error.h"
#include "base/text.h"

struct span {
    int64_t offset;
    size_t length;
};

// Starts as {0}.
struct spool {
    bool is_open;
    int file;
    int64_t used;
};

// On a temporary file that has no name, so nothing is left of it however the judge ends.
bool spool_open(struct spool *spool, struct error *error);
void spool_close(struct spool *spool);
bool spool_add(struct spool *spool, const struct text *bytes, struct span *span,
               struct error *error);
// Thread-safe. Appends to `bytes`.
bool spool_read(const struct spool *spool, struct span span, struct text *bytes,
                struct error *error);
