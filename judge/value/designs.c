// A design takes its decisions from one stream of random numbers, which does not depend on the
// size, and its noise from another. So a small build shows what a large one will be like.
#include "value/designs.h"

#include <math.h>

#include "value/rules.h"

enum {
    MODEST_NUMBER = 1000
};

// The heights of a run of scalars, from the first to the last.
enum curve {
    CURVE_RISING,
    CURVE_MOUNTAIN,
    CURVE_ROTATED,
    CURVE_ZIGZAG,
    CURVE_SAW,
    CURVE_STAIRS,
    CURVE_HALVES,
    CURVE_ODD_ONE,
    CURVE_NOISE,
    CURVE_FEW,
    CURVE_SPARSE,
    // Those below are made for grids.
    CURVE_SNAKE,
    CURVE_MAZE,
    CURVE_SLOPE,
    CURVE_CHECKERS,
    CURVE_COUNT,
};

// Where in the bounds those heights lie.
enum anchor {
    ANCHOR_AROUND_ZERO,
    ANCHOR_SPREAD,
    ANCHOR_ZERO,
    ANCHOR_ONE,
    ANCHOR_LOW,
    ANCHOR_HIGH,
    ANCHOR_WRAPPED, // from the lowest, starting again after the highest
    ANCHOR_EDGES,   // each height stands for a bound, or a number next to one or to zero
    ANCHOR_COUNT,
};

struct layout {
    enum curve curve;
    enum anchor anchor;
    int64_t period;
    bool is_upside_down, is_shuffled;
};

struct designer {
    const struct signature *signature;
    const struct design *design;
    struct random choice, noise;
    struct scope scope;
    // Of the latest sequence.
    int64_t length;
    struct layout layout;
};

static int64_t floor_root(int64_t number) {
    return (int64_t)sqrt((double)MAX(number, 0));
}

static struct range modest(struct range range, int64_t most) {
    int64_t half = MAX(range.high / 2, MIN(range.low, INT64_MAX - 4) + 4);
    return (struct range){range.low, range_clamp(range, MIN(most, half))};
}

struct draws draws_modest(const struct signature *signature, int64_t items) {
    struct draws draws = draws_whole(signature);
    for (size_t i = 0; i < input_width(signature); i++) {
        const struct domain *domain = input_param(signature, i)->domain;
        struct draw *draw = &draws.of[i];
        bool is_narrow = domain->methods || (domain->item && domain->item->columns);
        int64_t side = floor_root(items) + 1;
        if (domain->item) {
            draw->rows = modest(draw->rows, is_narrow ? items : side);
            draw->cols = modest(draw->cols, domain_is_nested(domain) ? side : items);
        } else if (domain->size_power) {
            draw->values = modest(draw->values, domain->size_power > 1 ? side : items / 2 + 1);
        } else if (type_is_integer(domain->type)) {
            draw->values = modest(range_near_zero(draw->values, 2 * MODEST_NUMBER), INT64_MAX);
        }
    }
    return draws;
}

struct draws draws_divided(const struct signature *signature, int64_t divisor) {
    struct draws draws = draws_whole(signature);
    for (size_t i = 0; i < input_width(signature); i++) {
        const struct domain *domain = input_param(signature, i)->domain;
        struct draw *draw = &draws.of[i];
        struct range *size = domain_is_nested(domain) ? &draw->rows
                             : domain->item           ? &draw->cols
                                                      : &draw->values;
        size->high = range_clamp(*size, size->high / divisor);
    }
    return draws;
}

static bool is_plain(const struct designer *designer) {
    return designer->design->number < PLAIN_DESIGNS;
}

// A plain design always takes the first option.
static int64_t decide(struct designer *designer, int64_t options) {
    return is_plain(designer) ? 0 : random_below(&designer->choice, options);
}

static bool one_in(struct designer *designer, int64_t odds) {
    return decide(designer, odds) == odds - 1;
}

