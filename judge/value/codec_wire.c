#include "value/codec.h"

void input_to_wire(const struct signature *signature, const struct input *input,
                   int64_t varied_constant, struct buffer *wire) {
    const struct wire_input start = {(int64_t)signature->count, varied_constant};
    buffer_add_bytes(wire, &start, sizeof start);
    for (size_t i = 0; i < signature->count; i++) {
        const struct param *param = &signature->params[i];
        const struct value *value = &input->values[i];
        const struct wire_value head = {param->type->rank, param->type->item_size, value->rows,
                                        value->cols};
        buffer_add_bytes(wire, &head, sizeof head);
        size_t size = value_size(value);
        char *place = buffer_extend(wire, size * head.item_size);
        if (head.item_size == sizeof(int64_t))
            memcpy(place, value->items, size * sizeof(int64_t));
        else if (head.item_size == sizeof(int32_t))
            for (size_t j = 0; j < size; j++)
                memcpy(place + j * sizeof(int32_t), &(int32_t){value->items[j]}, sizeof(int32_t));
        else
            for (size_t j = 0; j < size; j++)
                place[j] = param->alphabet[value->items[j]];
    }
}

struct input input_from_wire(const struct signature *signature, const char *wire) {
    struct input input = {.count = signature->count};
    wire += sizeof(struct wire_input);
    for (size_t i = 0; i < signature->count; i++) {
        const char *alphabet = signature->params[i].alphabet;
        struct wire_value head;
        memcpy(&head, wire, sizeof head);
        wire += sizeof head;
        struct value value = input.values[i] = value_make(head.rows, head.cols);
        size_t size = value_size(&value);
        if (head.item_size == sizeof(int64_t))
            memcpy(value.items, wire, size * sizeof(int64_t));
        else if (head.item_size == sizeof(int32_t))
            for (size_t j = 0; j < size; j++) {
                int32_t item;
                memcpy(&item, wire + j * sizeof item, sizeof item);
                value.items[j] = item;
            }
        else
            for (size_t j = 0; j < size; j++)
                value.items[j] = strchr(alphabet, wire[j]) - alphabet;
        wire += size * head.item_size;
    }
    return input;
}
