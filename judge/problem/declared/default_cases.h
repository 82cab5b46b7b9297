// The table of default cases. Each row is relative to the declared bounds, so one table serves
// every signature.
#pragma once

#include "value/draw.h"

enum case_size {
    LEAST,
    NEXT_TO_LEAST,
    TINY,
    SMALL,
    MEDIUM,
    CROWDED, // many edges on few nodes, or many calls on a small object
    ANY_SIZE,
    ONE_ROW,
    ONE_COLUMN,
    MOST,
};

enum case_values {
    ALL,
    LOWEST,
    HIGHEST,
    ZERO,
    TIES,
    DIGITS,
    TENS,
    HUNDREDS,
    LEAN_LOW,
    LEAN_HIGH,
};

// A case is left out unless the signature has what it is for.
enum case_subject {
    FOR_ALL,
    FOR_GRIDS,
    FOR_SEQUENCES,
    FOR_MIXES, // a number beside a sequence
    FOR_UNSORTED_TREES,
    FOR_LINKS, // a tree or a graph
    FOR_GRAPHS,
    FOR_CLASSES,
    FOR_RELATION,
};

struct default_case {
    const char *group, *name;
    int count;
    enum case_size size;
    enum case_values values;
    enum pattern pattern;
    enum case_subject subject;
    enum shape shape;
    enum relation relation;
    bool has_free_numbers; // `values` is for the items of sequences alone
};

// Those that both versions have, and those that the second adds. Each ends with a NULL group.
extern const struct default_case first_cases[], second_cases[];