// The plain ones are the usual worst cases of slow solutions, which no answer would point to.
static struct layout decide_layout(struct designer *designer, bool is_grid) {
    const struct layout plain[PLAIN_DESIGNS] = {
        {.curve = is_grid ? CURVE_SNAKE : CURVE_RISING, .anchor = ANCHOR_ONE},
        {.curve = CURVE_ODD_ONE, .anchor = ANCHOR_ZERO},
        {.is_shuffled = true},
        {.curve = is_grid ? CURVE_MAZE : CURVE_MOUNTAIN, .anchor = ANCHOR_SPREAD},
        {.curve = is_grid ? CURVE_MAZE : CURVE_RISING,
         .anchor = ANCHOR_ONE,
         .is_upside_down = true}};
    if (is_plain(designer))
        return plain[designer->design->number];
    struct layout layout = {.curve = decide(designer, is_grid ? CURVE_COUNT : CURVE_SNAKE)};
    if (is_grid && one_in(designer, 3))
        layout.curve = CURVE_SPARSE + decide(designer, CURVE_COUNT - CURVE_SPARSE);
    layout.anchor = decide(designer, ANCHOR_COUNT);
    layout.period = 2 + decide(designer, 4);
    layout.is_upside_down = one_in(designer, 2);
    layout.is_shuffled = one_in(designer, 5);
    // Sequences that are compared with each other need the same values.
    if (one_in(designer, 2) && designer->layout.period) {
        layout.anchor = designer->layout.anchor;
        layout.curve = one_in(designer, 2) ? layout.curve : designer->layout.curve;
    }
    designer->layout = layout;
    return layout;
}

static int64_t height_at(const struct layout *layout, int64_t i, int64_t count, int64_t width,
                         struct random *noise) {
    int64_t period = layout->period, row = i / width, col = i % width;
    switch (layout->curve) {
    case CURVE_MOUNTAIN:
        return MIN(i, count - 1 - i);
    case CURVE_ROTATED:
        return (i + count / period) % count;
    case CURVE_ZIGZAG:
        return i % 2 ? count - 1 - i / 2 : i / 2;
    case CURVE_SAW:
        return i % (period < 4 ? period : count / (period - 2) + 1);
    case CURVE_STAIRS:
        return i / period;
    case CURVE_HALVES:
        return i >= count / 2;
    case CURVE_ODD_ONE:
        return i == (period == 2 ? 0 : period == 3 ? count / 2 : count - 1);
    case CURVE_NOISE:
        return random_below(noise, count);
    case CURVE_FEW:
        return random_below(noise, 2 * period - 2);
    case CURVE_SPARSE: // A path through a grid needs its corners.
        return i && i < count - 1 && random_below(noise, period * period) < 2;
    case CURVE_SNAKE:
        return row * width + (row % 2 ? width - 1 - col : col);
    case CURVE_MAZE:
        return row % 2 && i < count - width && col != (row % 4 == 1 ? width - 1 : 0);
    case CURVE_SLOPE:
        return row + col;
    case CURVE_CHECKERS:
        return (row + col) % 2;
    default:
        return i;
    }
}

static __int128 step_at(enum anchor anchor, int64_t height, int64_t top, struct range range) {
    __int128 low = range.low, high = range.high, span = high - low;
    if (anchor == ANCHOR_EDGES) {
        const __int128 edges[] = {high, low, 0, -1, 1, high - 1, low + 1};
        return edges[(size_t)height % COUNT(edges)];
    }
    if (anchor == ANCHOR_WRAPPED)
        return low + height % (span + 1);
    if (anchor == ANCHOR_SPREAD || top > span)
        return low + span * height / MAX(top, 1);
    const __int128 bases[ANCHOR_COUNT] = {[ANCHOR_AROUND_ZERO] = -top / 2,
                                          [ANCHOR_ONE] = 1,
                                          [ANCHOR_LOW] = low,
                                          [ANCHOR_HIGH] = high};
    return MAX(low, MIN(bases[anchor], high - top)) + height;
}

// `width` is the length of a grid's rows.
static void lay_out(struct designer *designer, const struct layout *layout,
                    const struct cells *cells, size_t width, struct range range) {
    if (range.low > range.high)
        return;
    AUTO_FREE int64_t *heights = xcalloc(cells->count, sizeof *heights);
    int64_t top = 0;
    for (size_t i = 0; i < cells->count; i++) {
        heights[i] = height_at(layout, (int64_t)i, (int64_t)cells->count, (int64_t)MAX(width, 1),
                               &designer->noise);
        top = MAX(top, heights[i]);
    }
    if (layout->is_shuffled)
        shuffle(heights, cells->count, sizeof *heights, &designer->noise);
    for (size_t i = 0; i < cells->count; i++) {
        int64_t height = layout->is_upside_down ? top - heights[i] : heights[i];
        cell_set(&cells->items[i], step_at(layout->anchor, height, top, range));
    }
}

