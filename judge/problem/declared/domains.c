// An array of sequences is declared in one of two ways. A grid has "rows" and then "cols" or
// "columns". Anything else has a "length", and an "item" with the keys of the type within.
#include "problem/declared/declared.h"

#include <stdio.h>

#include "value/rules.h"

static const struct range any_length = {0, MAX_ITEMS};

static struct domain *domain_new(const struct type *type) {
    struct domain *domain = xcalloc(1, sizeof *domain);
    domain->type = type;
    return domain;
}

static void name_slot(struct variables *variables, size_t slot, const char *name,
                      struct range range) {
    snprintf(variables->names[slot], sizeof variables->names[slot], "%s", name);
    variables->ranges[slot] = range;
}

static bool read_order(const struct node *node, struct domain *domain, struct error *error) {
    return read_flag(node, "sorted", &domain->sorted, error) &&
           read_flag(node, "distinct", &domain->distinct, error) &&
           read_flag(node, "search_tree", &domain->sorted, error) &&
           read_flag(node, "search_tree", &domain->distinct, error);
}

static bool read_graph(const struct node *node, struct domain *domain, struct error *error) {
    static const char *const words[] = {"undirected", "directed", "simple", "connected",
                                        "acyclic",    "tree",     NULL};
    static const unsigned rules[] = {0,
                                     GRAPH_DIRECTED,
                                     GRAPH_SIMPLE,
                                     GRAPH_CONNECTED,
                                     GRAPH_ACYCLIC,
                                     GRAPH_CONNECTED | GRAPH_ACYCLIC | GRAPH_FOREST};
    bool is_list = json_is_array(node->json);
    domain->graph = GRAPH_EDGES;
    for (size_t i = 0, index; i < (is_list ? json_array_size(node->json) : 1); i++) {
        struct node word = is_list ? node_item(node, i) : *node;
        if (!read_choice(&word, words, &index, error))
            return false;
        domain->graph |= rules[index];
    }
    if ((domain->graph & GRAPH_ACYCLIC) && !(domain->graph & GRAPH_DIRECTED))
        domain->graph |= GRAPH_FOREST;
    return true;
}

static bool check_graph_columns(const struct node *object, const struct domain *domain,
                                struct error *error) {
    struct node graph = node_member(object, "graph");
    const json_t *columns = json_object_get(object->json, "columns");
    if (domain->item->item->type->kind == TYPE_DOUBLE ||
        !json_equal(json_array_get(columns, 0), json_array_get(columns, 1)))
        return node_fail(&graph, error,
                         "a graph needs \"columns\" that start with the range of its nodes twice, "
                         "as in [[0, \"n-1\"], [0, \"n-1\"]]");
    if (range_part(domain->item->columns[0].values.range, 2) >= MAX_ITEMS / 2)
        return node_fail(&graph, error, "a graph has at most %d nodes", MAX_ITEMS);
    return true;
}

// A column's bounds may name the columns before it, as row[0].
static bool read_columns(const struct node *node, struct variables variables, bool is_graph,
                         struct domain *row, struct error *error) {
    if (!read_array(node, MAX_COLUMNS, error))
        return false;
    size_t count = json_array_size(node->json), first_value = is_graph && count > 2 ? 2 : 0;
    row->length.range = (struct range){(int64_t)count, (int64_t)count};
    row->columns = xcalloc(count, sizeof *row->columns);
    row->column_count = count;
    struct range *all = &row->item->values.range;
    *all = (struct range){INT64_MAX, INT64_MIN};
    for (size_t i = 0; i < count; i++) {
        struct node entry = node_item(node, i);
        struct domain *column = &row->columns[i];
        *column = (struct domain){.type = row->item->type, .unit = row->item->unit};
        if (!read_number_range(&entry, &variables, column, error))
            return false;
        row->item->unit = column->unit;
        struct range range = column->values.range;
        if (i >= first_value)
            *all = (struct range){MIN(all->low, range.low), MAX(all->high, range.high)};
        AUTO_FREE char *name = xformat("row[%zu]", i);
        if (column->type->kind != TYPE_DOUBLE && !(is_graph && i < 2))
            name_slot(&variables, ROW_SLOTS + i, name, range);
    }
    return true;
}

