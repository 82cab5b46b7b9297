#include <math.h>

#include "base/utf8.h"
#include "value/codec.h"
#include "value/rules.h"

static json_t *letters_to_json(const int64_t cells[], size_t count) {
    AUTO_FREE char *letters = xmalloc(count);
    for (size_t i = 0; i < count; i++)
        letters[i] = (char)cells[i];
    AUTO_FREE char *repaired = utf8_repair(letters, count);
    return json_string(repaired);
}

// JSON has no number for these three, so they are words.
static json_t *real_to_json(double real) {
    if (isnan(real))
        return json_string("nan");
    if (isinf(real))
        return json_string(real < 0 ? "-inf" : "inf");
    return json_real(real);
}

static json_t *cell_to_json(const struct type *scalar, int64_t cell) {
    switch (scalar->kind) {
    case TYPE_BOOL:
        return json_boolean(cell);
    case TYPE_CHAR:
        return letters_to_json(&cell, 1);
    case TYPE_DOUBLE:
        return real_to_json(cell_to_real(cell));
    default:
        return json_integer(cell);
    }
}

static json_t *tree_to_json(const struct value *tree) {
    size_t count;
    AUTO_FREE struct tree_entry *entries = tree_to_entries(tree, &count);
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(array,
                              entries[i].is_null ? json_null() : json_integer(entries[i].number));
    return array;
}

json_t *value_to_json(const struct value *value) {
    const struct type *type = value->type;
    if (type->kind == TYPE_VOID && !value->count)
        return json_null();
    if (type_is_scalar(type))
        return cell_to_json(type, value->cells[0]);
    if (type->kind == TYPE_STRING)
        return letters_to_json(value->cells, value->count);
    if (type->kind == TYPE_TREE)
        return tree_to_json(value);
    json_t *array = json_array();
    for (size_t i = 0; i < value->count; i++)
        json_array_append_new(array, value->cells ? cell_to_json(type->item, value->cells[i])
                                                  : value_to_json(&value->items[i]));
    if (!value->ring)
        return array;
    return json_pack("{so sI}", "values", array, "pos", (json_int_t)list_pos(value));
}

static json_t *calls_to_json(const struct signature *signature, const struct value *calls) {
    json_t *array = json_array();
    for (const struct value *call = calls->items; call < calls->items + calls->count; call++) {
        json_t *entry = json_pack("[s]", signature->methods[call->method].name);
        for (size_t i = 0; i < call->count; i++)
            json_array_append_new(entry, value_to_json(&call->items[i]));
        json_array_append_new(array, entry);
    }
    return array;
}

json_t *input_to_json(const struct signature *signature, const struct input *input) {
    json_t *object = json_object();
    for (size_t i = 0; i < input->count; i++) {
        const struct value *value = &input->values[i];
        bool is_calls = i == signature->function.param_count;
        json_object_set_new(object, input_param(signature, i)->name,
                            is_calls ? calls_to_json(signature, value) : value_to_json(value));
    }
    return object;
}

static bool cell_from_json(const struct type *scalar, const json_t *json, int64_t *cell) {
    switch (scalar->kind) {
    case TYPE_BOOL:
        *cell = json_is_true(json);
        return json_is_boolean(json);
    case TYPE_CHAR:
        *cell = json_is_string(json) ? (unsigned char)*json_string_value(json) : 0;
        return json_string_length(json) == 1;
    case TYPE_DOUBLE:
        *cell = real_to_cell(json_number_value(json));
        return json_is_number(json);
    default:
        *cell = json_integer_value(json);
        return json_is_integer(json) && (scalar->kind == TYPE_LONG || *cell == (int32_t)*cell);
    }
}

static bool tree_from_json(const json_t *array, struct value *tree) {
    size_t count = json_array_size(array);
    AUTO_FREE struct tree_entry *entries = xcalloc(count, sizeof *entries);
    for (size_t i = 0; i < count; i++) {
        const json_t *entry = json_array_get(array, i);
        entries[i].is_null = json_is_null(entry);
        if (!entries[i].is_null && !cell_from_json(type_of(TYPE_INT), entry, &entries[i].number))
            return false;
    }
    return tree_from_entries(entries, count, tree);
}

static bool parse_value(const struct type *type, const json_t *json, struct value *value) {
    if (!type->item) {
        *value = value_make(type, type->kind != TYPE_VOID);
        return value->count ? cell_from_json(type, json, value->cells) : json_is_null(json);
    }
    // A string is the easier way to write an array of characters too.
    if (type->item->kind == TYPE_CHAR && json_is_string(json)) {
        *value = value_make(type, json_string_length(json));
        for (size_t i = 0; i < value->count; i++)
            value->cells[i] = (unsigned char)json_string_value(json)[i];
        return true;
    }
    if (type->kind == TYPE_STRING || !json_is_array(json))
        return false;
    if (type->kind == TYPE_TREE)
        return tree_from_json(json, value);
    *value = value_make(type, json_array_size(json));
    for (size_t i = 0; i < value->count; i++) {
        const json_t *item = json_array_get(json, i);
        bool parsed = value->cells ? cell_from_json(type->item, item, &value->cells[i])
                                   : parse_value(type->item, item, &value->items[i]);
        if (!parsed)
            return false;
    }
    return true;
}

