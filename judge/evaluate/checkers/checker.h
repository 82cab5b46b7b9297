// Whether an answer is right. Nothing else in the judge compares two answers.
#pragma once

#include "evaluate/checkers/program.h"
#include "evaluate/checkers/text.h"
#include "problem/solution.h"

enum checker_kind {
    CHECKER_TEXT,
    CHECKER_VALUES,  // a declared problem's result
    CHECKER_PROGRAM, // a checker program or an interactor
};

// Starts as {0}.
struct ruling {
    bool is_right;
    double score;           // of a right answer, where the case has a worth
    struct remarks remarks; // of a checker program
    // Where a text is wrong:
    const struct comparison *comparison;
    struct blob expected, got;
    struct mismatch mismatch;
    const char *file; // the written file that they are of, or NULL for the output
    bool lacks_file;
    bool is_binary; // the expected bytes are no text, and were compared exactly
};

enum checker_kind checker_of(const struct problem *problem);
// Thread-safe. False means that the check itself failed, and is never a grade.
bool check_answer(const struct problem *problem, const struct testcase *testcase,
                  struct blob answer, struct ruling *ruling, struct error *error);
// The same for what the interactor made of a run.
bool check_interaction(const struct problem *problem, const struct testcase *testcase,
                       struct run *run, struct ruling *ruling, struct error *error);
// The same for the files that the run had to leave in its working folder.
bool check_written_files(const struct problem *problem, const struct testcase *testcase,
                         struct run *run, struct ruling *ruling, struct error *error);
// A hash that two answers share if they are the same answer.
bool hash_answer(const struct problem *problem, struct blob answer, uint64_t *hash,
                 struct error *error);
// "expected 3, got 5", for an answer that is not right or cannot be read.
char *describe_wrong_answer(const struct problem *problem, const struct testcase *testcase,
                            const struct response *response, const struct ruling *ruling);
