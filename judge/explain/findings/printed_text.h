// Tells a slip of format from a wrong answer, and finds the line that has it.
//
// What the program printed is cut into parts, each of which is fixed text from a literal or else a
// value (parts.c). The parts are lined up with the expected text (alignment.c). A difference in
// fixed text is a slip if an edit of that literal would mend it (slips.c), and the other cases do
// not speak against that (printed_text.c).
#pragma once

#include "explain/findings/observation.h"

// output.c: Whether a program that printed this would pass the case.
bool output_is_right(const struct problem *problem, const struct testcase *testcase,
                     struct blob output, bool *is_right, struct error *error);

// branches.c

// For a run that printed nothing. Of several calls, the one that has the answer's words is taken.
bool find_unreached(const struct subject *subject, const char *answer, struct findings *found,
                    struct error *error);
// The calls `extra` and `right` each printed an answer.
void add_second_answer(const struct code *code, size_t extra, size_t right, struct findings *found);
// Whether the line has a word that the program surely has no way to print.
bool cannot_print(const struct subject *subject, const char *line);

// parts.c

enum part_kind {
    PART_SPACE, // one byte of white space
    PART_MARK,  // one sign, such as a comma
    PART_WORD,
    PART_NUMBER,
};

// It borrows its text.
struct part {
    enum part_kind kind;
    const char *text;
    size_t length;
    double number, step; // its value, and that of its last decimal, which is 0 if it has none
    // The rest is only for what a program printed.
    bool is_value;   // the program worked it out, so no edit of a literal can mend it
    bool is_alone;   // its call printed no word and no value
    size_t place;    // the literal that it is from, or else the call
    size_t printing; // the index of that call in the observation
};

// Starts as {0}.
struct parts {
    struct part *items;
    size_t count;
};
#define AUTO_PARTS AUTO(parts_free)

// The part that starts at this offset, which is before the text's end.
struct part part_at(const char *text, size_t offset, size_t end);
// Whether it is "/n" in a literal, which counts as white space that is never right.
bool part_is_slash_n(const struct part *part);
struct parts parts_of_output(const struct code *code, const struct observation *observation);
void parts_free(struct parts *parts);
// What a string or character literal stands for; NULL for any other token.
char *literal_text(const struct code *code, size_t at);
// The last token of a call, or of a statement with cout.
size_t printer_end(const struct code *code, size_t printer);

// alignment.c

enum change {
    CHANGE_NONE,
    CHANGE_CASE,
    CHANGE_SPLIT,  // a word lacks a space inside it
    CHANGE_DIGITS, // the same number is written in another way
    CHANGE_REPLACE,
    CHANGE_REMOVE,
    CHANGE_INSERT,
};

// One step from the output to the expected text.
struct pairing {
    enum change change;
    struct part printed; // nothing, for an insertion
    struct part wanted;  // nothing, for a removal
};

enum {
    MAX_SILENCED = 8
};

// Starts as {0}, which stands for "it could not be made". Of long texts it covers only the start.
struct alignment {
    struct pairing *items;
    size_t count;
    int cost;
    char *expected;                // without the white space that does not count
    size_t silenced[MAX_SILENCED]; // the calls without which the output fits better
    size_t silenced_count;
};
#define AUTO_ALIGNMENT AUTO(alignment_free)

// `work` is what may still be spent, in cells of a table. Where the comparison searches, the
// expected text is one line, and what is printed round it does not count.
struct alignment align_output(const struct observation *observation, const struct parts *parts,
                              const char *expected, const struct comparison *comparison,
                              int64_t *work);
bool alignment_silences(const struct alignment *alignment, size_t call);
void alignment_free(struct alignment *alignment);

// slips.c

enum slip_kind {
    SLIP_EXTRA_WORDS,
    SLIP_MISSING_WORDS,
    SLIP_OTHER_WORD,
    SLIP_SPELLING,
    SLIP_CASE,
    SLIP_EXTRA_NUMBER,
    SLIP_MISSING_MARK,
    SLIP_EXTRA_MARK,
    SLIP_OTHER_MARK,
    SLIP_DECIMALS,
    SLIP_WHOLE_NUMBER,
    SLIP_DIGITS,
    SLIP_MISSING_SPACE,
    SLIP_EXTRA_SPACE,
    SLIP_OTHER_SPACE,
    SLIP_MISSING_NEWLINE,
    SLIP_EXTRA_NEWLINE,
    SLIP_SLASH_N,
    SLIP_KINDS,
};

// All that is wrong with the format at one place.
struct slip {
    size_t place;
    bool kinds[SLIP_KINDS];
    bool always_shows; // whenever the place prints, so no case on which it does can pass
};

// Starts as {0}. They are in the order of the output.
struct slips {
    struct slip *items;
    size_t count;
    bool leave_more; // the output has other differences too
};

// What helps to tell fixed text from a part of the answer.
struct surroundings {
    const struct code *code;
    const char *input;
    const struct strings *answers; // of some cases, this one among them
    bool has_tolerance;
};

// The caller frees its items.
struct slips slips_of(const struct alignment *alignment, const struct surroundings *surroundings);
// Letter case does not count.
bool text_has_word(const char *text, const struct part *word);
