#include "value/draw.h"

void shuffle(void *array, size_t count, size_t size, struct random *random) {
    char *bytes = array;
    for (size_t i = count; i > 1; i--) {
        char *last = bytes + (i - 1) * size,
             *other = bytes + random_below(random, (int64_t)i) * size;
        for (size_t j = 0; j < size; j++) {
            char byte = last[j];
            last[j] = other[j];
            other[j] = byte;
        }
    }
}

bool is_mirrored(enum pattern pattern) {
    return pattern == PATTERN_MIRRORED || pattern == PATTERN_NEARLY_MIRRORED;
}

static void balance(uint32_t depths[], size_t count, uint32_t depth) {
    if (!count)
        return;
    size_t middle = count / 2;
    depths[middle] = depth;
    balance(depths, middle, depth + 1);
    balance(depths + middle + 1, count - middle - 1, depth + 1);
}

// Only the order of these numbers matters: the least becomes the root.
static uint32_t priority(enum shape shape, size_t place, size_t count, struct random *random) {
    size_t from_right = count - 1 - place;
    switch (shape) {
    case SHAPE_CHAIN:
        return place;
    case SHAPE_LEFT_CHAIN:
        return from_right;
    case SHAPE_ZIGZAG:
        return MIN(place, from_right);
    case SHAPE_STAR:
        return MAX(place, from_right);
    default:
        return random_below(random, INT32_MAX);
    }
}

void shape_tree(struct value *tree, const struct draw *draw, struct random *random) {
    size_t count = tree->count;
    for (size_t i = 0; i < count; i++)
        tree->depths[i] = 1 + priority(draw->shape, i, count, random);
    if (draw->shape == SHAPE_BALANCED)
        balance(tree->depths, count, 1);
    if (is_mirrored(draw->pattern) && count) {
        for (size_t i = 0; i < count / 2; i++)
            tree->depths[count - 1 - i] = tree->depths[i];
        tree->depths[count / 2] = 0;
    }
    tree_settle(tree->depths, count);
}

static int64_t parent_of(enum shape shape, int64_t node, struct random *random) {
    switch (shape) {
    case SHAPE_RANDOM:
        return random_below(random, node);
    case SHAPE_BALANCED:
        return (node - 1) / 2;
    case SHAPE_STAR:
        return 0;
    default:
        return node - 1;
    }
}

// The first edges are a spanning tree of that shape, where one is wanted, and the rest are random.
void shape_graph(struct value *edges, const struct domain *domain, struct range nodes,
                 enum shape shape, struct random *random) {
    int64_t count = nodes.high - nodes.low + 1;
    if (!edges->count || count <= 0)
        return;
    AUTO_FREE int64_t *labels = xcalloc(count, sizeof *labels);
    for (int64_t i = 0; i < count; i++)
        labels[i] = shape == SHAPE_LEFT_CHAIN ? nodes.high - i : nodes.low + i;
    bool is_chain = shape == SHAPE_CHAIN || shape == SHAPE_LEFT_CHAIN;
    if (!is_chain)
        shuffle(labels, count, sizeof *labels, random);
    bool spans = shape != SHAPE_RANDOM || (domain->graph & GRAPH_CONNECTED);
    // Half of the directed graphs that may have a cycle have none, since chance seldom gives that.
    bool forward = (domain->graph & GRAPH_DIRECTED) &&
                   ((domain->graph & GRAPH_ACYCLIC) || random_below(random, 2));
    for (size_t i = 0; i < edges->count; i++) {
        int64_t from = random_below(random, count), to = random_below(random, count);
        if (spans && (int64_t)i + 1 < count) {
            to = (int64_t)i + 1;
            from = parent_of(shape, to, random);
        } else if (is_chain) {
            // Short hops keep the paths long.
            to = from + 2 + random_below(random, 3);
            to = MIN(to, count - 1);
        }
        if (from == to && (forward || (domain->graph & GRAPH_SIMPLE)))
            to = (to + 1) % count;
        bool turns = forward && from > to;
        if (!(domain->graph & GRAPH_DIRECTED))
            turns = random_below(random, 2);
        edges->items[i].cells[turns] = labels[from];
        edges->items[i].cells[!turns] = labels[to];
    }
    shuffle(edges->items, edges->count, sizeof *edges->items, random);
}
