#include "problem/case_store.h"

#include <unistd.h>

struct blob store_reserve(struct case_store *store, int64_t length) {
    return (struct blob){.file = store->file, .offset = atomic_fetch_add(&store->used, length)};
}

bool store_append(struct blob *stored, struct blob bytes, struct error *error) {
    struct blob_reader reader;
    reader_start(&reader, bytes, 0);
    while (reader_peek(&reader) != EOF) {
        ssize_t put = pwrite(stored->file, reader.next, reader.end - reader.next,
                             stored->offset + stored->length);
        if (put <= 0)
            return fail_errno(error, ERROR_HOST, "cannot store the cases");
        reader.next += put;
        stored->length += put;
    }
    return !reader.failed || fail_errno(error, ERROR_HOST, "cannot read a case");
}

bool store_add(struct case_store *store, struct blob bytes, struct blob *stored,
               struct error *error) {
    *stored = store_reserve(store, bytes.length);
    return store_append(stored, bytes, error);
}
