// Small slips that can be made in a source file: another operator, a constant that is off by one.
#pragma once

#include "lang/source.h"

struct mutation {
    const struct source *source;
    size_t offset, length; // of the text that is replaced
    int line;
    char replacement[24];
};

// Starts as {0}; `items` is to be freed.
struct mutations {
    struct mutation *items;
    size_t count;
};

// Adds all the mutations of a C or C++ source's principal file, in the order of its text.
void list_mutations(const struct source *source, struct mutations *mutations);
struct source mutation_apply(const struct mutation *mutation);
// Counts from 1.
int mutation_column(const struct mutation *mutation);
