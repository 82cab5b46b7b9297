#include "explain/input_list.h"

#include "problem/declared/declared.h"
#include "value/codec.h"

#define MAX_LIST_ITEMS 100000

void input_list_add(struct input_list *list, struct input input) {
    list->items += input_size(&input);
    *PUSH(list->inputs, list->count) = input;
}

bool input_list_is_full(const struct input_list *list) {
    return list->count >= MAX_INPUT_LIST || list->items >= MAX_LIST_ITEMS;
}

bool input_list_validate(struct input_list *list, const struct problem *problem,
                         struct error *error) {
    AUTO_FREE bool *valid = xcalloc(list->count, sizeof *valid);
    if (!validate_inputs(problem, list->inputs, list->count, valid, error))
        return false;
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        if (valid[i]) {
            list->inputs[kept++] = list->inputs[i];
            continue;
        }
        list->items -= input_size(&list->inputs[i]);
        input_free(&list->inputs[i]);
    }
    list->count = kept;
    return true;
}

void input_list_free(struct input_list *list) {
    for (size_t i = 0; i < list->count; i++)
        input_free(&list->inputs[i]);
    free(list->inputs);
    *list = (struct input_list){0};
}

struct case_list case_list_make(const struct input inputs[], size_t count) {
    struct case_list list = {.cases = xcalloc(count, sizeof *list.cases)};
    for (size_t i = 0; i < count; i++) {
        struct blob *input = &list.cases[i].input;
        input->offset = (int64_t)list.bytes.length;
        input_to_wire(&inputs[i], 0, &list.bytes);
        input->length = (int64_t)list.bytes.length - input->offset;
    }
    // The buffer moves while it grows.
    for (size_t i = 0; i < count; i++)
        list.cases[i].input.bytes = list.bytes.data;
    return list;
}

void case_list_free(struct case_list *list) {
    free(list->cases);
    buffer_free(&list->bytes);
    *list = (struct case_list){0};
}
