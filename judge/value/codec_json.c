#include "value/codec.h"

json_t *answer_to_json(const struct type *type, int64_t answer) {
    return type->item == ITEM_TRUTH ? json_boolean(answer) : json_integer(answer);
}

bool answer_from_json(const struct type *type, const json_t *json, int64_t *answer) {
    *answer = json_is_true(json) ? 1 : json_integer_value(json);
    return type->item == ITEM_TRUTH ? json_is_boolean(json) : json_is_integer(json);
}

static json_t *row_to_json(const struct param *param, const int64_t *items, int count) {
    if (param->type->item == ITEM_LETTER) {
        AUTO_FREE char *letters = xmalloc(count);
        for (int i = 0; i < count; i++)
            letters[i] = param->alphabet[items[i]];
        return json_stringn(letters, count);
    }
    json_t *row = json_array();
    for (int i = 0; i < count; i++)
        json_array_append_new(row, json_integer(items[i]));
    return row;
}

static json_t *value_to_json(const struct param *param, const struct value *value) {
    if (param->type->rank == RANK_SCALAR)
        return answer_to_json(param->type, value->items[0]);
    if (param->type->rank == RANK_LIST)
        return row_to_json(param, value->items, value->cols);
    json_t *rows = json_array();
    for (int i = 0; i < value->rows; i++)
        json_array_append_new(rows,
                              row_to_json(param, value->items + i * value->cols, value->cols));
    return rows;
}

json_t *input_to_json(const struct signature *signature, const struct input *input) {
    json_t *object = json_object();
    for (size_t i = 0; i < signature->count; i++)
        json_object_set_new(object, signature->params[i].name,
                            value_to_json(&signature->params[i], &input->values[i]));
    return object;
}

static int row_length(const json_t *row) {
    return (int)(json_array_size(row) + json_string_length(row));
}

static bool row_from_json(const struct param *param, const json_t *row, int64_t *items, int count) {
    bool is_text = param->type->item == ITEM_LETTER;
    if (!(is_text ? json_is_string(row) : json_is_array(row)) || row_length(row) != count)
        return false;
    for (int i = 0; i < count; i++) {
        const char *letter = is_text ? strchr(param->alphabet, json_string_value(row)[i]) : NULL;
        if (letter)
            items[i] = letter - param->alphabet;
        else if (is_text || !answer_from_json(param->type, json_array_get(row, i), &items[i]))
            return false;
    }
    return true;
}

static bool value_from_json(const struct param *param, const json_t *json, struct value *value) {
    if (param->type->rank == RANK_SCALAR) {
        *value = value_make(1, 1);
        return answer_from_json(param->type, json, value->items);
    }
    if (param->type->rank == RANK_LIST) {
        *value = value_make(1, row_length(json));
        return row_from_json(param, json, value->items, value->cols);
    }
    int rows = (int)json_array_size(json), cols = row_length(json_array_get(json, 0));
    if (!json_is_array(json) || (int64_t)rows * cols > MAX_ITEMS)
        return false;
    *value = value_make(rows, cols);
    for (int i = 0; i < rows; i++)
        if (!row_from_json(param, json_array_get(json, i), value->items + i * cols, cols))
            return false;
    return true;
}

bool input_from_json(const struct signature *signature, const json_t *object, struct input *input,
                     struct error *error) {
    *input = (struct input){.count = signature->count};
    for (size_t i = 0; i < signature->count; i++) {
        const struct param *param = &signature->params[i];
        const json_t *json = json_object_get(object, param->name);
        if (!json)
            return fail(error, ERROR_INPUT, "%s is missing", param->name);
        if (!value_from_json(param, json, &input->values[i]))
            return fail(error, ERROR_INPUT, "%s: expected a value of type %s%s", param->name,
                        param->type->name,
                        param->type->rank == RANK_GRID     ? ", with rows of one length"
                        : param->type->item == ITEM_LETTER ? ", with letters of its alphabet"
                                                           : "");
    }
    return input_check(signature, input, error);
}
