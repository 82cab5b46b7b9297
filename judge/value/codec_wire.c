#include <endian.h>

#include "runtime/wire.h"
#include "value/codec.h"

// What decoding may allocate, in cells. An answer's bytes could otherwise ask for 20 times their
// size.
enum {
    MAX_CELLS = WIRE_MAX_COUNT,
    CELLS_PER_ITEM = 4,
    MAX_INPUT_CELLS = (MAX_PARAMS + 1) * (1 + CELLS_PER_ITEM) * MAX_ITEMS,
};

struct decoder {
    const char *at;
    size_t left, cells_left;
};

size_t wire_width(const struct type *type) {
    switch (cell_kind(type)) {
    case TYPE_BOOL:
    case TYPE_CHAR:
        return 1;
    case TYPE_INT:
        return 4;
    default:
        return 8;
    }
}

static void store(char *place, int64_t number, size_t width) {
    if (width == 1)
        *place = (char)number;
    else if (width == 4)
        memcpy(place, &(uint32_t){htole32(number)}, 4);
    else
        memcpy(place, &(uint64_t){htole64(number)}, 8);
}

static int64_t load(const char *place, size_t width) {
    if (width == 1)
        return (unsigned char)*place;
    if (width == 4) {
        uint32_t word;
        memcpy(&word, place, sizeof word);
        return (int32_t)le32toh(word);
    }
    uint64_t word;
    memcpy(&word, place, sizeof word);
    return (int64_t)le64toh(word);
}

static void put(struct buffer *wire, int64_t number, size_t width) {
    store(buffer_extend(wire, width), number, width);
}

static void put_tree(const struct value *tree, struct buffer *wire) {
    AUTO_FREE struct tree_node *nodes = tree_levels(tree->depths, tree->count);
    for (const struct tree_node *node = nodes; node < nodes + tree->count; node++) {
        put(wire, tree->cells[node->place], 4);
        put(wire, node->has_left * WIRE_LEFT | node->has_right * WIRE_RIGHT, 1);
    }
}

static void put_cells(const struct value *value, struct buffer *wire) {
    size_t width = wire_width(value->type);
    bool is_real = cell_kind(value->type) == TYPE_DOUBLE;
    char *place = buffer_extend(wire, value->count * width);
    for (size_t i = 0; i < value->count; i++) {
        int64_t number = value->cells[i];
        if (is_real)
            memcpy(&number, &(double){cell_to_real(number)}, sizeof number);
        store(place + i * width, number, width);
    }
}

static void put_value(const struct value *value, struct buffer *wire) {
    if (value->ring)
        put(wire, -(int64_t)value->ring, 4);
    if (value->type->item)
        put(wire, (int64_t)value->count, 4);
    if (value->depths)
        put_tree(value, wire);
    else if (value->cells)
        put_cells(value, wire);
    for (size_t i = 0; value->items && i < value->count; i++)
        put_value(&value->items[i], wire);
}

void answer_to_wire(const struct value *answer, struct buffer *wire) {
    if (answer->type->kind != TYPE_VOID) {
        put_value(answer, wire);
        return;
    }
    put(wire, (int64_t)answer->count, 4);
    for (size_t i = 0; i < answer->count; i++) {
        put(wire, answer->items[i].method, 4);
        put_value(&answer->items[i], wire);
    }
}

void input_to_wire(const struct input *input, int64_t varied_constant, struct buffer *wire) {
    put(wire, varied_constant, sizeof(struct wire_input));
    for (size_t i = 0; i < input->count; i++)
        answer_to_wire(&input->values[i], wire);
}

static bool take(struct decoder *decoder, size_t width, int64_t *number) {
    if (decoder->left < width)
        return false;
    *number = load(decoder->at, width);
    decoder->at += width;
    decoder->left -= width;
    return true;
}

// No count is believed unless the bytes for so many items are there.
static bool take_count(struct decoder *decoder, const struct type *type, struct value *value) {
    bool has_items = type->kind == TYPE_VOID || type_is_nested(type);
    size_t least_bytes = has_items ? 4 : wire_width(type), cost = has_items ? CELLS_PER_ITEM : 1;
    int64_t count;
    if (!take(decoder, 4, &count) || count < 0)
        return false;
    if (count * least_bytes > decoder->left || count * cost > decoder->cells_left)
        return false;
    decoder->cells_left -= count * cost;
    *value = value_make(type, count);
    return true;
}

