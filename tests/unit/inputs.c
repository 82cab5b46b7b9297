// Properties of drawing, spelling, comparing and shrinking inputs, over signatures of every kind.
#include "check.h"
#include "problem/declared/declared.h"
#include "signatures.h"
#include "value/codec.h"
#include "value/draw.h"
#include "value/rules.h"
#include "value/simplify.h"
#include "value/value.h"

static struct signature any_signature(struct random *random) {
    return signature_from(declarations[random_below(random, COUNT(declarations))]);
}

static bool draw_any(const struct signature *signature, struct random *random,
                     struct input *input) {
    return draw_varied(signature, draws_whole(signature), 1 + random_below(random, 100), random,
                       input);
}

static bool spellings_round_trip(struct random *random) {
    AUTO(signature_free) struct signature signature = any_signature(random);
    AUTO_INPUT struct input input = {0};
    struct error error;
    REQUIRE(draw_any(&signature, random, &input) && input_check(&signature, &input, &error));

    json_auto_t *json = input_to_json(&signature, &input);
    AUTO_INPUT struct input from_json = {0};
    REQUIRE(input_from_json(&signature, json, &from_json, &error) &&
            input_equal(&input, &from_json));
    AUTO_BUFFER struct buffer text = {0};
    input_to_text(&signature, &input, &text);
    AUTO_INPUT struct input from_text = {0};
    REQUIRE(input_from_text(&signature, &text, &from_text, &error) &&
            input_equal(&input, &from_text));
    AUTO_BUFFER struct buffer wire = {0};
    input_to_wire(&input, 0, &wire);
    AUTO_INPUT struct input from_wire = {0};
    REQUIRE(input_from_wire(&signature, &wire, &from_wire) && input_equal(&input, &from_wire));
    AUTO_INPUT struct input repaired = input_copy(&input);
    REQUIRE(input_repair(&signature, &repaired) && input_equal(&input, &repaired));
    return true;
}

// Any parameter serves as an answer of its type. Damaged bytes are refused, or spell what they did.
static bool answers_round_trip(struct random *random) {
    AUTO(signature_free) struct signature signature = any_signature(random);
    AUTO_INPUT struct input input = {0};
    REQUIRE(draw_any(&signature, random, &input));
    const struct value *value = &input.values[random_below(random, (int64_t)input.count)];
    if (value->type->kind == TYPE_VOID || value->ring)
        return true;
    const struct signature returning = {.function.result = value->type};
    AUTO_BUFFER struct buffer text = {0};
    answer_to_text(value, &text);
    AUTO_VALUE struct value from_text = {0};
    REQUIRE(answer_from_text(&returning, NULL, &text, &from_text) &&
            !compare_values(value, &from_text));
    AUTO_BUFFER struct buffer wire = {0};
    answer_to_wire(value, &wire);
    wire.data[random_below(random, (int64_t)wire.length)] ^= (char)(1 << random_below(random, 7));
    AUTO_VALUE struct value damaged = {0};
    if (!answer_from_wire(&returning, &wire, &damaged))
        return true;
    struct item_place place;
    REQUIRE(!values_match(&from_text, &damaged, &(struct leeway){0}, &place));
    AUTO_BUFFER struct buffer again = {0};
    answer_to_wire(&damaged, &again);
    REQUIRE(again.length == wire.length && memcmp(again.data, wire.data, wire.length) == 0);
    return true;
}

static bool default_cases_are_legal(struct random *random) {
    AUTO(signature_free) struct signature signature = any_signature(random);
    json_auto_t *groups = problem_groups(&(struct problem){.signature = signature, .defaults = 2});
    const json_t *cases = json_object_get(json_array_get(groups, random_below(random, 4)), "cases");
    for (size_t i = 0; i < json_array_size(cases); i++) {
        struct draws draws;
        struct error error;
        AUTO_INPUT struct input input = {0};
        REQUIRE(read_draws(&(struct node){.json = json_array_get(cases, i)}, &signature, &draws,
                           &error));
        REQUIRE(draw_input(&signature, &draws, random, &input));
        REQUIRE(input_check(&signature, &input, &error));
        AUTO_INPUT struct input corner = {0};
        REQUIRE(!input_corner(&signature, &input, 1 + random_below(random, 9), &corner) ||
                input_check(&signature, &corner, &error));
    }
    return true;
}