// A later column may follow the one before it, as the end of a short interval follows its start.
static void lay_out_columns(struct designer *designer, const struct domain *domain,
                            struct value *rows) {
    AUTO_CELLS struct cells cells = {xcalloc(rows->count, sizeof *cells.items), rows->count};
    for (size_t col = domain->graph ? 2 : 0; col < domain->item->column_count; col++) {
        const struct domain *scalar = &domain->item->columns[col];
        const struct layout layout = decide_layout(designer, false);
        bool follows = col && !domain->graph && !one_in(designer, 3);
        int64_t lead = decide(designer, 3), slack = one_in(designer, 3) ? 4 : 1;
        for (size_t i = 0; i < rows->count; i++)
            cells.items[i] = (struct cell){&rows->items[i].cells[col], scalar};
        for (size_t i = 0; follows && i < rows->count; i++) {
            __int128 step = cell_to_step(scalar - 1, rows->items[i].cells[col - 1]);
            cell_set(&cells.items[i], step + lead + random_below(&designer->noise, slack));
        }
        if (!follows)
            lay_out(designer, &layout, &cells, 1,
                    col ? scalar->values.range : bounds_at(&scalar->values, &designer->scope));
    }
}

// Each method's arguments take the same course, so that the keys that are asked for were stored.
static void lay_out_calls(struct designer *designer, const struct domain *domain,
                          struct value *calls) {
    const struct layout layout = decide_layout(designer, false);
    AUTO_CELLS struct cells cells = {.items = xcalloc(calls->count, sizeof *cells.items)};
    for (size_t method = 0; method < domain->method_count; method++)
        for (size_t j = 0; j < domain->methods[method].param_count; j++) {
            const struct domain *scalar = domain->methods[method].params[j].domain;
            cells.count = 0;
            for (size_t i = 0; !scalar->item && i < calls->count; i++)
                if (calls->items[i].method == method)
                    cells.items[cells.count++] =
                        (struct cell){calls->items[i].items[j].cells, scalar};
            lay_out(designer, &layout, &cells, 1, scalar->values.range);
        }
}

// Rows become copies of the first: exact ones, anagrams, or with an end of their own.
static void make_rows_alike(struct designer *designer, struct value *rows) {
    int64_t way = decide(designer, 3);
    for (size_t i = 1; i < rows->count && rows->items[0].cells; i++) {
        struct value *row = &rows->items[i];
        size_t shared = MIN(row->count, rows->items[0].count);
        shared -= way == 2 ? MIN(shared / 2, 3) : 0;
        memcpy(row->cells, rows->items[0].cells, shared * sizeof *row->cells);
        if (way == 1)
            shuffle(row->cells, row->count, sizeof *row->cells, &designer->noise);
    }
}

// A directed graph then has no cycle, and if it is dense, more paths than could ever be walked.
static void point_edges_up(struct value *edges) {
    for (struct value *edge = edges->items; edge < edges->items + edges->count; edge++) {
        const int64_t from = edge->cells[0], to = edge->cells[1];
        edge->cells[0] = MIN(from, to);
        edge->cells[1] = MAX(from, to);
    }
}

// The order of the edges decides how deep a union-find gets, and how often paths are relaxed.
static void order_edges(struct designer *designer, struct value *edges) {
    int64_t order =
        is_plain(designer) ? (int64_t)designer->design->number / 3 : decide(designer, 3);
    if (order < 2)
        value_sort(edges);
    for (size_t i = 0; order == 1 && i < edges->count / 2; i++) {
        const struct value first = edges->items[i];
        edges->items[i] = edges->items[edges->count - 1 - i];
        edges->items[edges->count - 1 - i] = first;
    }
}

static void shape_sequence(struct designer *designer, const struct domain *domain,
                           struct value *value) {
    designer->length = (int64_t)value->count;
    scope_enter(&designer->scope, domain, value);
    if (domain->graph & GRAPH_DIRECTED && (designer->design->number == 1 || one_in(designer, 3)))
        point_edges_up(value);
    if (domain->graph)
        order_edges(designer, value);
    if (domain->methods) {
        lay_out_calls(designer, domain, value);
    } else if (domain->item->columns) {
        lay_out_columns(designer, domain, value);
    } else if (value->items && !domain->rectangular && one_in(designer, 2)) {
        make_rows_alike(designer, value);
    } else {
        const struct layout layout = decide_layout(designer, value->items);
        AUTO_CELLS struct cells cells = cells_of(domain, value);
        lay_out(designer, &layout, &cells, value->items && value->count ? value->items->count : 1,
                bounds_at(&leaf_domain(domain)->values, &designer->scope));
    }
}

