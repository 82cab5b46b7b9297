// Reads what runtime/races.c and runtime/waits.c report. The program can write anything there.
#pragma once

#include "lang/source.h"

// The calls that a thread was in, innermost first.
struct stack {
    bool writes;
    size_t first, count; // in `struct stacks`
};

struct stacks {
    struct stack *items;
    size_t count;
    struct strings addresses;
    struct strings texts; // what native_symbolize says of each address
    uint64_t raced_address;
    bool is_on_stack; // that address
};
#define AUTO_STACKS AUTO(stacks_free)

// One for each thread of a deadlock.
struct stacks stacks_of_waits(const char *report);
// None if there is no race. Else those of the first race's two accesses, and then that of the
// allocation if its memory is a block.
struct stacks stacks_of_race(const char *report);
void stacks_free(struct stacks *stacks);
// The name of the variable there, by readelf's list of symbols; or NULL.
char *listed_variable_at(const char *listing, uint64_t address);