static bool read_rows_of_columns(const struct node *node, const struct variables *variables,
                                 struct domain *domain, struct error *error) {
    struct node columns = node_member(node, "columns"), graph = node_member(node, "graph");
    if (!read_columns(&columns, *variables, graph.json, domain->item, error))
        return false;
    if (!graph.json)
        return true;
    return read_graph(&graph, domain, error) && check_graph_columns(node, domain, error);
}

// `rows_slot` is where "rows" can be found, or SLOT_COUNT for a grid within an array.
static bool read_grid(const struct node *node, struct variables variables, size_t rows_slot,
                      struct domain *domain, struct error *error) {
    struct node rows = node_member(node, "rows"), cols = node_member(node, "cols");
    struct node item = node_member(node, "item");
    bool has_columns = json_object_get(node->json, "columns");
    // Only rows of a known length may all be absent.
    struct range side = {1, MAX_ITEMS};
    bool may_be_empty = !json_is_array(cols.json) ||
                        json_equal(json_array_get(cols.json, 0), json_array_get(cols.json, 1));
    domain->rectangular = true;
    domain->item = domain_new(domain->type->item);
    domain->item->item = domain_new(domain->item->type->item);
    if (!read_formula_bounds(&rows, may_be_empty ? any_length : side, &variables, &domain->length,
                             error))
        return false;
    if (has_columns)
        return read_rows_of_columns(node, &variables, domain, error);
    if (rows_slot < SLOT_COUNT)
        name_slot(&variables, rows_slot, "rows", domain->length.range);
    if (item.json && !read_object(&item, WORDS("sorted", "distinct"), error))
        return false;
    return read_formula_bounds(&cols, side, &variables, &domain->item->length, error) &&
           read_scalar(node, &variables, domain->item->item, error) &&
           read_order(&item, domain->item, error);
}

static bool is_grid(const struct node *node, const struct type *type) {
    if (!type_is_nested(type) || type_is_nested(type->item))
        return false;
    if (type->item->kind == TYPE_ARRAY && !json_object_get(node->json, "length"))
        return true;
    return type->item->kind != TYPE_TREE && json_object_get(node->json, "rows");
}

static void add_keys(const struct node *node, const struct type *type, struct strings *keys) {
    if (!type->item) {
        strings_add_words(keys, scalar_keys(type));
        return;
    }
    strings_add_words(keys, WORDS(type->kind == TYPE_TREE ? "search_tree" : "sorted", "distinct"));
    if (!is_grid(node, type)) {
        strings_add(keys, "length");
        strings_add_words(keys, type_is_nested(type) ? WORDS("item") : scalar_keys(type->item));
        return;
    }
    const struct type *scalar = type->item->item;
    bool has_numbers = scalar->kind != TYPE_BOOL && scalar->kind != TYPE_CHAR;
    if (has_numbers &&
        (json_object_get(node->json, "columns") || json_object_get(node->json, "graph"))) {
        strings_add_words(keys, WORDS("rows", "columns", "graph"));
        return;
    }
    strings_add_words(keys, WORDS("rows", "cols", "item"));
    strings_add_words(keys, scalar_keys(scalar));
}

