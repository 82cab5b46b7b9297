#include "report/report.h"

#include <ctype.h>

#include "base/json.h"
#include "base/utf8.h"
#include "evaluate/checkers/checker.h"
#include "problem/declared/declared.h"
#include "value/codec.h"
#include "value/domain.h"

// A longer answer is described in a line.
#define SHOWN_ANSWER_ITEMS (4 * SHOWN_ITEMS)

static bool has_nodes(const struct type *type) {
    return type->kind == TYPE_LIST || type->kind == TYPE_TREE ||
           (type->item && has_nodes(type->item));
}

// JSON does not tell a list or a tree from an array, so those who draw them need the types.
static void put_types(json_t *explanation, const struct signature *signature) {
    json_auto_t *types = json_object();
    for (size_t i = 0; i < signature->function.param_count; i++) {
        const struct param *param = &signature->function.params[i];
        if (has_nodes(param->type))
            put(types, param->name, json_string(param->type->name));
    }
    if (json_object_size(types))
        json_object_set(explanation, "input_types", types);
    if (signature->answer == ANSWER_CALLS)
        put(explanation, "answer_type", json_string("calls"));
    else if (answer_type(signature)->item)
        put(explanation, "answer_type", json_string(answer_type(signature)->name));
}

// One line for each parameter, to stand where a text problem has its input.
static json_t *input_as_text(const json_t *explanation) {
    if (!json_object_get(explanation, "input"))
        return json_incref(json_object_get(explanation, "description"));
    AUTO_BUFFER struct buffer text = {0};
    const char *name;
    const json_t *value;
    json_object_foreach(json_object_get(explanation, "input"), name, value) {
        buffer_printf(&text, "%s = ", name);
        buffer_add_json(&text, value);
        buffer_add(&text, "\n");
    }
    return string_to_json(buffer_string(&text));
}

static json_t *place_to_json(const struct item_place *place) {
    json_t *indexes = json_array();
    for (size_t i = 0; i < place->depth; i++)
        json_array_append_new(indexes, json_integer((json_int_t)place->indexes[i]));
    return indexes;
}

// Where an item of the sorted copy stands in the answer as it was given.
static json_t *find_item(const struct value *answer, struct value *sorted, size_t index,
                         struct leeway leeway) {
    leeway.unordered_depth--;
    for (size_t i = answer->count; i-- > 0;) {
        AUTO_VALUE struct value item =
            answer->items ? value_copy(&answer->items[i]) : (struct value){0};
        struct item_place unused;
        if (answer->items ? values_match(&item, &sorted->items[index], &leeway, &unused)
                          : answer->cells[i] == sorted->cells[index])
            return json_pack("[I]", (json_int_t)i);
    }
    return NULL;
}

// Where the order is free, what is marked is an item that only one of the two has.
static json_t *find_difference(const struct problem *problem, const struct value *expected,
                               const struct value *got) {
    AUTO_VALUE struct value right = value_copy(expected);
    AUTO_VALUE struct value given = value_copy(got);
    const struct leeway leeway = problem_leeway(problem);
    struct item_place place;
    if (values_match(&right, &given, &leeway, &place) || !place.depth)
        return NULL;
    if (expected->type->kind == TYPE_VOID)
        place.depth = 1;
    if (!leeway.unordered_depth || expected->type->kind == TYPE_VOID)
        return json_pack("{so so}", "expected", place_to_json(&place), "got",
                         place_to_json(&place));
    size_t index = place.indexes[0];
    bool is_missing = index == given.count;
    if (index < MIN(right.count, given.count))
        is_missing = right.items ? compare_values(&right.items[index], &given.items[index]) < 0
                                 : right.cells[index] < given.cells[index];
    if (is_missing)
        return json_pack("{so*}", "expected", find_item(expected, &right, index, leeway));
    return json_pack("{so*}", "got", find_item(got, &given, index, leeway));
}

static json_t *describe_answer(const struct value *answer) {
    AUTO_FREE char *description = value_describe(answer);
    return json_string(description);
}

static void put_answers(json_t *explanation, const struct problem *problem,
                        const struct failure *failure) {
    const struct response *response = &failure->judgement.response;
    AUTO_VALUE struct value expected = {0};
    AUTO_VALUE struct value got = {0};
    if (!answer_decode(&problem->signature, failure->testcase.answer, &expected))
        return;
    bool has_got = response->answered && answer_decode(&problem->signature, response->answer, &got);
    bool is_large = value_size(&expected) > SHOWN_ANSWER_ITEMS ||
                    (has_got && value_size(&got) > SHOWN_ANSWER_ITEMS);
    json_t *(*const spell)(const struct value *) = is_large ? describe_answer : value_to_json;
    put(explanation, "expected", spell(&expected));
    put(explanation, "got", has_got ? spell(&got) : NULL);
    put(explanation, "answers_described", is_large ? json_true() : NULL);
    if (problem->check_function)
        put(explanation, "answer_note",
            json_string("The expected answer is one of those that are right."));
    else if (problem->comparison.order)
        put(explanation, "answer_note", json_string("The items may be in any order."));
    if (has_got && !is_large && !problem->check_function)
        put(explanation, "first_difference", find_difference(problem, &expected, &got));
    if (failure->judgement.verdict != VERDICT_WA)
        return;
    if (response->decoded.complaint) {
        put(explanation, "got", json_null());
    } else if (!has_got) {
        AUTO_BUFFER struct buffer words = {0};
        output_words(response->run.output, &words);
        AUTO_FREE char *printed = utf8_repair(words.data, words.length);
        put(explanation, "got", json_string(printed));
    }
    if (response->decoded.complaint || ((is_large || !has_got) && !type_is_scalar(expected.type))) {
        AUTO_FREE char *reason = describe_wrong_values(problem, &failure->testcase, response);
        AUTO_FREE char *sentence = xformat("%c%s.", toupper((unsigned char)*reason), reason + 1);
        put(explanation, "answer_note", string_to_json(sentence));
    }
}

void put_declared_failure(json_t *explanation, const struct problem *problem,
                          const struct failure *failure) {
    const struct signature *signature = &problem->signature;
    if (input_size(&failure->input) <= SHOWN_ITEMS) {
        put(explanation, "input", input_to_json(signature, &failure->input));
    } else {
        AUTO_FREE char *description = input_describe(signature, &failure->input);
        put(explanation, "description", string_to_json(description));
    }
    put_types(explanation, signature);
    if (signature->answer == ANSWER_PRINTED)
        put(explanation, "input_text", input_as_text(explanation));
    else
        put_answers(explanation, problem, failure);
}
