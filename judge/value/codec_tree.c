#include "value/value.h"

bool tree_fill(struct value *tree, const struct tree_node nodes[], const int64_t numbers[]) {
    size_t count = tree->count;
    AUTO_FREE struct links *links = xcalloc(count, sizeof *links);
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
