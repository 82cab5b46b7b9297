// The legal values of a parameter.
//
// Every scalar is drawn and simplified as an integer, its step: a number itself, a character's
// place in the alphabet, or a double counted in units of its last decimal.
#pragma once

#include "value/formula.h"
#include "value/value.h"

struct bounds {
    struct range range;         // the widest that they can be
    struct formula *low, *high; // NULL for an end that is fixed
};

// Rules for rows whose first two columns are the ends of an edge.
enum graph_rule {
    GRAPH_DIRECTED = 1,
    GRAPH_SIMPLE = 2,    // no loop and no repeated edge
    GRAPH_CONNECTED = 4, // with directions ignored
    GRAPH_ACYCLIC = 8,
    GRAPH_FOREST = 16, // acyclic even with directions ignored
    GRAPH_EDGES = 32,  // set for every graph
};

struct domain {
    const struct type *type;
    size_t slot; // of a parameter: where formulas find it

    // Of a scalar.
    struct bounds values; // in steps
    char *alphabet;
    int64_t unit;   // the steps in 1; above 1 only for a double
    int size_power; // 1 if it sets the size of a later parameter, and 2 if the side of a grid

    // Of a sequence.
    struct bounds length;
    struct domain *item;
    struct domain *columns; // of a row whose places differ; then `item` spans them all
    size_t column_count;
    bool rectangular; // its rows have one length
    bool sorted, distinct;
    unsigned graph; // of enum graph_rule
    bool may_cycle; // a list that is a parameter
    int64_t total;  // of a nested parameter or of calls: the most that value_total may be; or 0

    // Of a class's calls. `item` then spans the lengths and values of all arguments.
    const struct function *methods;
    size_t method_count;
};

void signature_free(struct signature *signature);

// Low is above high if nothing is legal.
struct range bounds_at(const struct bounds *bounds, const struct scope *scope);
bool bounds_use(const struct bounds *bounds, size_t slot);
// Lets the formulas of later parameters see this one.
void scope_enter(struct scope *scope, const struct domain *domain, const struct value *value);

int64_t step_to_cell(const struct domain *scalar, int64_t step);
// -1 for a character that is not in the alphabet.
int64_t cell_to_step(const struct domain *scalar, int64_t cell);
// The domain of a scalar, or of one place in a sequence of scalars.
const struct domain *cell_domain(const struct domain *domain, size_t index);
// The domain of the scalars at the bottom.
const struct domain *leaf_domain(const struct domain *domain);
// Whether its items are sequences or calls.
bool domain_is_nested(const struct domain *domain);
// An int[][] that is declared by its rows, and so has "ROWS COLS" before it as text.
bool param_is_int_grid(const struct param *param);
// Whether it is a list that may end in a cycle, and so has its "pos" after it as text.
bool param_may_cycle(const struct param *param);
// False if every mix of lengths and values within the widest bounds is legal.
bool signature_has_rules(const struct signature *signature);

// A value's scalars in order, for code that does not care how they nest. Starts as {0}.
struct cells {
    struct cell {
        int64_t *at;
        const struct domain *domain;
    } * items;
    size_t count;
};
#define AUTO_CELLS AUTO(cells_free)

struct cells cells_of(const struct domain *domain, const struct value *value);
void cells_free(struct cells *cells);
int64_t cell_get(const struct cell *cell);
// Sets the step, or the nearest one within the widest bounds.
void cell_set(const struct cell *cell, __int128 step);

// describe.c: Domains, and values that are too large to show, in a few words.

// Such as "200x200", "length 5", "7 nodes" or "3 calls"; "" for a scalar.
char *value_describe_size(const struct value *value);
// Such as "200x200, all 100".
char *value_describe(const struct value *value);
// Such as "grid: 200x200, all 100; k: 3".
char *input_describe(const struct signature *signature, const struct input *input);
// Such as "length 1 to n, values 0 to 9, sorted".
char *domain_describe(const struct domain *domain);
