// Reads the graphs that gcc writes for -fcallgraph-info, one for each unit, as one.
#pragma once

#include "lang/native/native.h"

// Starts as {0}.
struct call_graph {
    json_t *index; // of each function, by its symbol
    struct graph_function {
        char *name, *symbol;
        bool is_from_header; // a library's header defines it, as it does a template
        bool is_students, is_called, is_ignored, is_lambda, is_std_function_call;
    } * functions;
    struct graph_call {
        size_t caller, callee; // the caller is NO_CALLER where only an address is taken
        struct place place;
        bool is_lent; // a student's macro spells it in the teacher's text
    } * calls;
    size_t function_count, call_count;
};
#define NO_CALLER SIZE_MAX

// `text` is the unit's graph, and `lent` is as lent_words gives it.
void call_graph_add(struct call_graph *graph, const struct project *project,
                    const struct unit *unit, const struct strings *lent, const char *text);
void call_graph_free(struct call_graph *graph);
// The name that a program calls a function by. The C library's headers give some another symbol.
char *name_of_symbol(const char *symbol);
