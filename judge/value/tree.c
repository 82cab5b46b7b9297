// Nothing here recurses, since a tree may be one chain of a million nodes.
#include "value/value.h"

// Builds the Cartesian tree of the depths, and returns its root.
static uint32_t link_nodes(const uint32_t depths[], size_t count, struct links links[]) {
    AUTO_FREE uint32_t *spine = xcalloc(count, sizeof *spine); // from the root down to the right
    size_t height = 0;
    for (uint32_t node = 0; node < count; node++) {
        links[node] = (struct links){NO_NODE, NO_NODE};
        while (height && depths[spine[height - 1]] > depths[node])
            links[node].left = spine[--height];
        if (height)
            links[spine[height - 1]].right = node;
        spine[height++] = node;
    }
    return spine[0];
}

struct tree_node *tree_levels(const uint32_t depths[], size_t count) {
    AUTO_FREE struct links *links = xcalloc(count, sizeof *links);
    struct tree_node *nodes = xcalloc(count, sizeof *nodes);
    nodes[0].place = link_nodes(depths, count, links);
    for (size_t at = 0, end = 1; at < count; at++) {
        struct tree_node *node = &nodes[at];
        struct links children = links[node->place];
        node->has_left = children.left != NO_NODE;
        node->has_right = children.right != NO_NODE;
        if (node->has_left)
            nodes[end++] = (struct tree_node){.place = children.left, .depth = node->depth + 1};
        if (node->has_right)
            nodes[end++] = (struct tree_node){.place = children.right, .depth = node->depth + 1};
    }
    return nodes;
}

void tree_settle(uint32_t depths[], size_t count) {
    AUTO_FREE struct tree_node *nodes = tree_levels(depths, count);
    for (size_t i = 0; i < count; i++)
        depths[nodes[i].place] = nodes[i].depth;
}
