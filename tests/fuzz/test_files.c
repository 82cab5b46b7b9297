// Any bytes as the name of a file in a folder of tests, and as its contents.
#include <assert.h>

#include "base/files.h"
#include "problem/text/tests.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_name(const char *path, bool is_folder) {
    struct test_name name = test_name_read(path, is_folder);
    assert((name.role == ROLE_STRAY) == !name.stem);
    test_name_free(&name);
    AUTO_FREE char *key = unread_part_key(path, is_folder);
    assert(!key || (!strpbrk(key, DIGIT_SET) && !ends_with(path, "~")));
}

// A file that still holds a NUL is binary, and must be whole. Any other ends in a newline.
static void check_contents(struct blob bytes) {
    struct error error;
    AUTO_CLOSE int file = memory_file(NULL, 0, &error);
    struct blob_store store = {.file = file};
    struct blob repaired;
    bool stored = test_bytes_store(bytes, false, &store, &repaired, &error);
    assert(stored);
    if (blob_holds(repaired, '\0'))
        assert(blobs_equal(repaired, bytes));
    else
        assert(!repaired.length || blob_holds(blob_from(repaired, repaired.length - 1), '\n'));
}

// What is read as a NAME.env can be written, and read back the same.
static void check_environment(const char *text) {
    struct error error;
    AUTO_STRINGS struct strings first = {0}, second = {0};
    if (!parse_environment(text, &first, &error))
        return;
    AUTO_BUFFER struct buffer spelt = {0};
    spell_environment(&first, &spelt);
    bool is_read = parse_environment(buffer_string(&spelt), &second, &error);
    assert(is_read && first.count == second.count);
    for (size_t i = 0; i < first.count; i++)
        assert(equal(first.items[i], second.items[i]));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    AUTO_FREE char *path = xstrndup((const char *)data, size);
    check_name(path, false);
    check_name(path, true);
    check_environment(path);
    check_contents(blob_of_bytes(data, size));
    return 0;
}
