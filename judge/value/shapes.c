#include "value/draw.h"

#include <math.h>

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

void shape_list(struct value *list, enum shape shape, struct random *random) {
    static const enum shape usual[] = {SHAPE_CHAIN, SHAPE_CHAIN, SHAPE_CHAIN, SHAPE_LASSO,
                                       SHAPE_LASSO, SHAPE_LASSO, SHAPE_RING,  SHAPE_SELF_LOOP};
    int64_t count = (int64_t)list->count;
    if (shape != SHAPE_CHAIN && (shape < SHAPE_RING || shape > SHAPE_SELF_LOOP))
        shape = usual[random_below(random, COUNT(usual))];
    if (shape == SHAPE_CHAIN || !count)
        list->ring = 0;
    else if (shape == SHAPE_LASSO && count > 2)
        list->ring = random_in(random, (struct range){2, count - 1});
    else
        list->ring = shape == SHAPE_RING ? count : 1;
}

// A size that a recipe asks for alone is kept, and the other gives way.
static enum shape way_to_spend(const struct domain *domain, const struct draw *draw,
                               struct random *random) {
    if (draw->shape >= SHAPE_MANY_SHORT)
        return draw->shape;
    const struct draw whole = draw_whole(domain);
    bool asks_rows = draw->rows.low != whole.rows.low || draw->rows.high != whole.rows.high;
    bool asks_cols = draw->cols.low != whole.cols.low || draw->cols.high != whole.cols.high;
    if (asks_rows != asks_cols)
        return asks_rows ? SHAPE_MANY_SHORT : SHAPE_FEW_LONG;
    return random_in(random, (struct range){SHAPE_MANY_SHORT, SHAPE_SQUARE});
}

int64_t shape_total(const struct domain *domain, const struct draw *draw, int64_t count,
                    struct random *random) {
    int64_t longest = MAX(draw->cols.high, 1), few = (domain->total + longest - 1) / longest;
    if (count * longest <= domain->total)
        return count;
    switch (way_to_spend(domain, draw, random)) {
    case SHAPE_FEW_LONG:
        return MAX(domain->total / longest, 1);
    case SHAPE_SQUARE:
        return MIN(count, MAX(few, (int64_t)sqrt((double)domain->total)));
    default:
        return count;
    }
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
