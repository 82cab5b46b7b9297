// The rules of a graph, which is an array of edges. The first column's bounds number its nodes.
#pragma once

#include "value/domain.h"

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
