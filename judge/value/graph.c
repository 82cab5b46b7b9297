#include "value/rules.h"

// The edges that have been accepted so far. Nodes count from 0 here.
struct graph {
    unsigned rules;
    int64_t first_node;
    uint32_t node_count, components;
    uint32_t *leaders; // union-find
    uint32_t *ranks;   // a topological order, if the graph must have one
    uint64_t *pairs;   // a hash set of the edges, in which 0 is a free place
    size_t pair_mask;
};

struct edge {
    uint32_t from, to;
};

static void graph_free(struct graph *graph) {
    free(graph->leaders);
    free(graph->ranks);
    free(graph->pairs);
}

struct range graph_nodes(const struct domain *domain, const struct scope *scope) {
    return bounds_at(&domain->item->columns[0].values, scope);
}

static int64_t count_nodes(const struct domain *domain, const struct scope *scope) {
    struct range nodes = graph_nodes(domain, scope);
    return nodes.low > nodes.high ? 0 : nodes.high - nodes.low + 1;
}

struct range graph_edge_counts(const struct domain *domain, struct range lengths,
                               const struct scope *scope) {
    int64_t nodes = count_nodes(domain, scope), most = nodes ? INT64_MAX : 0;
    unsigned rules = domain->graph;
    bool both_ways = (rules & GRAPH_DIRECTED) && !(rules & GRAPH_ACYCLIC);
    if (rules & GRAPH_SIMPLE)
        most = nodes * (nodes - 1) / (both_ways ? 1 : 2);
    if ((rules & GRAPH_FOREST) || ((rules & GRAPH_ACYCLIC) && nodes == 1))
        most = MAX(nodes - 1, 0);
    int64_t least = rules & GRAPH_CONNECTED ? nodes - 1 : 0;
    return (struct range){MAX(lengths.low, least), MIN(lengths.high, most)};
}

static struct graph graph_make(const struct domain *domain, const struct scope *scope,
                               size_t max_edges) {
    uint32_t count = count_nodes(domain, scope);
    struct graph graph = {.rules = domain->graph,
                          .first_node = graph_nodes(domain, scope).low,
                          .node_count = count,
                          .components = count,
                          .leaders = xcalloc(count, sizeof *graph.leaders),
                          .ranks = xcalloc(count, sizeof *graph.ranks),
                          .pair_mask = 1};
    for (uint32_t node = 0; node < count; node++)
        graph.leaders[node] = node;
    while (graph.pair_mask < 2 * max_edges)
        graph.pair_mask = 2 * graph.pair_mask + 1;
    graph.pairs = xcalloc(graph.pair_mask + 1, sizeof *graph.pairs);
    return graph;
}

// An end outside the graph wraps around, so that a part of a large graph keeps its variety.
static uint32_t node_of(const struct graph *graph, int64_t end) {
    uint64_t node = (uint64_t)end - graph->first_node;
    return node < graph->node_count ? node : node % graph->node_count;
}

static struct edge edge_of(const struct graph *graph, const struct value *row) {
    return (struct edge){node_of(graph, row->cells[0]), node_of(graph, row->cells[1])};
}

static uint32_t leader_of(const struct graph *graph, uint32_t node) {
    while (graph->leaders[node] != node)
        node = graph->leaders[node] = graph->leaders[graph->leaders[node]];
    return node;
}

static bool joins_components(const struct graph *graph, struct edge edge) {
    return leader_of(graph, edge.from) != leader_of(graph, edge.to);
}

static uint64_t pair_of(const struct graph *graph, struct edge edge) {
    if (!(graph->rules & GRAPH_DIRECTED) && edge.from > edge.to)
        edge = (struct edge){edge.to, edge.from};
    return ((uint64_t)edge.from << 32 | edge.to) + 1;
}

static uint64_t *find_pair(const struct graph *graph, uint64_t pair) {
    size_t place = random_next(&(struct random){pair}) & graph->pair_mask;
    while (graph->pairs[place] && graph->pairs[place] != pair)
        place = (place + 1) & graph->pair_mask;
    return &graph->pairs[place];
}

// Why the edge cannot be added, or NULL if it can.
static const char *objection(const struct graph *graph, struct edge edge) {
    if (edge.from == edge.to && (graph->rules & (GRAPH_SIMPLE | GRAPH_ACYCLIC)))
        return "joins a node to itself";
    if ((graph->rules & GRAPH_SIMPLE) && *find_pair(graph, pair_of(graph, edge)))
        return "repeats an earlier one";
    if ((graph->rules & GRAPH_FOREST) && !joins_components(graph, edge))
        return "closes a cycle";
    return NULL;
}

static void accept(struct graph *graph, struct edge edge) {
    if (graph->rules & GRAPH_SIMPLE)
        *find_pair(graph, pair_of(graph, edge)) = pair_of(graph, edge);
    if (!(graph->rules & (GRAPH_FOREST | GRAPH_CONNECTED)))
        return;
    graph->components -= joins_components(graph, edge);
    uint32_t leader = leader_of(graph, edge.to);
    graph->leaders[leader_of(graph, edge.from)] = leader;
}

