// Whether an answer is right. Nothing else in the judge compares two answers.
#pragma once

#include "problem/checker_program.h"
#include "problem/solution.h"

// words.c: Compares two texts in order, word by word, with the white space between the words.

// Why a line that is looked for does not count as found.
enum absence {
    ABSENCE_NONE,     // the texts were compared, and not searched
    ABSENCE_WHOLLY,   // it is nowhere
    ABSENCE_ORDER,    // it is there, but too early
    ABSENCE_OVERLAPS, // it is only in text that the lines before it have matched
    ABSENCE_TYPED,    // it is nowhere, once the echo of the input is set aside
};

// Where two texts first differ in a way that counts, as offsets into each.
struct mismatch {
    bool found;
    int64_t expected_at, got_at;
    enum absence absence; // if set, the offsets are of that line, and of where the search began
};

// Longer words are never read as numbers.
#define MAX_NUMBER_BYTES 400

// The comparison's order is ignored. False, with errno, only if a text cannot be read.
bool compare_in_order(const struct comparison *comparison, struct blob expected, struct blob got,
                      struct mismatch *mismatch);
// Takes the next byte or, where case is ignored, the next character in lower case.
int32_t take_folded(struct blob_reader *reader, enum ignored_case ignores_case);
// True for a finite decimal number, such as -3, .5 or 2e-7, and not for nan, inf or 0x10.
bool parse_decimal(const char *word, size_t length, double *number);

// text.c: The checker for text. Both texts are read as streams, so their size costs no memory.

// Each returns false, with errno, only if a text cannot be read. The first is not for a comparison
// that searches.
bool compare_text(const struct comparison *comparison, struct blob expected, struct blob got,
                  struct mismatch *mismatch);
// A hash that two texts share if they differ only in what the comparison ignores. Tolerance aside.
bool hash_text(const struct comparison *comparison, struct blob text, uint64_t *hash);

// search.c: The checker for "contains" and "regex". Both texts are held in memory.

// Fails with ERROR_HOST, which is never a grade, if a pattern takes too many steps. `echoes` are
// the places of the typed lines in `got`, as a run has them, or empty.
bool search_text(const struct comparison *comparison, struct blob expected, struct blob got,
                 struct blob echoes, struct mismatch *mismatch, struct error *error);
// One line, such as: line 2 of the answer, "Fizz", was not found in the output
char *describe_absence(const struct comparison *comparison, struct blob expected, struct blob got,
                       struct mismatch mismatch, const char *place);

// checker.c
enum checker_kind {
    CHECKER_TEXT,
    CHECKER_VALUES,  // a declared problem's result
    CHECKER_PROGRAM, // a checker program or an interactor
};

// What a checker says beside its verdict.
struct remarks {
    double lost_share; // outside a package: how much of the case's points it takes, from 0 to 1
    // The start of each message, on one line; empty if there is none.
    char for_team[400];
    char for_judge[1000]; // it may give the answer away, so no student may see it
};

// Starts as {0}.
struct ruling {
    bool is_right;
    double score;           // of a right answer
    struct remarks remarks; // of a checker program
    // Where a text is wrong:
    const struct comparison *comparison;
    struct blob expected, got;
    struct blob echoes; // where `got` has typed lines
    struct mismatch mismatch;
    const char *file;   // the written file that they are of, or NULL for the output
    bool is_errors;     // they are of standard error
    bool lacks_prompts; // they were left out of `got`
    bool lacks_file;
    bool is_binary; // the expected bytes are no text, and were compared exactly
};

enum checker_kind checker_of(const struct problem *problem);
// Compares or searches, as the comparison says.
bool match_texts(const struct comparison *comparison, struct blob expected, struct blob got,
                 struct blob echoes, struct mismatch *mismatch, struct error *error);
// Thread-safe. False means that the check itself failed, and is never a grade.
bool check_answer(const struct problem *problem, const struct testcase *testcase,
                  struct blob answer, struct ruling *ruling, struct error *error);
// The same for the answer of a run, whose files a checker program gets too.
bool check_response(const struct problem *problem, const struct testcase *testcase,
                    const struct response *response, struct ruling *ruling, struct error *error);
