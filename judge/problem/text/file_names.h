// What the name of a file in a folder of tests says: its part in a case, and which case that is.
#pragma once

#include "base/strings.h"

enum test_role {
    ROLE_INPUT,
    ROLE_ANSWER,
    ROLE_ARGUMENTS, // NAME.args
    ROLE_STATUS,    // NAME.status or NAME.rc
    ROLE_GIVEN,     // the folder NAME.files
    ROLE_WRITTEN,   // the folder NAME.written
    ROLE_COUNT,
    ROLE_UNKNOWN, // such as 3.txt, which is an input if an answer has no other
    ROLE_STRAY,   // such as README.md
};

struct test_name {
    enum test_role role;
    char *stem;       // the path without what tells the role: "large/3" for "large/in/3.txt"
    char *whole_stem; // if a word of the name tells the role, the stem with that word; else NULL
    char *loose_stem; // the same in lower case and without any word for a role, wherever it stands
};

// `path` starts at the folder of tests.
struct test_name test_name_read(const char *path, bool is_folder);
// Whether a folder's name says only that it holds tests.
bool names_tests(const char *folder);
// What stems share that differ only in case, punctuation, leading zeros and words for a role, and
// perhaps in their numbers.
char *stem_key(const char *stem, bool keeps_numbers);
// For a name that tells no role, and yet looks like a part of a case, such as "1.err" or
// "1.stauts": the key, without numbers, of that case. Otherwise NULL.
char *unread_part_key(const char *path, bool is_folder);
// For a name that tells no role: a key that "test2.txt" shares with "test2_result.txt", or NULL for
// a file that is plainly no test.
char *unread_pair_key(const char *path, bool *is_answer);
void test_name_free(struct test_name *name);