static int64_t power_below(int64_t most, int64_t base) {
    int64_t power = 1;
    while (power <= most / base)
        power *= base;
    return power;
}

static int64_t prime_below(int64_t most) {
    int64_t number = MIN(most, INT64_C(1000000000000));
    for (int64_t divisor = 2; divisor * divisor <= number; divisor++)
        if (number % divisor == 0) {
            number--;
            divisor = 1;
        }
    return number;
}

// Mirrors the first half of its digits.
static __int128 palindrome_near(int64_t number) {
    __int128 result = number;
    for (int64_t left = power_below(number, 10), right = 1; left > right; left /= 10, right *= 10)
        result += (number / left % 10 - number / right % 10) * (__int128)right;
    return result;
}

// The kinds of number that problems ask about, as large as they come.
static __int128 notable_number(struct designer *designer, int64_t most) {
    static const int64_t bases[] = {2, 3, 4, 10};
    int64_t kind = decide(designer, COUNT(bases) + 3);
    if (kind < (int64_t)COUNT(bases))
        return power_below(most, bases[kind]);
    if (kind == COUNT(bases))
        return (__int128)floor_root(most) * floor_root(most);
    return kind % 2 ? prime_below(most) : palindrome_near(most - most / 3);
}

static void choose_scalar(struct designer *designer, const struct domain *domain, struct range room,
                          struct value *value) {
    struct range legal = bounds_at(&domain->values, &designer->scope);
    if (legal.low > legal.high)
        return;
    room = (struct range){range_clamp(legal, room.low), range_clamp(legal, room.high)};
    __int128 low = room.low, high = room.high, length = designer->length;
    __int128 middle = (low + high) / 2, drawn = random_in(&designer->noise, room);
    // Half of the length is the worst size for a window.
    const __int128 steps[] = {length ? length / 2 : high,
                              high,
                              high,
                              high,
                              high - 1,
                              low,
                              low,
                              low + 1,
                              -1,
                              0,
                              1,
                              2,
                              middle,
                              length,
                              drawn,
                              drawn};
    __int128 step = steps[decide(designer, COUNT(steps))];
    if (one_in(designer, designer->length ? 8 : 2))
        step = notable_number(designer, MAX(room.high, 1));
    value->cells[0] = step_to_cell(domain, (int64_t)MAX(low, MIN(step, high)));
}

static struct range exactly(struct range range, int64_t number) {
    return (struct range){range_clamp(range, number), range_clamp(range, number)};
}

static struct range decide_size(struct designer *designer, struct range room, bool may_be_least) {
    int64_t above_least = decide(designer, 2);
    return exactly(room, one_in(designer, 6) && may_be_least ? room.low + above_least : room.high);
}

// A graph is deep, with one edge to a node, or has all the edges that it can; and then it may have
// so few nodes that it is nearly complete.
static void decide_density(struct designer *designer, struct draws *draws, size_t edges) {
    int64_t density =
        is_plain(designer) ? (int64_t)designer->design->number % 3 : decide(designer, 4);
    struct range *rows = &draws->of[edges].rows;
    for (size_t i = 0; i < edges; i++) {
        const struct domain *domain = input_param(designer->signature, i)->domain;
        struct range *nodes = &draws->of[i].values;
        if (domain->size_power && density == 1)
            *nodes =
                exactly(domain->values.range, MIN(floor_root(2 * rows->high) + 1, nodes->high));
        else if (domain->size_power && density == 2)
            *rows = exactly((struct range){0, rows->high}, nodes->high - 1);
    }
}

static enum shape decide_shape(struct designer *designer, const struct domain *domain) {
    if (domain->may_cycle)
        return one_in(designer, 2) ? SHAPE_RING + decide(designer, 3) : SHAPE_CHAIN;
    if (domain->total && !one_in(designer, 2))
        return SHAPE_MANY_SHORT + decide(designer, 3);
    return one_in(designer, 3)   ? SHAPE_BALANCED
           : one_in(designer, 2) ? decide(designer, SHAPE_STAR + 1)
                                 : SHAPE_CHAIN;
}

