// Finds the files in a folder of tests that make up each case.
#pragma once

#include "base/error.h"
#include "problem/text/file_names.h"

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
// the same part of a case. `own_file` is where the problem's problem.json is, if it has one.
bool find_cases(const char *folder, const char *own_file, struct found_cases *cases,
                struct error *error);
// One of its files, for a message.
const char *first_path(const struct found_case *found);
void found_cases_free(struct found_cases *cases);
// Adds the paths, from `folder`, of all the files in it and below it.
bool list_case_folder(const char *folder, struct strings *paths, struct error *error);
// The same, and also each empty folder, as a path that ends in a slash.
bool list_given_folder(const char *folder, struct strings *paths, struct error *error);
