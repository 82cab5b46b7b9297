// What an object file holds, as readelf lists it. The judge itself never parses a student's ELF.
#pragma once

#include "base/strings.h"

// Starts as {0}. The lists name symbols as the compiler does, and those of global ones are sorted.
struct object_facts {
    bool defines_main;
    int64_t static_bytes; // code and data, once loaded
    struct strings defined, undefined;
    struct strings plain_names; // those defined that could clash with the C library's
    struct strings functions;   // all that it defines, the static ones too
};

// Reads the output of `readelf --wide --sections --symbols`. False if the object has a section
// that is not allowed.
bool object_read_listing(const char *listing, struct object_facts *facts);
void object_facts_free(struct object_facts *facts);
// A symbol of a linked program, as the compiler spelt it.
const char *without_symbol_prefix(const char *symbol);
// For a list of symbols that is sorted.
bool symbols_contain(const struct strings *symbols, const char *name);
// Sorts the list and drops repeats.
void symbols_sort(struct strings *symbols);
// Whether the symbol seems to be that of one of these functions, a sorted list, in C or in C++.
bool symbol_is_of(const char *symbol, const struct strings *functions);
