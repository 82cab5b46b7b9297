// One case, as bytes.
#pragma once

#include "base/blob.h"
#include "base/error.h"
#include "base/strings.h"
#include "problem/comparison.h"

// What becomes of a score that a checker program writes in its feedback folder.
enum case_scoring {
    CASE_SCORED_BY_VERDICT,   // it is ignored
    CASE_NEVER_SCORED,        // it is the checker's fault
    CASE_SCORED_WITHIN_WORTH, // it is points or a share, and is needed where there is no bound
    CASE_SCORED_BY_FILE,      // it is needed, and may be any number
};

// How one case is checked, where that differs from case to case, as it may in a package.
struct case_check {
    struct strings flags; // for a checker program
    struct comparison comparison;
    enum case_scoring scoring;
    double worth; // the score of a right answer; INFINITY if there is no bound
};

// The ways to give a case to a program, as flags. Nothing in a test file says whether a CRLF or a
// space at the end of a line is meant, or is an editor's doing.
enum reading {
    READING_USUAL = 0,   // the files are repaired, and the arguments are as they were saved
    READING_SAVED = 1,   // the input and the given files are as they were saved
    READING_TRIMMED = 2, // no argument ends in white space
    READING_COUNT = 4,
};

// The ways in which bytes reach a program, and in which it gives something back.
enum channel {
    CHANNEL_INPUT,
    CHANNEL_GIVEN_FILE,
    CHANNEL_STATUS,
    CHANNEL_OUTPUT, // or what a function returns
    CHANNEL_ERRORS,
    CHANNEL_WRITTEN_FILE,
};

struct run;

// One row for each channel.
extern const struct channel_row {
    const char *ending; // of its test file, or of the folder that holds its files
    // Gets what a run has left there, to be compared as text. NULL for what a program is given, and
    // for the status and the answer, which have checks of their own.
    bool (*collect)(struct run *run, const char *name, struct blob *bytes, bool *exists,
                    struct error *error);
} channels[];

// One thing that a run must give. It owns nothing.
struct expectation {
    enum channel channel;
    const char *name;  // of a file
    int status;        // the exit status
    struct blob bytes; // empty for the output, whose bytes are the case's `answer`
    struct blob saved; // the same as they were saved, which is right too
    bool has_saved;
    const struct comparison *comparison; // NULL for the problem's, under which binary is exact
};

// How a program is started, and what is expected of it. {0} expects status 0 and the answer.
struct case_setup {
    const struct strings *arguments;
    const struct strings *environment; // NAME=VALUE; or NULL
    const struct script *script;       // which starts the program; or NULL
    bool has_folder;
    struct named_blob *given; // the files that the working folder starts with
    size_t given_count;
    const struct expectation *expected; // in the order in which they are checked
    size_t expected_count;
    const struct case_check *check; // or NULL
    unsigned sensitivity;           // the flags of `enum reading` that change this case
};

// It owns nothing. A declared problem's input and answer are in the wire format.
struct testcase {
    struct blob input, answer;
    struct case_setup setup;
};

// The first one on that channel; NULL if there is none.
const struct expectation *case_expectation(const struct testcase *testcase, enum channel channel);
// The score of a right answer.
double case_worth(const struct testcase *testcase);
int case_status(const struct testcase *testcase);
// Makes the case expect that exit status. It then borrows the list, which is the caller's to free.
struct expectation *case_expect_status(struct testcase *testcase, int status);
// Makes it enough that the program ends well.
void case_expect_no_answer(struct testcase *testcase);
