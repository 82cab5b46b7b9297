// Reads the graphs that gcc writes for -fcallgraph-info, one for each unit, as one.
#pragma once

#include <jansson.h>

#include "lang/inspect.h"
#include "lang/native/project.h"

// Starts as {0}.
struct call_graph {
    json_t *index; // of each function, by its symbol
    struct graph_function {
        char *name, *symbol;
        bool is_students, is_ignored, is_lambda, is_std_function_call;
    } * functions;
    struct graph_call {
        size_t caller, callee; // the caller is NO_CALLER where only an address is taken
        struct place place;
    } * calls;
    size_t function_count, call_count;
};
#define AUTO_CALL_GRAPH AUTO(call_graph_free)
#define NO_CALLER SIZE_MAX

void call_graph_add(struct call_graph *graph, const struct project *project,
                    const struct unit *unit, const char *text);
// `linked` is the sorted symbols that the linker kept, and `provided` has the teacher's files.
void call_graph_conclude(const struct call_graph *graph, const struct strings *linked,
                         const struct source *provided, struct call_facts *facts);
// The name by which a program calls a function of C.
char *name_of_symbol(const char *symbol);
void call_graph_free(struct call_graph *graph);
