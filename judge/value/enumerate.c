// An input is a series of choices: lengths, steps and depths. They are run through like the wheels
// of an odometer, within the widest bounds, and input_check picks out the legal ones.
#include "value/draw.h"

#include <math.h>

#include "value/rules.h"

enum {
    MAX_CANDIDATES = 20000,
    MAX_CHOICES = 256,
};

struct odometer {
    struct range wheels[MAX_CHOICES]; // from the present choice to the last
    size_t count, used;
};

static double count_choices(struct range range) {
    return (double)range.high - (double)range.low + 1;
}

// No less than the number of candidates.
static double estimate(const struct domain *domain) {
    if (!domain->item)
        return count_choices(domain->values.range);
    double longest = (double)domain->length.range.high;
    if (domain->methods || domain->columns || longest > 12)
        return INFINITY;
    double each = estimate(domain->item) * (domain->type->kind == TYPE_TREE ? longest : 1);
    double rings = domain->may_cycle ? longest + 1 : 1;
    return count_choices(domain->length.range) * pow(each, longest) * rings;
}

static int64_t choose(struct odometer *odometer, struct range range) {
    if (odometer->used == MAX_CHOICES || range.low == range.high)
        return range.low;
    if (odometer->used == odometer->count)
        odometer->wheels[odometer->count++] = range;
    return odometer->wheels[odometer->used++].low;
}

static bool advance(struct odometer *odometer) {
    odometer->used = 0;
    for (; odometer->count; odometer->count--) {
        struct range *wheel = &odometer->wheels[odometer->count - 1];
        if (wheel->low < wheel->high) {
            wheel->low++;
            return true;
        }
    }
    return false;
}

static struct value choose_value(const struct domain *domain, struct odometer *odometer) {
    int64_t count = domain->item ? choose(odometer, domain->length.range) : 1;
    struct value value = value_make(domain->type, count);
    for (int64_t i = 0; i < count; i++) {
        const struct domain *item = cell_domain(domain, i);
        if (value.cells)
            value.cells[i] = step_to_cell(item, choose(odometer, item->values.range));
        else
            value.items[i] = choose_value(item, odometer);
        if (value.depths)
            value.depths[i] = choose(odometer, (struct range){0, count - 1});
    }
    if (value.depths)
        tree_settle(value.depths, count);
    if (domain->may_cycle)
        value.ring = choose(odometer, (struct range){0, count});
    return value;
}

static bool is_among(const struct input *input, const struct input inputs[], size_t count) {
    for (size_t i = 0; i < count; i++)
        if (input_equal(input, &inputs[i]))
            return true;
    return false;
}

size_t enumerate_inputs(const struct signature *signature, size_t most, struct input **inputs) {
    *inputs = NULL;
    double candidates = 1;
    for (size_t i = 0; i < input_width(signature); i++)
        candidates *= estimate(input_param(signature, i)->domain);
    if (candidates > MAX_CANDIDATES)
        return 0;
    struct odometer odometer = {0};
    size_t count = 0;
    do {
        AUTO_INPUT struct input input = {.count = input_width(signature)};
        for (size_t i = 0; i < input.count; i++)
            input.values[i] = choose_value(input_param(signature, i)->domain, &odometer);
        struct error unused;
        if (input_check(signature, &input, &unused) && !is_among(&input, *inputs, count))
            input_move(PUSH(*inputs, count), &input);
    } while (count <= most && advance(&odometer));
    if (count > most)
        while (count)
            input_free(&(*inputs)[--count]);
    if (count)
        qsort(*inputs, count, sizeof **inputs, compare_inputs);
    return count;
}
