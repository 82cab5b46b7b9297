#include "problem/text/tests.h"

#include <fcntl.h>
#include <sys/stat.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/utf8.h"

#define BLOCK_BYTES (64 * KIB)

int test_file_open(const char *path, struct error *error) {
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    struct stat status;
    if (file < 0 || fstat(file, &status) != 0)
        fail_errno(error, ERROR_INPUT, "cannot read %s", path);
    else if (!S_ISREG(status.st_mode))
        fail(error, ERROR_INPUT, "%s is not a plain file", path);
    else
        return file;
    close_indirect(&file);
    return -1;
}

bool test_file_has_mark(struct blob bytes) {
    AUTO_BUFFER struct buffer start = {0}, unmarked = {0};
    return blob_read(blob_part(bytes, 0, 4), &start) &&
           decode_text(start.data, start.length, &unmarked).had_mark;
}

// Binary data may start with the bytes of a byte order mark, and most of it is valid UTF-16.
static bool is_text(const struct buffer *text) {
    for (size_t i = 0; i < text->length; i++) {
        unsigned char byte = text->data[i];
        if (byte < ' ' && (!byte || !strchr("\a\b\t\n\v\f\r\032\033", byte)))
            return false;
    }
    return true;
}

// A file that must be converted is held in `converted`; any other stays on disk.
static bool decode(struct blob *bytes, bool keeps_bytes, struct buffer *converted) {
    bool has_mark = test_file_has_mark(*bytes);
    if (has_mark ? keeps_bytes : !encoding_chosen())
        return true;
    bool holds_nul = blob_holds(*bytes, '\0');
    struct blob utf8_mark = blob_of_string(BYTE_ORDER_MARK);
    if (blobs_equal(blob_part(*bytes, 0, utf8_mark.length), utf8_mark)) {
        *bytes = blob_from(*bytes, holds_nul ? 0 : utf8_mark.length);
        return true;
    }
    if (holds_nul && !has_mark && !strcasestr(encoding_chosen(), "UTF"))
        return true;
    AUTO_BUFFER struct buffer whole = {0};
    if (!blob_read(*bytes, &whole))
        return false;
    if (decode_text(whole.data, whole.length, converted).encoding &&
        (!holds_nul || is_text(converted)))
        *bytes = blob_of_buffer(converted);
    return true;
}

// Carriage returns go where they end a line. In a file with no "\n" at all, they are the line ends.
static bool store_lines(struct blob text, struct blob *stored, struct error *error) {
    bool returns_end_lines = !blob_holds(text, '\n');
    struct blob_reader reader;
    reader_start(&reader, text, 0);
    AUTO_BUFFER struct buffer block = {0};
    int64_t returns = 0;
    int last = '\n';
    for (int byte; (byte = reader_take(&reader)) != EOF;) {
        last = byte == '\r' && returns_end_lines ? '\n' : byte;
        if (last == '\r') {
            returns++;
            continue;
        }
        if (returns && last != '\n')
            memset(buffer_extend(&block, returns), '\r', returns);
        returns = 0;
        *buffer_extend(&block, 1) = (char)last;
        if (block.length < BLOCK_BYTES)
            continue;
        if (!store_append(stored, blob_of_buffer(&block), error))
            return false;
        buffer_truncate(&block, 0);
    }
    if (reader.failed)
        return fail_errno(error, ERROR_HOST, "cannot read a test file");
    if (last != '\n')
        buffer_add(&block, "\n");
    return store_append(stored, blob_of_buffer(&block), error);
}

bool test_bytes_store(struct blob bytes, bool keeps_bytes, struct blob_store *store,
                      struct blob *stored, struct error *error) {
    AUTO_BUFFER struct buffer converted = {0};
    if (!decode(&bytes, keeps_bytes, &converted))
        return fail_errno(error, ERROR_HOST, "cannot read a test file");
    if (keeps_bytes || blob_holds(bytes, '\0'))
        return blob_store_add(store, bytes, stored, error);
    *stored = store_reserve(store, bytes.length + 1);
    return store_lines(bytes, stored, error);
}

bool test_file_store(const char *path, struct blob_store *store, struct blob *repaired,
                     struct blob *saved, struct error *error) {
    AUTO_CLOSE int file = test_file_open(path, error);
    if (file < 0)
        return false;
    struct blob bytes = blob_of_file(file);
    if (repaired && !test_bytes_store(bytes, false, store, repaired, error))
        return false;
    bool is_sound = repaired && blobs_equal(*repaired, bytes);
    if (!is_sound && !test_bytes_store(bytes, true, store, saved, error))
        return false;
    if (is_sound || (repaired && blobs_equal(*repaired, *saved)))
        *saved = *repaired;
    return true;
}

// Test files may be large and are the teacher's own, so a fast hash will do.
bool test_bytes_digest(struct blob bytes, struct digest *digest) {
    XXH3_state_t state;
    XXH3_128bits_reset(&state);
    struct blob_reader reader;
    reader_start(&reader, bytes, 0);
    for (; reader_peek(&reader) != EOF; reader.next = reader.end)
        XXH3_128bits_update(&state, reader.next, reader.end - reader.next);
    XXH128_hash_t hash = XXH3_128bits_digest(&state);
    digest_bytes(digest, &hash, sizeof hash);
    return !reader.failed;
}

bool test_file_starts_with(const char *path, const char *start) {
    struct error unread;
    AUTO_CLOSE int file = test_file_open(path, &unread);
    return file >= 0 && blobs_equal(blob_part(blob_of_file(file), 0, (int64_t)strlen(start)),
                                    blob_of_string(start));
}