static bool take_tree(struct decoder *decoder, struct value *tree) {
    AUTO_FREE struct tree_node *nodes = xcalloc(tree->count, sizeof *nodes);
    AUTO_FREE int64_t *numbers = xcalloc(tree->count, sizeof *numbers);
    for (size_t i = 0; i < tree->count; i++) {
        int64_t children;
        if (!take(decoder, 4, &numbers[i]) || !take(decoder, 1, &children))
            return false;
        if (children > (WIRE_LEFT | WIRE_RIGHT))
            return false;
        nodes[i].has_left = children & WIRE_LEFT;
        nodes[i].has_right = children & WIRE_RIGHT;
    }
    return tree_fill(tree, nodes, numbers);
}

static bool take_cells(struct decoder *decoder, struct value *value) {
    enum type_kind kind = cell_kind(value->type);
    size_t width = wire_width(value->type);
    for (int64_t *cell = value->cells; cell < value->cells + value->count; cell++) {
        if (!take(decoder, width, cell) || (kind == TYPE_BOOL && *cell > 1))
            return false;
        if (kind == TYPE_DOUBLE) {
            double real;
            memcpy(&real, cell, sizeof real);
            *cell = real_to_cell(real);
        }
    }
    return true;
}

static bool take_value(struct decoder *decoder, const struct type *type, struct value *value) {
    if (!type->item)
        *value = value_make(type, type->kind != TYPE_VOID);
    else if (!take_count(decoder, type, value))
        return false;
    if (value->depths)
        return take_tree(decoder, value);
    if (value->cells)
        return take_cells(decoder, value);
    for (size_t i = 0; type->item && i < value->count; i++)
        if (!take_value(decoder, type->item, &value->items[i]))
            return false;
    return true;
}

static bool take_param(struct decoder *decoder, const struct param *param, struct value *value) {
    int64_t minus_ring = 0;
    if (param_may_cycle(param) && decoder->left >= 4 && load(decoder->at, 4) < 0)
        take(decoder, 4, &minus_ring);
    if (!take_value(decoder, param->type, value) || -minus_ring > (int64_t)value->count)
        return false;
    value->ring = -minus_ring;
    return true;
}

static bool take_params(struct decoder *decoder, const struct function *function,
                        struct value values[]) {
    for (size_t i = 0; i < function->param_count; i++)
        if (!take_param(decoder, &function->params[i], &values[i]))
            return false;
    return true;
}

// A class's calls, or what they returned.
static bool take_calls(struct decoder *decoder, const struct signature *signature, bool are_results,
                       struct value *calls) {
    if (!take_count(decoder, type_of(TYPE_VOID), calls))
        return false;
    for (struct value *call = calls->items; call < calls->items + calls->count; call++) {
        int64_t index;
        if (!take(decoder, 4, &index) || (uint64_t)index >= signature->method_count)
            return false;
        const struct function *method = &signature->methods[index];
        if (!are_results)
            *call = value_make(type_of(TYPE_VOID), method->param_count);
        bool taken = are_results ? take_value(decoder, method->result, call)
                                 : take_params(decoder, method, call->items);
        if (!taken)
            return false;
        call->method = index;
    }
    return true;
}

bool input_from_wire(const struct signature *signature, const struct buffer *wire,
                     struct input *input) {
    struct decoder decoder = {
        .at = wire->data, .left = wire->length, .cells_left = MAX_INPUT_CELLS};
    input->count = input_width(signature);
    int64_t varied_constant;
    if (!take(&decoder, sizeof(struct wire_input), &varied_constant) ||
        !take_params(&decoder, &signature->function, input->values))
        return false;
    if (signature->method_count &&
        !take_calls(&decoder, signature, false, &input->values[input->count - 1]))
        return false;
    return decoder.left == 0;
}

bool answer_from_wire(const struct signature *signature, const struct buffer *wire,
                      struct value *answer) {
    struct decoder decoder = {.at = wire->data, .left = wire->length, .cells_left = MAX_CELLS};
    bool taken = signature->answer == ANSWER_CALLS
                     ? take_calls(&decoder, signature, true, answer)
                     : take_value(&decoder, answer_type(signature), answer);
    return taken && decoder.left == 0;
}
