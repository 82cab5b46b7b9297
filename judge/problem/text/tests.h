// The cases and groups of a text problem, from a folder of test files.
#pragma once

#include "problem/problem.h"

// tests.c

// Each subfolder is a group, and all cases but the samples share 100 points equally. A folder with
// no test files gives no cases, which is left to the caller to refuse.
bool tests_plan(const char *folder, struct problem *problem, struct error *error);
// Whether a group of that name is public.
bool names_samples(const char *group);
// Raises the output limit to leave room for the longest answer, or fails if the problem states one
// that is too low.
bool tests_fit_output_limit(struct problem *problem, bool is_stated, struct error *error);
// Makes the problem's key cover the names and bytes of its test files.
bool tests_digest(struct problem *problem, struct error *error);

// enclosing.c: The problem that a folder of tests belongs to. Judged alone, that folder would lose
// the problem's rules and limits, and show cases that are meant to be hidden.

// Sets `problem` to that problem's folder, or leaves it NULL if the folder stands alone. It is an
// error if the folder is only a part of a problem's tests.
bool find_enclosing(const char *folder, char **problem, struct error *error);
// Whether the name is problem.json, or what Windows makes of that.
bool resembles_problem_file(const char *name);
bool is_same_file(const char *a, const char *b);

// test_file.c: A test file as a program should see it, however it was saved.

// -1 unless it is a plain file that can be read.
int test_file_open(const char *path, struct error *error);
// Stores the bytes as UTF-8 in which every line ends in "\n". With `keeps_bytes` only --encoding
// changes it, as that changes the strings in the sources too. A binary file is never changed:
// that is one which holds a NUL byte, and is not text in UTF-16 or UTF-32.
bool test_bytes_store(struct blob bytes, bool keeps_bytes, struct blob_store *store,
                      struct blob *stored, struct error *error);
// Stores a file in both those ways, and only once where they agree. `repaired` may be NULL.
bool test_file_store(const char *path, struct blob_store *store, struct blob *repaired,
                     struct blob *saved, struct error *error);
// False if it cannot be read.
bool test_file_starts_with(const char *path, const char *start);
// Whether it starts with a byte order mark.
bool test_file_has_mark(struct blob bytes);
// False, with errno, if the bytes cannot be read.
bool test_bytes_digest(struct blob bytes, struct digest *digest);

// file_names.c: What the name of a file in a folder of tests says: its part in a case, and which
// case that is.

enum test_role {
    ROLE_INPUT,
    ROLE_ANSWER,
    ROLE_ARGUMENTS,   // NAME.args
    ROLE_STATUS,      // NAME.status or NAME.rc
    ROLE_GIVEN,       // the folder NAME.files
    ROLE_WRITTEN,     // the folder NAME.written
    ROLE_SCRIPT,      // NAME.run
    ROLE_ERRORS,      // NAME.err
    ROLE_ENVIRONMENT, // NAME.env
    ROLE_TITLE,       // NAME.desc
    ROLE_BEFORE,      // NAME.pre
    ROLE_AFTER,       // NAME.post
    ROLE_COUNT,
    ROLE_UNKNOWN, // such as 3.txt, which is an input if an answer has no other
    ROLE_STRAY,   // such as README.md
};

static inline bool is_script_role(enum test_role role) {
    return role == ROLE_SCRIPT || role == ROLE_BEFORE || role == ROLE_AFTER;
}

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
// Whether a stem is that of a tool's saved messages, as in "build.err".
bool names_log(const char *stem);
// Whether a stem is the name of an input or an answer, as that of "1.out.err" is.
bool names_case_file(const char *stem);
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

// case_files.c: The small files beside a case, which say how it is started and what it is called.

// Fills in the plan from the files that are found for it, other than its input and its answer.
bool read_case_files(char *const paths[ROLE_COUNT], struct case_plan *plan, struct error *error);
// Whether it can be read, and holds only white space.
bool is_blank_file(const char *path);
// Adds NAME=VALUE for each line of a NAME.env that sets a variable.
bool parse_environment(const char *text, struct strings *variables, struct error *error);
// Append what those files must hold to be read back as that list.
void spell_arguments(const struct strings *arguments, struct buffer *text);
void spell_environment(const struct strings *variables, struct buffer *text);

// The case that `--input` names by any of its files. The others lie beside it, under the same name.
// `input` gets the path of its input, if it has one, and `beside` those of the others.
bool read_own_case(const char *given, struct case_plan *plan, char **input, struct strings *beside,
                   struct error *error);
// That path without its extension.
char *own_case_stem(const char *path);

// folders.c: What lies in a folder of tests, or in any other folder of a problem.

struct test_file {
    char *path;
    struct test_name name;
    bool is_used; // pairing.c has given it to a case
};

// Starts as {0}.
struct test_listing {
    const char *root;
    struct test_file *files;
    size_t count;
    struct strings others; // the paths, from the root, of what has no role
};

// Leaves out what is only data for a script. `own_file` is where the problem's problem.json is, if
// it has one; any other file of settings is an error.
bool test_listing_read(const char *folder, const char *own_file, struct test_listing *listing,
                       struct error *error);
void test_listing_free(struct test_listing *listing);
// Adds the paths, from `folder`, of all the files in it and below it.
bool list_files_below(const char *folder, struct strings *paths, struct error *error);
// The same, and also each empty folder, as a path that ends in a slash.
bool list_given_folder(const char *folder, struct strings *paths, struct error *error);

// pairing.c: Finds the files in a folder of tests that make up each case.

struct found_case {
    char *stem;              // its subfolders and its name, such as "large/3"
    char *paths[ROLE_COUNT]; // NULL where it has no such file
};

// Starts as {0}.
struct found_cases {
    struct found_case *items;
    size_t count;
};

// It is an error if a file that could change a verdict would be left unread, or if two files are
// the same part of a case. `own_file` is as for test_listing_read.
bool find_cases(const char *folder, const char *own_file, struct found_cases *cases,
                struct error *error);
// One of its files, for a message.
const char *first_path(const struct found_case *found);
void found_cases_free(struct found_cases *cases);