static bool needs_ranks(const struct graph *graph) {
    return (graph->rules & GRAPH_ACYCLIC) && !(graph->rules & GRAPH_FOREST);
}

// Kahn's algorithm. False if there is a cycle; the nodes that it holds up are then ranked last.
static bool rank_nodes(struct graph *graph, const struct value *edges) {
    uint32_t count = graph->node_count, ranked = 0;
    AUTO_FREE uint32_t *waiting = xcalloc(count, sizeof *waiting);
    AUTO_FREE uint32_t *queue = xcalloc(count, sizeof *queue);
    // Each node's edges form a list. They count from 1, and 0 ends it.
    AUTO_FREE uint32_t *first = xcalloc(count, sizeof *first);
    AUTO_FREE uint32_t *next = xcalloc(edges->count + 1, sizeof *next);
    for (uint32_t i = 1; i <= edges->count; i++) {
        struct edge edge = edge_of(graph, &edges->items[i - 1]);
        next[i] = first[edge.from];
        first[edge.from] = i;
        waiting[edge.to]++;
    }
    for (uint32_t node = 0; node < count; node++) {
        graph->ranks[node] = count + node;
        if (!waiting[node])
            queue[ranked++] = node;
    }
    for (uint32_t at = 0; at < ranked; at++) {
        graph->ranks[queue[at]] = at;
        for (uint32_t i = first[queue[at]]; i; i = next[i]) {
            uint32_t to = edge_of(graph, &edges->items[i - 1]).to;
            if (--waiting[to] == 0)
                queue[ranked++] = to;
        }
    }
    return ranked == count;
}

bool graph_check(const struct domain *domain, const struct value *edges, const struct scope *scope,
                 struct error *error) {
    AUTO(graph_free) struct graph graph = graph_make(domain, scope, edges->count);
    if (!graph.node_count)
        return true;
    for (size_t i = 0; i < edges->count; i++) {
        struct edge edge = edge_of(&graph, &edges->items[i]);
        if (objection(&graph, edge))
            return fail(error, ERROR_INPUT, "edge %zu %s", i, objection(&graph, edge));
        accept(&graph, edge);
    }
    if (needs_ranks(&graph) && !rank_nodes(&graph, edges))
        return fail(error, ERROR_INPUT, "the graph has a cycle");
    if ((graph.rules & GRAPH_CONNECTED) && graph.components > 1)
        return fail(error, ERROR_INPUT, "the graph is not connected");
    return true;
}

// Adds a copy of `row` with these ends, unless a rule objects or the room is needed to connect.
static void offer(struct graph *graph, struct edge edge, const struct value *row, int64_t most,
                  struct value *kept) {
    if (needs_ranks(graph) && graph->ranks[edge.from] > graph->ranks[edge.to])
        edge = (struct edge){edge.to, edge.from};
    int64_t reserved = 0;
    if (graph->rules & GRAPH_CONNECTED)
        reserved = graph->components - 1 - joins_components(graph, edge);
    if ((int64_t)kept->count + reserved >= most || objection(graph, edge))
        return;
    accept(graph, edge);
    struct value *added = &kept->items[kept->count++];
    *added = value_copy(row);
    added->cells[0] = graph->first_node + edge.from;
    added->cells[1] = graph->first_node + edge.to;
}

void graph_repair(const struct domain *domain, struct value *edges, struct range counts,
                  const struct scope *scope) {
    size_t room = edges->count + count_nodes(domain, scope) + counts.low;
    AUTO(graph_free) struct graph graph = graph_make(domain, scope, room);
    AUTO_VALUE struct value old = *edges;
    *edges = value_make(domain->type, room);
    edges->count = 0;
    uint32_t nodes = graph.node_count;
    if (!nodes)
        return;
    if (needs_ranks(&graph))
        rank_nodes(&graph, &old);
    for (size_t i = 0; i < old.count; i++)
        offer(&graph, edge_of(&graph, &old.items[i]), &old.items[i], counts.high, edges);
    if (!old.count) {
        value_resize(&old, 1);
        old.items[0] = value_make(domain->item->type, domain->item->column_count);
    }
    for (uint32_t node = 1; (graph.rules & GRAPH_CONNECTED) && node < nodes; node++) {
        struct edge edge = {node - 1, node};
        if (joins_components(&graph, edge))
            offer(&graph, edge, &old.items[node % old.count], counts.high, edges);
    }
    // Every pair in turn, with neighbours first. The counts are possible, so this ends.
    for (uint64_t i = 0; (int64_t)edges->count < counts.low; i++) {
        struct edge edge = {i % nodes, (i + i / nodes + 1) % nodes};
        offer(&graph, edge, &old.items[i % old.count], counts.high, edges);
    }
}
