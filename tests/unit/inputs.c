// Properties of drawing, spelling and shrinking inputs, over random signatures.
#include "check.h"
#include "value/codec.h"
#include "value/draw.h"
#include "value/simplify.h"

static struct range any_range(struct random *random, struct range within) {
    if (random_below(random, 3) == 0)
        return within;
    int64_t a = random_in(random, within), b = random_in(random, within);
    return (struct range){MIN(a, b), MAX(a, b)};
}

static struct signature any_signature(struct random *random) {
    static char *const names[] = {"a", "b", "c"};
    static char alphabet[] = "a 1\"";
    struct signature signature = {.count = 1 + random_below(random, COUNT(names))};
    for (size_t i = 0; i < signature.count; i++) {
        const struct type *type = &types[random_below(random, (int64_t)type_count)];
        struct bounds bounds = {{1, 1}, {1, 1}, any_range(random, type->widest)};
        if (type->rank == RANK_GRID)
            bounds.rows = any_range(random, (struct range){1, 12});
        if (type->rank != RANK_SCALAR)
            bounds.cols = any_range(random, (struct range){type->rank == RANK_GRID, 12});
        if (type->item == ITEM_LETTER)
            bounds.values = (struct range){0, sizeof alphabet - 2};
        signature.params[i] = (struct param){names[i], type, bounds, alphabet};
    }
    return signature;
}

static bool spellings_round_trip(struct random *random) {
    const struct signature signature = any_signature(random);
    AUTO_INPUT struct input input = draw_varied(&signature, 1 + random_below(random, 100), random);
    struct error error;
    REQUIRE(input_check(&signature, &input, &error));

    json_auto_t *json = input_to_json(&signature, &input);
    AUTO_INPUT struct input from_json = {0};
    REQUIRE(input_from_json(&signature, json, &from_json, &error) &&
            input_equal(&input, &from_json));
    AUTO_BUFFER struct buffer text = {0};
    input_to_text(&signature, &input, &text);
    AUTO_INPUT struct input from_text = {0};
    REQUIRE(input_from_text(&signature, text.data, &from_text, &error) &&
            input_equal(&input, &from_text));
    AUTO_BUFFER struct buffer wire = {0};
    input_to_wire(&signature, &input, 0, &wire);
    AUTO_INPUT struct input from_wire = input_from_wire(&signature, wire.data);
    REQUIRE(input_equal(&input, &from_wire));
    return true;
}

// Random edits, to the very end: each stays in bounds and changes something.
static bool edits_stay_legal_and_end(struct random *random) {
    const struct signature signature = any_signature(random);
    AUTO_INPUT struct input input = draw_varied(&signature, 100, random);
    for (int step = 0; step < 5000; step++) {
        AUTO_EDITS struct edits edits = {0};
        list_shape_edits(&signature, &input, &edits);
        list_flat_edits(&signature, &input, &edits);
        list_value_edits(&signature, &input, &edits);
        if (!edits.count)
            return true;
        int64_t choice = random_below(random, step < 20 ? (int64_t)edits.count : 1);
        AUTO_INPUT struct input edited = edit_apply(&signature, &input, &edits.items[choice]);
        struct error error;
        REQUIRE(input_check(&signature, &edited, &error) && !input_equal(&input, &edited));
        input_move(&input, &edited);
    }
    return false;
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
        {"drawn inputs are legal and survive each spelling", spellings_round_trip, 2000},
        {"edits stay in bounds and come to an end", edits_stay_legal_and_end, 300},
        {"the random numbers are SplitMix64's", numbers_never_change, 1},
    };
    return check_all(properties, COUNT(properties));
}