// The same for what the interactor made of a run.
bool check_interaction(const struct problem *problem, const struct testcase *testcase,
                       struct run *run, struct ruling *ruling, struct error *error);
// The same for what else the run had to leave, such as files in its working folder.
bool check_side_effects(const struct problem *problem, const struct testcase *testcase,
                        struct run *run, struct ruling *ruling, struct error *error);
// A length of output that is far beyond the case's answer; or 0 if any length could be right.
int64_t output_cutoff(const struct problem *problem, const struct testcase *testcase);
// Whether what an output holds before its case's cutoff makes it wrong, however it goes on.
bool is_hopeless(struct blob output, int64_t cutoff);
// A hash that two answers share if they are the same answer.
bool hash_answer(const struct problem *problem, struct blob answer, uint64_t *hash,
                 struct error *error);
// The same for a wrong answer, together with the written file or the standard error that is wrong.
bool hash_wrong_answer(const struct problem *problem, struct blob answer,
                       const struct ruling *ruling, uint64_t *hash, struct error *error);
// Whether the wrong text is best shown as bytes, since as text it could not be read.
bool differs_in_bytes(const struct ruling *ruling);
// "expected 3, got 5", for an answer that is not right or cannot be read.
char *describe_wrong_answer(const struct problem *problem, const struct testcase *testcase,
                            const struct response *response, const struct ruling *ruling);

// echo.c: Notices an answer that was copied from a terminal.

#define ECHO_ADVICE                                                                                \
    "holds the typed input, as a terminal shows it; if the program is not meant to print that, "   \
    "set \"echo\": true in " PROBLEM_FILE                                                          \
    ". With \"contains\" and \"prompts\" too, also take the prompts out of the answer"

// Whether that alone makes the output wrong. It takes more evidence unless the program is known to
// be right.
bool answer_holds_input(const struct testcase *testcase, const struct ruling *ruling,
                        bool is_known_right);
// Whether the line at which the output is wrong is a prompt and the first line of the input.
bool expects_first_input(const struct testcase *testcase, const struct ruling *ruling);

// program.c: What a checker program or an interactor decided, from its exit status and its feedback
// folder.

// Both fail with ERROR_HOST if the program broke its protocol, which is never a grade.
bool read_exit(const struct checker_program *checker, const struct run *run, bool *accepts,
               struct error *error);
bool read_decision(const struct checker_program *checker, const struct testcase *testcase,
                   struct run *run, struct ruling *ruling, struct error *error);

// excerpt.c: The part of a text around one place in it, short enough to read.

// Stands where a part of the text was left out.
#define ELLIPSIS "…"

// Starts as {0}.
struct excerpt {
    char *text;           // valid UTF-8, in whole lines of which the long ones are cut
    size_t mark;          // the offset in `text` of the place
    int64_t first_line;   // the number of its first line, from 1
    int64_t line, column; // of the place, from 1; the column counts characters
};
#define AUTO_EXCERPT AUTO(excerpt_free)

// A short text is taken whole. What cannot be read is left out.
struct excerpt excerpt_at(struct blob text, int64_t offset);
void excerpt_free(struct excerpt *excerpt);
// The text from the place to the end of its line, without the white space there.
char *excerpt_rest_of_line(const struct excerpt *excerpt);
// One line, such as: line 3: expected "Fizz", got "3"
char *describe_mismatch(const struct comparison *comparison, struct blob expected, struct blob got,
                        struct mismatch mismatch);
// The same for bytes that are no text, such as: byte 5: expected 0x0d, got 0x0a
char *describe_bytes(struct blob expected, struct blob got, struct mismatch mismatch);
// The rows of bytes around the place, in hexadecimal. Its lines are rows, and its columns bytes.
#define BYTES_A_ROW 8
struct excerpt hex_excerpt_at(struct blob bytes, int64_t offset);

// values.c: The checker for a declared problem's result.
bool check_values(const struct problem *problem, const struct testcase *testcase,
                  struct blob answer, bool *is_right, struct error *error);
char *describe_wrong_values(const struct problem *problem, const struct testcase *testcase,
                            const struct response *response);
