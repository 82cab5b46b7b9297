// What gcc, clang and the linker complain of, in a beginner's words and with the remedy.
#pragma once

#include "lang/diagnostic.h"
#include "lang/fileset.h"

// One error, and the line at which it is to be mended.
struct complaint {
    const char *id;      // "missing-semicolon"
    const char *mistake; // completes "23 students ..."; NULL where a finding of that id has one
    char *message;
    char *file, *source; // both NULL, and `line` is 0, if it has no place in a student's file
    int line;
    bool is_first; // it is about the first error of the log
};

// Starts as {0}.
struct complaints {
    struct complaint *items;
    size_t count;
    const char *mistake; // where the build's message says it all, and there are no items
};

// The first few errors that are known, without those that follow from them. `log` is as the student
// sees it, and nothing but that and the student's own files is quoted.
struct complaints complaints_of(const struct diagnostics *log, const struct fileset *files);
void complaints_free(struct complaints *complaints);
// The words of the first row that has this id, if a warning fits it; or NULL.
const char *complaint_words(const char *id, const char *text, const char *option);
