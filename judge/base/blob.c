#include "base/blob.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "base/files.h"
#include "base/scratch.h"

struct blob blob_of_bytes(const void *bytes, size_t length) {
    return (struct blob){.bytes = bytes, .length = (int64_t)length};
}

struct blob blob_of_string(const char *string) {
    return blob_of_bytes(string, strlen(string));
}

struct blob blob_of_buffer(const struct buffer *buffer) {
    return blob_of_bytes(buffer_string(buffer), buffer->length);
}

struct blob blob_of_file(int file) {
    return (struct blob){.file = file, .length = file_size(file)};
}

struct blob blob_part(struct blob blob, int64_t offset, int64_t length) {
    offset = MIN(offset, blob.length);
    blob.length = MIN(length, blob.length - offset);
    blob.offset += offset;
    return blob;
}

struct blob blob_from(struct blob blob, int64_t offset) {
    return blob_part(blob, offset, blob.length);
}

static bool copy_out(struct blob blob, void *place) {
    if (blob.bytes) {
        memcpy(place, blob.bytes + blob.offset, blob.length);
        return true;
    }
    for (int64_t done = 0; done < blob.length;) {
        ssize_t got = TEMP_FAILURE_RETRY(
            pread(blob.file, (char *)place + done, blob.length - done, blob.offset + done));
        if (got == 0)
            errno = ENODATA;
        if (got <= 0)
            return false;
        done += got;
    }
    return true;
}

bool blob_read(struct blob blob, struct buffer *buffer) {
    size_t start = buffer->length;
    if (copy_out(blob, buffer_extend(buffer, blob.length)))
        return true;
    buffer_truncate(buffer, start);
    return false;
}

bool blob_write(struct blob blob, int descriptor) {
    if (blob.bytes)
        return write_all(descriptor, blob.bytes + blob.offset, blob.length);
    for (off_t at = blob.offset, end = at + blob.length; at < end;) {
        ssize_t sent = TEMP_FAILURE_RETRY(sendfile(descriptor, blob.file, &at, end - at));
        if (sent == 0)
            errno = ENODATA;
        if (sent <= 0)
            return false;
    }
    return true;
}

bool blob_holds(struct blob blob, char byte) {
    struct blob_reader reader;
    reader_start(&reader, blob, 0);
    for (; reader_peek(&reader) != EOF; reader.next = reader.end)
        if (memchr(reader.next, byte, reader.end - reader.next))
            return true;
    return false;
}

bool blobs_equal(struct blob a, struct blob b) {
    if (a.length != b.length)
        return false;
    if (a.bytes == b.bytes && a.file == b.file && a.offset == b.offset)
        return true;
    struct blob_reader first, second;
    reader_start(&first, a, 0);
    reader_start(&second, b, 0);
    for (; reader_refill(&first) && reader_refill(&second); second.next = second.end) {
        if (memcmp(first.next, second.next, first.end - first.next) != 0)
            return false;
        first.next = first.end;
    }
    return !first.failed && !second.failed;
}

bool blob_ends_with(struct blob blob, const char *end) {
    struct blob wanted = blob_of_string(end);
    return blobs_equal(blob_from(blob, MAX(blob.length - wanted.length, 0)), wanted);
}

void reader_start(struct blob_reader *reader, struct blob blob, int64_t offset) {
    reader->blob = blob;
    reader->next = reader->end = reader->block;
    reader->end_offset = offset;
    reader->failed = false;
}

bool reader_refill(struct blob_reader *reader) {
    size_t kept = reader->end - reader->next;
    struct blob more = blob_part(reader->blob, reader->end_offset, sizeof reader->block - kept);
    if (!more.length)
        return false;
    memmove(reader->block, reader->next, kept);
    reader->next = reader->block;
    reader->end = reader->block + kept;
    if (!copy_out(more, reader->block + kept)) {
        reader->failed = true;
        return false;
    }
    reader->end += more.length;
    reader->end_offset += more.length;
    return true;
}

bool store_open_temporary(struct blob_store *store, struct error *error) {
    AUTO_SCRATCH struct scratch *scratch = scratch_make(NULL, error);
    if (!scratch)
        return false;
    AUTO_FREE char *path = path_join(scratch->path, "store");
    int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    *store = (struct blob_store){.file = file, .owns_file = file >= 0};
    return file >= 0 || fail_errno(error, ERROR_HOST, "cannot write %s", path);
}

void blob_store_close(struct blob_store *store) {
    if (store->owns_file)
        close(store->file);
    *store = (struct blob_store){0};
}

struct blob store_reserve(struct blob_store *store, int64_t length) {
    return (struct blob){.file = store->file, .offset = atomic_fetch_add(&store->used, length)};
}

bool store_append(struct blob *stored, struct blob bytes, struct error *error) {
    struct blob_reader reader;
    reader_start(&reader, bytes, 0);
    while (reader_peek(&reader) != EOF) {
        ssize_t put = pwrite(stored->file, reader.next, reader.end - reader.next,
                             stored->offset + stored->length);
        if (put <= 0)
            return fail_errno(error, ERROR_HOST, "cannot write a working file");
        reader.next += put;
        stored->length += put;
    }
    return !reader.failed || fail_errno(error, ERROR_HOST, "cannot read a file");
}

bool blob_store_add(struct blob_store *store, struct blob bytes, struct blob *stored,
                    struct error *error) {
    *stored = store_reserve(store, bytes.length);
    return store_append(stored, bytes, error);
}

bool store_read(struct blob stored, struct buffer *bytes, struct error *error) {
    return blob_read(stored, bytes) ||
           fail_errno(error, ERROR_HOST, "cannot read back a working file");
}
