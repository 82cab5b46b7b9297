// Whether an input is legal, and the nearest one that is.
//
// Drawing, shrinking and stress all work in the same way: they change an input freely, and then
// repair it. So each rule is written twice, once here as a check and once as a repair, and no other
// code knows it.
#pragma once

#include "value/domain.h"

// Fails, naming the parameter and the bound or rule that it breaks.
bool input_check(const struct signature *signature, const struct input *input, struct error *error);
// Changes as little as it can, from the first parameter on. True only if the result passes
// input_check: the earlier parameters may leave a later one no legal value.
bool input_repair(const struct signature *signature, struct input *input);

// The same for one parameter, given those before it. It adds the parameter to the scope. False if
// it has no legal value.
bool param_repair(const struct domain *domain, struct value *value, struct scope *scope);
// The lengths that a sequence can have, once its rules are counted in.
struct range legal_lengths(const struct domain *domain, const struct scope *scope);
// The least that value_total can be for an item or an argument.
int64_t least_total(const struct domain *domain, const struct scope *scope);
// The same for the arguments of one call of a method.
int64_t least_call_total(const struct function *method, const struct scope *scope);
// Keeps the first of equal items, in an array of sequences.
void drop_repeats(struct value *value);

// graph.c: The rules of a graph, which is an array of edges. The first column's bounds number its
// nodes.

struct range graph_nodes(const struct domain *domain, const struct scope *scope);
// The part of `lengths` that a graph of this kind on these nodes can have.
struct range graph_edge_counts(const struct domain *domain, struct range lengths,
                               const struct scope *scope);
// The rows are within their columns' bounds already.
bool graph_check(const struct domain *domain, const struct value *edges, const struct scope *scope,
                 struct error *error);
// Drops the edges that break a rule, and adds those that it takes to connect the graph and to have
// one of the `counts`. An added edge takes its other columns from an old one, or else has 0 there.
void graph_repair(const struct domain *domain, struct value *edges, struct range counts,
                  const struct scope *scope);
