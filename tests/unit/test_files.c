// Properties of the names and bytes of test files.
#include "base/blob.h"
#include "check.h"
#include "problem/text/tests.h"

static const char *const stems[] = {"1", "test07", "big/3", "my case", "error", "Run2", "größe"};
static const char *const parts[] = {"args", "status", "files", "written", "expected"};

#define ANY_OF(random, items) (items)[random_below(random, COUNT(items))]

static bool misspelt_parts_are_noticed(struct random *random) {
    const char *stem = ANY_OF(random, stems), *part = ANY_OF(random, parts);
    int at = (int)random_below(random, (int64_t)strlen(part) - 1);
    int letter = 'a' + (int)random_below(random, 26);
    AUTO_STRINGS struct strings slips = {0};
    strings_take(&slips, xformat("%s.%.*s%s", stem, at, part, part + at + 1));
    strings_take(&slips, xformat("%s.%.*s%c%s", stem, at, part, letter, part + at));
    strings_take(&slips, xformat("%s.%.*s%c%s", stem, at, part, letter, part + at + 1));
    strings_take(&slips,
                 xformat("%s.%.*s%c%c%s", stem, at, part, part[at + 1], part[at], part + at + 2));
    AUTO_FREE char *wanted = stem_key(stem, false);
    for (size_t i = 0; i < slips.count; i++) {
        AUTO_FREE char *key = unread_part_key(slips.items[i], random_below(random, 2));
        REQUIRE(key && equal(key, wanted));
    }
    return true;
}

static bool backups_and_sources_are_harmless(struct random *random) {
    static const char *const endings[] = {"~",  ".bak", ".orig", ".swp",
                                          ".c", ".py",  ".md",   ".desc"};
    const char *stem = ANY_OF(random, stems), *part = ANY_OF(random, parts);
    AUTO_FREE char *path = xformat("%s.%s%s", stem, part, ANY_OF(random, endings));
    AUTO_FREE char *key = unread_part_key(path, false);
    REQUIRE(!key);
    return true;
}

static bool one_byte_tells_blobs_apart(struct random *random) {
    size_t length = 1 + random_below(random, 100 * KIB), at = random_below(random, (int64_t)length);
    AUTO_FREE char *a = xcalloc(length, 1), *b = xcalloc(length, 1);
    REQUIRE(blobs_equal(blob_of_bytes(a, length), blob_of_bytes(b, length)));
    b[at] = 'x';
    REQUIRE(!blobs_equal(blob_of_bytes(a, length), blob_of_bytes(b, length)));
    REQUIRE(blob_holds(blob_of_bytes(b, length), 'x') && !blob_holds(blob_of_bytes(b, at), 'x'));
    return true;
}

int main(void) {
    static const struct property properties[] = {
        {"a part with one slip in its name is noticed", misspelt_parts_are_noticed, 2000},
        {"backups and sources are harmless", backups_and_sources_are_harmless, 500},
        {"one byte tells two blobs apart", one_byte_tells_blobs_apart, 200},
    };
    return check_all(properties, COUNT(properties));
}
