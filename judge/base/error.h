// base/ holds the plumbing, and knows nothing of judging. Memory is freed by the AUTO_ attributes
// when a variable goes out of scope, and running out of it ends the program.
//
// An error is a value: a function that can fail returns false and fills one in.
#pragma once

#include <stdbool.h>

enum status {
    STATUS_OK = 0,
    STATUS_REJECTED = 1,
    STATUS_BAD_INPUT = 2,
    STATUS_JUDGE_FAILED = 3,
};

enum error_kind {
    ERROR_INPUT,   // the user can mend it: bad usage, an unreadable or broken file
    ERROR_MISSING, // the host lacks a compiler or a sandbox layer
    ERROR_HOST,    // the judge or its host failed along the way
};

struct error {
    enum error_kind kind;
    char message[768];
    // What a failing checker said; or empty. It may give an answer away, so no student may see it.
    char for_staff[768];
};

// Each returns false, so that a caller can write `return fail(...)`.
__attribute__((format(printf, 3, 4))) bool fail(struct error *error, enum error_kind kind,
                                                const char *format, ...);
// Appends ": " and the text of errno. If that says that the host has run out of something, or that
// its disk fails, the kind is ERROR_HOST, whoever's file it was.
__attribute__((format(printf, 3, 4))) bool fail_errno(struct error *error, enum error_kind kind,
                                                      const char *format, ...);
// Puts "CONTEXT: " before the message of an error that is already filled in.
__attribute__((format(printf, 2, 3))) bool fail_within(struct error *error, const char *format,
                                                       ...);
// For a caller who knows better who is to blame, as when the file that was not found is the
// judge's.
bool fail_as(struct error *error, enum error_kind kind);
