#include "problem/text/test_file.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "base/encoding.h"
#include "base/strings.h"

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

static bool holds_byte(struct blob bytes, char byte) {
    struct blob_reader reader;
    reader_start(&reader, bytes, 0);
    for (; reader_peek(&reader) != EOF; reader.next = reader.end)
        if (memchr(reader.next, byte, reader.end - reader.next))
            return true;
    return false;
}

// A file that must be converted is held in `converted`; any other stays on disk.
static bool decode(struct blob *bytes, bool keeps_bytes, struct buffer *converted) {
    AUTO_BUFFER struct buffer start = {0}, unmarked = {0}, whole = {0};
    if (!blob_read(blob_part(*bytes, 0, 4), &start))
        return false;
    bool has_mark = decode_text(start.data, start.length, &unmarked).had_mark;
    if (has_mark ? keeps_bytes : !encoding_chosen())
        return true;
    if (starts_with(start.data, BYTE_ORDER_MARK)) {
        *bytes = blob_from(*bytes, strlen(BYTE_ORDER_MARK));
        return true;
    }
    if (!blob_read(*bytes, &whole))
        return false;
    bool is_binary = !has_mark && memchr(whole.data, '\0', whole.length) &&
                     !strcasestr(encoding_chosen(), "UTF");
    if (!is_binary && decode_text(whole.data, whole.length, converted).encoding)
        *bytes = blob_of_buffer(converted);
    return true;
}

// Carriage returns go where they end a line. In a file with no "\n" at all, they are the line ends.
static bool store_lines(struct blob text, struct blob *stored, struct error *error) {
    bool returns_end_lines = !holds_byte(text, '\n');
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
    if (keeps_bytes || holds_byte(bytes, '\0'))
        return store_add(store, bytes, stored, error);
    *stored = store_reserve(store, bytes.length + 1);
    return store_lines(bytes, stored, error);
}

bool test_file_store(const char *path, bool keeps_bytes, struct blob_store *store,
                     struct blob *stored, struct error *error) {
    AUTO_CLOSE int file = test_file_open(path, error);
    return file >= 0 && test_bytes_store(blob_of_file(file), keeps_bytes, store, stored, error);
}
