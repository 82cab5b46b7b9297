#include "base/blob_store.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/files.h"
#include "base/scratch.h"

bool store_open_temporary(struct blob_store *store, struct error *error) {
    AUTO_SCRATCH struct scratch *scratch = scratch_make(NULL, error);
    if (!scratch)
        return false;
    AUTO_FREE char *path = path_join(scratch->path, "store");
    int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    *store = (struct blob_store){.file = file, .owns_file = file >= 0};
    return file >= 0 || fail_errno(error, ERROR_HOST, "cannot write %s", path);
}

void store_close(struct blob_store *store) {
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

bool store_add(struct blob_store *store, struct blob bytes, struct blob *stored,
               struct error *error) {
    *stored = store_reserve(store, bytes.length);
    return store_append(stored, bytes, error);
}

bool store_read(struct blob stored, struct buffer *bytes, struct error *error) {
    return blob_read(stored, bytes) ||
           fail_errno(error, ERROR_HOST, "cannot read back a working file");
}
