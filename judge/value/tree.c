// Nothing here recurses, since a tree may be one chain of a million nodes.
#include "value/value.h"

#define NO_NODE UINT32_MAX

struct children {
    uint32_t left, right;
};

// Builds the Cartesian tree of the depths, and returns its root.
static uint32_t link_nodes(const uint32_t depths[], size_t count, struct children links[]) {
    AUTO_FREE uint32_t *spine = xcalloc(count, sizeof *spine); // from the root down to the right
    size_t height = 0;
    for (uint32_t node = 0; node < count; node++) {
        links[node] = (struct children){NO_NODE, NO_NODE};
        while (height && depths[spine[height - 1]] > depths[node])
            links[node].left = spine[--height];
        if (height)
            links[spine[height - 1]].right = node;
        spine[height++] = node;
    }
    return spine[0];
}

struct tree_node *tree_levels(const uint32_t depths[], size_t count) {
    AUTO_FREE struct children *links = xcalloc(count, sizeof *links);
    struct tree_node *nodes = xcalloc(count, sizeof *nodes);
    nodes[0].place = link_nodes(depths, count, links);
    for (size_t at = 0, end = 1; at < count; at++) {
        struct tree_node *node = &nodes[at];
        struct children children = links[node->place];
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

bool tree_fill(struct value *tree, const struct tree_node nodes[], const int64_t numbers[]) {
    size_t count = tree->count;
    AUTO_FREE struct children *links = xcalloc(count, sizeof *links);
    uint32_t end = count > 0;
    for (size_t at = 0; at < count; at++) {
        if (at >= end)
            return false;
        links[at].left = nodes[at].has_left ? end++ : NO_NODE;
        links[at].right = nodes[at].has_right ? end++ : NO_NODE;
    }
    if (end != count)
        return false;
    // The nodes whose left side is under way. Here `place` is an index of `nodes`.
    AUTO_FREE struct tree_node *path = xcalloc(count, sizeof *path);
    size_t height = 0;
    for (uint32_t place = 0, node = 0, depth = 0; place < count; place++) {
        for (; node != NO_NODE; node = links[node].left)
            path[height++] = (struct tree_node){.place = node, .depth = depth++};
        struct tree_node visited = path[--height];
        tree->cells[place] = numbers[visited.place];
        tree->depths[place] = visited.depth;
        depth = visited.depth + 1;
        node = links[visited.place].right;
    }
    return true;
}

struct tree_entry *tree_to_entries(const struct value *tree, size_t *count) {
    AUTO_FREE struct tree_node *nodes = tree_levels(tree->depths, tree->count);
    struct tree_entry *entries = xcalloc(2 * tree->count + 1, sizeof *entries);
    *count = 0;
    for (size_t listed = 0; listed < tree->count; ++*count) {
        bool exists = true;
        if (*count) {
            const struct tree_node *parent = &nodes[(*count - 1) / 2];
            exists = *count % 2 ? parent->has_left : parent->has_right;
        }
        entries[*count].is_null = !exists;
        if (exists)
            entries[*count].number = tree->cells[nodes[listed++].place];
    }
    return entries;
}

bool tree_from_entries(const struct tree_entry entries[], size_t count, struct value *tree) {
    AUTO_FREE struct tree_node *nodes = xcalloc(count, sizeof *nodes);
    AUTO_FREE int64_t *numbers = xcalloc(count, sizeof *numbers);
    size_t listed = 0;
    for (size_t i = 0; i < count; i++) {
        if (entries[i].is_null)
            continue;
        if (i > 2 * listed)
            return false;
        if (i % 2)
            nodes[(i - 1) / 2].has_left = true;
        else if (i)
            nodes[(i - 1) / 2].has_right = true;
        numbers[listed++] = entries[i].number;
    }
    *tree = value_make(type_of(TYPE_TREE), listed);
    return tree_fill(tree, nodes, numbers);
}