// `slot` is the parameter's, or SLOT_COUNT for an item.
static bool read_keys(const struct node *node, const struct variables *variables, size_t slot,
                      struct domain *domain, struct error *error) {
    const struct type *type = domain->type;
    AUTO_STRINGS struct strings keys = {0};
    if (slot < SLOT_COUNT)
        strings_add_words(&keys, WORDS("name", "type", "total", "cycle"));
    add_keys(node, type, &keys);
    if (!read_object(node, strings_words(&keys), error))
        return false;
    if (!type->item)
        return read_scalar(node, variables, domain, error);
    if (!read_order(node, domain, error))
        return false;
    if (is_grid(node, type))
        return read_grid(node, *variables, slot, domain, error);
    struct node length = node_member(node, "length"), item = node_member(node, "item");
    domain->item = domain_new(type->item);
    if (!read_formula_bounds(&length, any_length, variables, &domain->length, error))
        return false;
    // The items' bounds may name the parameter's own length.
    struct variables within = *variables;
    if (slot < SLOT_COUNT)
        within.ranges[slot] = domain->length.range;
    if (type_is_nested(type))
        return read_keys(&item, &within, SLOT_COUNT, domain->item, error);
    return read_scalar(node, &within, domain->item, error);
}

static double least_items(const struct domain *domain) {
    return domain->item ? (double)domain->length.range.low * least_items(domain->item) : 1;
}

bool read_total(const struct node *object, struct domain *domain, struct error *error) {
    struct node node = node_member(object, "total");
    if (!node.json)
        return true;
    if (!domain_is_nested(domain))
        return node_fail(&node, error,
                         "only an array of arrays, strings, lists or trees has a total; one for "
                         "all the calls of a class goes beside \"calls\"");
    if (!read_integer(&node, (struct range){1, MAX_ITEMS}, &domain->total, error))
        return false;
    double least = least_items(domain);
    if (domain->methods) {
        least = MAX_ITEMS;
        for (size_t i = 0; i < domain->method_count; i++)
            least = MIN(least, least_call_total(&domain->methods[i], &(struct scope){0}));
        least *= (double)domain->length.range.low;
    }
    return least <= (double)domain->total ||
           node_fail(&node, error, "the least lengths already make %.0f items", least);
}

static bool read_cycle(const struct node *object, struct domain *domain, struct error *error) {
    struct node node = node_member(object, "cycle");
    if (node.json && domain->type->kind != TYPE_LIST)
        return node_fail(&node, error, "only a ListNode can end in a cycle");
    return read_flag(object, "cycle", &domain->may_cycle, error);
}

// A total does not bound the count of sequences that may be empty.
static bool check_size(const struct node *node, const struct domain *domain, struct error *error) {
    double most = 1;
    for (const struct domain *level = domain; level->item; level = level->item) {
        most *= (double)MAX(level->length.range.high, 1);
        if (domain->total && least_items(level->item) > 0)
            most = MIN(most, (double)domain->total);
        if (most > MAX_ITEMS)
            return node_fail(
                node, error, "%s is over the limit of %d items%s",
                domain->rectangular ? "rows times cols" : "its length times its items'", MAX_ITEMS,
                domain->total ? "" : "; if there are fewer in all, say so with \"total\"");
    }
    return true;
}

bool read_domain(const struct node *node, struct param *param, size_t slot,
                 struct variables *variables, struct error *error) {
    struct domain *domain = param->domain = domain_new(param->type);
    domain->slot = slot;
    AUTO_FREE char *length = xformat("len(%s)", param->name);
    AUTO_FREE char *width = xformat("len(%s[0])", param->name);
    if (param->type->item)
        name_slot(variables, slot, length, any_length);
    if (!read_keys(node, variables, slot, domain, error) || !read_total(node, domain, error) ||
        !read_cycle(node, domain, error) || !check_size(node, domain, error))
        return false;
    if (bounds_use(&domain->length, slot))
        return node_fail(node, error, "its length cannot depend on itself");
    if (domain->item)
        name_slot(variables, slot, length, domain->length.range);
    else if (type_is_integer(param->type))
        name_slot(variables, slot, param->name, domain->values.range);
    if (domain->item && domain->rectangular)
        name_slot(variables, slot + 1, width, domain->item->length.range);
    return true;
}
