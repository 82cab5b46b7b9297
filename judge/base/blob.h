// Bytes that may be too many to hold: in memory, or in a part of an open file.
#pragma once

#include <stdatomic.h>
#include <stdio.h>

#include "base/buffer.h"
#include "base/error.h"

// It owns nothing. {0} is empty.
struct blob {
    const char *bytes; // NULL if they are in `file`
    int file;
    int64_t offset, length;
};

struct named_blob {
    const char *name;
    struct blob bytes;
    bool is_executable;
    bool is_unreadable; // in a tree, it can only be run
};

struct blob blob_of_bytes(const void *bytes, size_t length);
struct blob blob_of_string(const char *string);
struct blob blob_of_buffer(const struct buffer *buffer);
struct blob blob_of_file(int file);
// Up to `length` bytes from `offset` on; fewer if the blob ends first.
struct blob blob_part(struct blob blob, int64_t offset, int64_t length);
struct blob blob_from(struct blob blob, int64_t offset);

// Each is thread-safe, and returns false with errno.
bool blob_read(struct blob blob, struct buffer *buffer);
bool blob_write(struct blob blob, int descriptor);
// Each is false if a blob cannot be read.
bool blob_holds(struct blob blob, char byte);
bool blobs_equal(struct blob a, struct blob b);
bool blob_ends_with(struct blob blob, const char *end);

// Reads a blob in order, a block at a time.
struct blob_reader {
    struct blob blob;
    const unsigned char *next, *end; // what is left of the block
    int64_t end_offset;              // the offset in the blob of `end`
    bool failed;                     // a read failed, so the end came early
    unsigned char block[32 * KIB];
};

void reader_start(struct blob_reader *reader, struct blob blob, int64_t offset);
// Reads on, keeping what is left of the block. False if there was no more.
bool reader_refill(struct blob_reader *reader);

static inline int64_t reader_offset(const struct blob_reader *reader) {
    return reader->end_offset - (reader->end - reader->next);
}

// The next byte, or EOF.
static inline int reader_peek(struct blob_reader *reader) {
    return reader->next < reader->end || reader_refill(reader) ? *reader->next : EOF;
}

static inline int reader_take(struct blob_reader *reader) {
    int byte = reader_peek(reader);
    reader->next += byte != EOF;
    return byte;
}

// Blobs kept one after another in a file, so that memory does not grow with the cases or the class.

// Starts as {0}, or as {.file} on a file that the caller closes.
struct blob_store {
    int file;
    bool owns_file;
    atomic_llong used;
};

// On a temporary file that has no name, so nothing is left of it however the judge ends.
bool store_open_temporary(struct blob_store *store, struct error *error);
void blob_store_close(struct blob_store *store);

// The rest are thread-safe.
// Sets aside room for up to `length` bytes, and returns an empty blob at its start.
struct blob store_reserve(struct blob_store *store, int64_t length);
// Makes a blob from store_reserve longer by these bytes.
bool store_append(struct blob *stored, struct blob bytes, struct error *error);
// Does both of the above.
bool blob_store_add(struct blob_store *store, struct blob bytes, struct blob *stored,
                    struct error *error);
// Appends a stored blob to the buffer.
bool store_read(struct blob stored, struct buffer *bytes, struct error *error);
