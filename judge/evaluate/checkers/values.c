#include "evaluate/checkers/checker.h"

#include "base/utf8.h"
#include "problem/declared/declared.h"
#include "value/codec.h"

enum {
    MAX_QUOTED_BYTES = 60,
    // Answers with more items are not quoted whole, but at their first difference.
    MAX_QUOTED_ITEMS = 12,
};

bool check_values(const struct problem *problem, const struct testcase *testcase,
                  struct blob answer, bool *is_right, struct error *error) {
    AUTO_BUFFER struct buffer bytes = {0};
    size_t right;
    if (!blob_read(answer, &bytes))
        return fail_errno(error, ERROR_HOST, "cannot read an answer");
    // A checker that fails is the judge's failure, and no grade.
    if (!count_right_values(problem, testcase, &bytes, 1, &right, error))
        return fail_as(error, ERROR_HOST);
    *is_right = right == 1;
    return true;
}

static char *spell_value(const struct value *value) {
    json_auto_t *json = value_to_json(value);
    return spell_briefly(json);
}

static char *quote_output(struct blob output) {
    AUTO_BUFFER struct buffer words = {0};
    output_words(output, &words);
    if (!words.length)
        return xstrdup("no output");
    AUTO_FREE char *start = utf8_repair(words.data, MIN(words.length, MAX_QUOTED_BYTES));
    return xformat("\"%s%s\"", start, words.length > MAX_QUOTED_BYTES ? "..." : "");
}

// The item that the first `depth` indexes lead to.
static char *spell_item(const struct value *value, const struct item_place *place, size_t depth) {
    json_auto_t *whole = value_to_json(value);
    const json_t *json = whole;
    for (size_t i = 0; i < depth; i++) {
        size_t index = place->indexes[i];
        if (json_is_string(json) && index < json_string_length(json)) {
            json_auto_t *rest = string_to_json(json_string_value(json) + index);
            return spell_briefly(rest);
        }
        json = json_array_get(json, index);
    }
    return json ? spell_briefly(json) : xstrdup("nothing more");
}

static char *name_place(const struct problem *problem, const struct testcase *testcase,
                        const struct item_place *place, size_t depth) {
    struct buffer text = {0};
    AUTO_INPUT struct input input = {0};
    struct error unused;
    if (problem->signature.answer != ANSWER_CALLS ||
        !declared_input_decode(problem, testcase->input, &input, &unused)) {
        buffer_add(&text, "at ");
        for (size_t i = 0; i < depth; i++)
            buffer_printf(&text, "[%zu]", place->indexes[i]);
        return buffer_take(&text);
    }
    json_auto_t *json = input_to_json(&problem->signature, &input);
    const json_t *call = json_array_get(json_object_get(json, "calls"), place->indexes[0]);
    AUTO_FREE char *spelling = spell_call(call);
    return xformat("at call %zu, %s", place->indexes[0] + 1, spelling);
}

static int compare_items(const struct value *a, size_t i, const struct value *b, size_t j) {
    return a->cells ? compare_cells(&a->cells[i], &b->cells[j])
                    : compare_values(&a->items[i], &b->items[j]);
}

// Where two sorted lists first differ, the smaller item is one that the other list lacks.
static char *describe_unordered(const struct value *expected, const struct value *got,
                                const struct item_place *place) {
    size_t at = place->indexes[0];
    bool is_missing =
        at == got->count || (at < expected->count && compare_items(expected, at, got, at) < 0);
    const struct value *holder = is_missing ? expected : got;
    AUTO_FREE char *item = spell_item(holder, place, 1);
    if (at && !compare_items(holder, at - 1, holder, at))
        return xformat("%s is there too %s times", item, is_missing ? "few" : "many");
    return xformat("%s is %s", item, is_missing ? "missing" : "not among the expected items");
}

static char *describe_difference(const struct problem *problem, const struct testcase *testcase,
                                 struct value *expected, struct value *got) {
    bool is_class = problem->signature.answer == ANSWER_CALLS;
    AUTO_FREE char *wanted = spell_value(expected);
    AUTO_FREE char *given = spell_value(got);
    if (problem->check_function)
        return xformat("got %s, which is not right; one right answer is %s", given, wanted);
    bool is_short = MAX(value_size(expected), value_size(got)) <= MAX_QUOTED_ITEMS ||
                    (expected->type->kind == TYPE_STRING &&
                     MAX(expected->count, got->count) <= MAX_QUOTED_BYTES);
    if (is_short && !is_class)
        return xformat("expected %s%s, got %s", wanted,
                       problem->comparison.order ? " in any order" : "", given);
    const struct leeway leeway = problem_leeway(problem);
    struct item_place place;
    values_match(expected, got, &leeway, &place);
    if (problem->comparison.order && !is_class)
        return describe_unordered(expected, got, &place);
    size_t depth = is_class ? 1 : place.depth;
    AUTO_FREE char *where = name_place(problem, testcase, &place, depth);
    AUTO_FREE char *wanted_item = spell_item(expected, &place, depth);
    AUTO_FREE char *given_item = spell_item(got, &place, depth);
    return xformat("%s: expected %s, got %s", where, wanted_item, given_item);
}

char *describe_wrong_values(const struct problem *problem, const struct testcase *testcase,
                            const struct response *response) {
    if (response->decoded.complaint)
        return xstrdup(response->decoded.complaint);
    AUTO_VALUE struct value expected = {0};
    AUTO_VALUE struct value got = {0};
    if (!answer_decode(&problem->signature, testcase->answer, &expected))
        return xstrdup("wrong answer");
    if (response->answered && answer_decode(&problem->signature, response->answer, &got))
        return describe_difference(problem, testcase, &expected, &got);
    AUTO_FREE char *printed = quote_output(response->run.output);
    if (type_is_scalar(expected.type)) {
        AUTO_FREE char *wanted = spell_value(&expected);
        return xformat("expected %s, got %s", wanted, printed);
    }
    // The layout may be what is wrong, so the answer is quoted as it is to be printed.
    AUTO_BUFFER struct buffer text = {0};
    answer_to_text(&expected, &text);
    AUTO_FREE char *wanted = quote_output(blob_of_buffer(&text));
    return xformat("expected %s, got %s", wanted, printed);
}
