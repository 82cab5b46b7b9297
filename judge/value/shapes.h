// Random links between nodes: the shapes of trees and graphs.
#pragma once

#include "value/draw.h"

void shuffle(void *array, size_t count, size_t size, struct random *random);
bool is_mirrored(enum pattern pattern);
// Sets the depths of a tree's nodes.
void shape_tree(struct value *tree, const struct draw *draw, struct random *random);
// Sets the ends of a graph's edges, which may still break its rules.
void shape_graph(struct value *edges, const struct domain *domain, struct range nodes,
                 enum shape shape, struct random *random);