static struct draws decide_draws(struct designer *designer, struct draws draws) {
    size_t width = input_width(designer->signature);
    for (size_t i = 0; i < width; i++) {
        const struct domain *domain = input_param(designer->signature, i)->domain;
        struct draw *draw = &draws.of[i];
        bool is_nested = domain_is_nested(domain);
        draw->rows = decide_size(designer, draw->rows, width > 1 || domain->rectangular);
        if (!is_nested || domain->rectangular || one_in(designer, 2))
            draw->cols = decide_size(designer, draw->cols, width > 1 || is_nested);
        if (domain->size_power)
            draw->values = exactly(draw->values, draw->values.high);
        draw->shape = decide_shape(designer, domain);
        if (domain->graph)
            decide_density(designer, &draws, i);
    }
    return draws;
}

static bool build_afresh(struct designer *designer, const struct draws *room, struct input *input) {
    const struct signature *signature = designer->signature;
    const struct draws draws = decide_draws(designer, *room);
    if (!draw_input(signature, &draws, &designer->noise, input))
        return false;
    for (size_t i = 0; i < input->count; i++) {
        const struct domain *domain = input_param(signature, i)->domain;
        if (domain->item)
            shape_sequence(designer, domain, &input->values[i]);
        else if (!domain->size_power)
            choose_scalar(designer, domain, room->of[i].values, &input->values[i]);
        if (!param_repair(domain, &input->values[i], &designer->scope))
            return false;
    }
    for (size_t i = 0; i < input->count; i++)
        if (one_in(designer, 3))
            relate(signature, i, decide(designer, RELATION_COUNT), &designer->noise, input);
    return true;
}

static size_t model_place(enum growth growth, size_t i, size_t count, size_t times) {
    size_t half = count / 2, padding = count * (times - 1);
    switch (growth) {
    case GROWTH_STRETCHED:
        return i / times;
    case GROWTH_NESTED:
        return i < half * times ? i % half : half + (i - half * times) % (count - half);
    case GROWTH_LATE:
        return i < padding ? 0 : i - padding;
    case GROWTH_EARLY:
        return MIN(i, count - 1);
    default:
        return i % count;
    }
}

static void grow(struct value *value, enum growth growth, int64_t most) {
    size_t times = value->count ? (size_t)most / value->count : 0;
    if (times < 2)
        return;
    AUTO_FREE size_t *places = xcalloc(value->count * times, sizeof *places);
    for (size_t i = 0; i < value->count * times; i++)
        places[i] = model_place(growth, i, value->count, times);
    value_rearrange(value, places, value->count * times);
}

static void enlarge(struct designer *designer, const struct draws *room, struct input *input) {
    *input = input_copy(designer->design->model);
    enum growth growth = designer->design->number % GROWTHS;
    for (size_t i = 0; i < input->count; i++) {
        const struct domain *domain = input_param(designer->signature, i)->domain;
        struct value *value = &input->values[i];
        bool is_grid = domain->rectangular && !domain->item->columns;
        int64_t total = domain->total ? domain->total : MAX_ITEMS;
        for (size_t row = 0; is_grid && row < value->count; row++)
            grow(&value->items[row], growth,
                 MIN(room->of[i].cols.high, domain->total ? floor_root(total) : total));
        int64_t fitting = total / MAX(value_total(value), 1) * (int64_t)value->count;
        if (domain->item)
            grow(value, growth,
                 MIN(value->items ? room->of[i].rows.high : room->of[i].cols.high, fitting));
        else if (domain->size_power)
            value->cells[0] = MAX(value->cells[0], room->of[i].values.high);
    }
}

bool design_build(const struct signature *signature, const struct design *design,
                  const struct draws *room, struct input *input) {
    struct designer designer = {.signature = signature,
                                .design = design,
                                .choice = {design->seed},
                                .noise = random_stream(design->seed, "noise")};
    AUTO_INPUT struct input built = {0};
    if (design->model)
        enlarge(&designer, room, &built);
    else if (!build_afresh(&designer, room, &built))
        return false;
    struct error unused;
    if (!input_check(signature, &built, &unused) && !input_repair(signature, &built))
        return false;
    input_move(input, &built);
    return true;
}