// Random edits, to the very end: each is legal and changes something.
static bool edits_stay_legal_and_end(struct random *random) {
    AUTO(signature_free) struct signature signature = any_signature(random);
    AUTO_INPUT struct input input = {0};
    REQUIRE(draw_any(&signature, random, &input));
    for (int step = 0; step < 5000; step++) {
        AUTO_EDITS struct edits edits = {0};
        list_shape_edits(&signature, &input, &edits);
        list_flat_edits(&signature, &input, &edits);
        list_value_edits(&signature, &input, &edits);
        AUTO_INPUT struct input edited = {0};
        size_t first = step < 20 && edits.count ? random_below(random, (int64_t)edits.count) : 0;
        for (size_t i = 0; i < edits.count && !edited.count; i++)
            edit_apply(&signature, &input, &edits.items[(first + i) % edits.count], &edited);
        // Every declaration has a legal input this small, and nothing may keep the edits from one.
        if (!edited.count)
            return input_size(&input) <= 12;
        struct error error;
        REQUIRE(input_check(&signature, &edited, &error) && !input_equal(&input, &edited));
        input_move(&input, &edited);
    }
    return false;
}

// The counts are known from combinatorics, so they check input_check too.
static bool few_inputs_are_all_found(struct random *unused) {
    (void)unused;
    static const struct {
        const char *declaration;
        size_t count;
    } cases[] = {
        {FUNCTION("{'name':'n','type':'int','values':[1,45]}"), 45},
        {FUNCTION(
             "{'name':'n','type':'int','values':[0,9]},{'name':'k','type':'int','values':[0,'n']}"),
         55},
        {FUNCTION("{'name':'a','type':'int[]','length':[0,4],'values':[1,4],'sorted':true,'"
                  "distinct':true}"),
         16},
        {FUNCTION("{'name':'a','type':'int[]','length':4,'values':[1,4],'distinct':true}"), 24},
        {FUNCTION("{'name':'t','type':'TreeNode','length':[0,4],'values':[1,1]}"),
         1 + 1 + 2 + 5 + 14},
        {FUNCTION("{'name':'t','type':'TreeNode','length':3,'values':[1,3],'search_tree':true}"),
         5},
        {FUNCTION("{'name':'n','type':'int','values':[1,1000]}"), 0},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        AUTO(signature_free) struct signature signature = signature_from(cases[i].declaration);
        AUTO_FREE struct input *inputs = NULL;
        size_t count = enumerate_inputs(&signature, 200, &inputs);
        for (size_t j = 0; j < count; j++)
            input_free(&inputs[j]);
        REQUIRE(count == cases[i].count);
    }
    return true;
}

static bool broken_rules_are_named(struct random *unused) {
    (void)unused;
    static const char *const cases[][3] = {
        {GRAPH("'simple'"), "{'n':3,'edges':[[0,1,1],[1,0,2]]}",
         "edges: edge 1 repeats an earlier one"},
        {GRAPH("['simple','directed']"), "{'n':3,'edges':[[0,1,1],[1,0,2],[2,2,1]]}",
         "edges: edge 2 joins a node to itself"},
        {GRAPH("'connected'"), "{'n':3,'edges':[[0,1,1],[1,0,2]]}",
         "edges: the graph is not connected"},
        {GRAPH("'acyclic'"), "{'n':3,'edges':[[0,1,1],[1,2,1],[0,2,1]]}",
         "edges: edge 2 closes a cycle"},
        {GRAPH("['acyclic','directed']"), "{'n':3,'edges':[[0,1,1],[1,2,1],[2,0,1]]}",
         "edges: the graph has a cycle"},
        {GRAPH("'tree'"), "{'n':2,'edges':[[0,2,1]]}",
         "edges: the value 2 is outside the bounds 0 to 1"},
        {SEARCH_TREE, "{'t':[5,1,7,null,6]}",
         "t: it is not a search tree: 6 lies to the left of 5"},
        {STACK, "{'size':1,'calls':[['push',1],['pop'],['pop']]}",
         "calls: call 3: pop needs 1 in the object, which holds 0"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        AUTO(signature_free) struct signature signature = signature_from(cases[i][0]);
        json_auto_t *json = json_from(cases[i][1]);
        AUTO_INPUT struct input input = {0};
        struct error error;
        REQUIRE(!input_from_json(&signature, json, &input, &error) &&
                equal(error.message, cases[i][2]));
    }
    return true;
}

// SplitMix64's published first outputs for the state 1234567. Cases depend on them.
static bool numbers_never_change(struct random *unused) {
    (void)unused;
    struct random random = {1234567};
    REQUIRE(random_next(&random) == UINT64_C(6457827717110365317));
    REQUIRE(random_next(&random) == UINT64_C(3203168211198807973));
    return true;
}

int main(void) {
    static const struct property properties[] = {
        {"drawn inputs are legal and survive each spelling", spellings_round_trip, 3000},
        {"answers survive each spelling, and have one on the wire", answers_round_trip, 3000},
        {"default cases and their corners are legal", default_cases_are_legal, 300},
        {"edits stay legal and end at a tiny input", edits_stay_legal_and_end, 400},
        {"every input is found where there are few", few_inputs_are_all_found, 1},
        {"a broken rule is named", broken_rules_are_named, 1},
        {"the random numbers are SplitMix64's", numbers_never_change, 1},
    };
    return check_all(properties, COUNT(properties));
}