static bool has_quoted_number(const struct type *type, const json_t *json) {
    for (size_t i = 0; type->item && i < json_array_size(json); i++)
        if (has_quoted_number(type->item, json_array_get(json, i)))
            return true;
    if (type->item || type->kind == TYPE_CHAR || !json_is_string(json))
        return false;
    json_auto_t *meant = json_loads(json_string_value(json), JSON_DECODE_ANY, NULL);
    int64_t cell;
    return cell_from_json(type, meant, &cell);
}

static bool value_from_json(const struct type *type, const json_t *json, struct value *value,
                            struct error *error) {
    if (parse_value(type, json, value))
        return true;
    if (type->kind == TYPE_VOID)
        return fail(error, ERROR_INPUT, "expected null");
    if (has_quoted_number(type, json))
        return fail(error, ERROR_INPUT,
                    "expected a value of type %s, not text; remove the quotation marks",
                    type->name);
    return fail(error, ERROR_INPUT, "expected a value of type %s%s", type->name,
                type->kind == TYPE_TREE ? ", listed level by level as in [5, null, 8, 6]" : "");
}

// Only an input's list can have a cycle.
static bool param_from_json(const struct param *param, const json_t *json, struct value *value,
                            struct error *error) {
    if (param->type->kind != TYPE_LIST || !json_is_object(json))
        return value_from_json(param->type, json, value, error);
    const json_t *pos = json_object_get(json, "pos");
    if (json_object_size(json) != 2 || !pos ||
        !parse_value(param->type, json_object_get(json, "values"), value))
        return fail(error, ERROR_INPUT,
                    "expected a list, as in [3, 2, 0] or {\"values\": [3, 2, 0], \"pos\": 1}");
    return (json_is_integer(pos) && list_set_pos(value, json_integer_value(pos))) ||
           fail(error, ERROR_INPUT, "pos must be the index of a node, or -1 for no cycle");
}

static bool call_from_json(const struct signature *signature, const json_t *json,
                           struct value *call, struct error *error) {
    const char *name = json_string_value(json_array_get(json, 0));
    if (!name)
        return fail(error, ERROR_INPUT, "expected a method's name and its arguments, in a list");
    const struct function *method = method_named(signature, name);
    if (!method)
        return fail(error, ERROR_INPUT, "the class has no method \"%s\"", name);
    if (json_array_size(json) != 1 + method->param_count)
        return fail(error, ERROR_INPUT, "the count of arguments for %s must be %zu", name,
                    method->param_count);
    *call = value_make(type_of(TYPE_VOID), method->param_count);
    call->method = method - signature->methods;
    for (size_t i = 0; i < call->count; i++)
        if (!param_from_json(&method->params[i], json_array_get(json, i + 1), &call->items[i],
                             error))
            return fail_within(error, "%s", method->params[i].name);
    return true;
}

static bool calls_from_json(const struct signature *signature, const json_t *json,
                            struct value *calls, struct error *error) {
    if (!json_is_array(json))
        return fail(error, ERROR_INPUT, "expected a list of calls");
    *calls = value_make(type_of(TYPE_VOID), json_array_size(json));
    for (size_t i = 0; i < calls->count; i++)
        if (!call_from_json(signature, json_array_get(json, i), &calls->items[i], error))
            return fail_within(error, "call %zu", i + 1);
    return true;
}

bool input_from_json(const struct signature *signature, const json_t *object, struct input *input,
                     struct error *error) {
    input->count = input_width(signature);
    for (size_t i = 0; i < input->count; i++) {
        const struct param *param = input_param(signature, i);
        const json_t *json = json_object_get(object, param->name);
        if (!json)
            return fail(error, ERROR_INPUT, "%s is missing", param->name);
        bool parsed = param == &signature->calls
                          ? calls_from_json(signature, json, &input->values[i], error)
                          : param_from_json(param, json, &input->values[i], error);
        if (!parsed)
            return fail_within(error, "%s", param->name);
    }
    return input_check(signature, input, error);
}

bool answer_from_json(const struct signature *signature, const struct input *input,
                      const json_t *json, struct value *answer, struct error *error) {
    if (signature->answer != ANSWER_CALLS)
        return value_from_json(answer_type(signature), json, answer, error);
    const struct value *calls = &input->values[input->count - 1];
    if (json_array_size(json) != calls->count)
        return fail(error, ERROR_INPUT,
                    "expected a list of %zu: each call's result, or null if it has none",
                    calls->count);
    *answer = value_make(type_of(TYPE_VOID), calls->count);
    for (size_t i = 0; i < calls->count; i++) {
        const struct type *result = signature->methods[calls->items[i].method].result;
        if (!value_from_json(result, json_array_get(json, i), &answer->items[i], error))
            return fail_within(error, "call %zu", i + 1);
        answer->items[i].method = calls->items[i].method;
    }
    return true;
}
