// Mutants: a C or C++ program with one small change.
//
// Theory of operation
//
// A mutation is a change to the text, made without regard to types. One can be built alone, or
// hundreds can be built into one program, of which each run chooses a few. There, each condition,
// statement, initial value or gap between statements (a site) becomes a choice between its mutated
// copies and itself. The compiler has the last word: each copy has a line number of its own, and
// one that draws an error is left out of the next attempt.
#pragma once

#include "lang/code/code.h"
#include "lang/compile.h"

// operators.c

// In the order of how likely one that mends a program is to be at the fault.
enum mutation_kind {
    MUTATION_SLIP,    // another comparison, a missing word, two things swapped
    MUTATION_RESET,   // a variable starts afresh in a loop
    MUTATION_JUMP,    // a branch ends with a break or a return
    MUTATION_SIGN,    // a value loses its sign
    MUTATION_VALUE,   // another constant, or other arithmetic
    MUTATION_MOVE,    // the copy of a statement, which goes with the MUTATION_DROP at `origin`
    MUTATION_NAME,    // another variable
    MUTATION_SHIFT,   // a value is one more or less
    MUTATION_DROP,    // a statement is left out
    MUTATION_SPECIAL, // a function answers at once for a small argument
    MUTATION_KINDS,
};

struct mutation {
    const struct source *source; // the file that it is in
    size_t offset, length;       // of the text that is replaced
    int line;
    enum mutation_kind kind;
    size_t origin;
    char replacement[128];
    bool is_throughout; // in one program, the site's later tokens of that spelling change too
};

// Starts as {0}.
struct mutations {
    struct mutation *items;
    size_t count;
};
#define AUTO_MUTATIONS AUTO(mutations_free)

static inline void mutations_free(struct mutations *mutations) {
    free(mutations->items);
}

// Adds the slips that can be made in a source's principal file, in the order of its text: another
// operator, a constant that is off by one.
void list_mutations(const struct source *source, struct mutations *mutations);
struct source mutation_apply(const struct mutation *mutation);
// Counts from 1.
int mutation_column(const struct mutation *mutation);

// sites.c: The places where a run can choose between pieces of code.

enum site_kind {
    SITE_CONDITION,
    SITE_VALUE,  // what a local variable starts as, or what a switch tests
    SITE_EFFECT, // a statement without its semicolon, or the first or last part of a `for`
    SITE_ELSE,   // the last token of an `if` that has no `else`, before another statement
    SITE_GAP,    // before a statement, a closing brace, or the semicolon of a body without braces
};

struct site {
    enum site_kind kind;
    size_t first, last;
    size_t owner;          // the if, else or loop whose body it is directly in; or 0
    size_t loop, loop_end; // the first and last tokens of the innermost loop around it; or 0
};

struct site_list {
    struct site *items;
    size_t count;
};

// They do not overlap. The caller frees the items.
struct site_list sites_find(const struct code *code);

// Whether a variable can be named at a site.
bool site_sees(const struct code *code, const struct site *site, const struct variable *variable);

// mends.c: Adds the slips in every file, and then the further changes that often mend a beginner's
// program. They are sorted by kind. Those from MUTATION_VALUE to MUTATION_DROP can step round
// almost any one case, and come only with `is_bold`.
void list_mends(const struct code *code, bool is_bold, struct mutations *mutations);

struct mending {
    const struct code *code;
    struct site_list sites;
    const struct site *site;
    struct mutations *mutations;
};

// Replaces the tokens from `first` to `last`, or fills the site if it is a gap. NULL if the text is
// too long.
__attribute__((format(printf, 5, 6))) struct mutation *mend_add(const struct mending *mending,
                                                                enum mutation_kind kind,
                                                                size_t first, size_t last,
                                                                const char *format, ...);

// gaps.c: Adds the statements that may be missing at a gap, or may belong there.
void mend_gap(const struct mending *mending);

// program.c: Many mutants in one program.

// The exit status of a run that has taken all its steps. A step is one visit to a site.
#define MUTANT_OUT_OF_STEPS 113

// Starts as {0}.
struct mutant_program {
    struct compilation build;
    struct mutations mutations; // those that it holds, in the order given; none if it is not built
    size_t *sites;              // of each of them
};

// Leaves out the mutations that lie in no site, or do not compile. False means that the host
// failed.
bool mutant_program_build(const struct source *source, const struct mutations *mutations,
                          const struct compile_options *options, struct mutant_program *program,
                          struct error *error);
void mutant_program_free(struct mutant_program *program);

#define MAX_CHOSEN 8

// Some of a program's mutations, each at another site.
struct mutant_choice {
    size_t count, indices[MAX_CHOSEN];
};

// Both give a copy, as program_with_variables does.
struct program mutant_choose(const struct mutant_program *program,
                             const struct mutant_choice *mutant, int64_t max_steps);
// This runs unchanged, and leaves on standard error what the next two read.
struct program mutant_survey(const struct mutant_program *program, int64_t max_steps);
bool mutant_was_reached(const struct mutant_program *program, size_t index,
                        const struct buffer *errors);
// Rounded up to a power of two.
int64_t mutant_steps_taken(const struct buffer *errors);
