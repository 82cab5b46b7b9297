#include "problem/declared/declared.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>

// A double with at most 15 digits is the same after it is printed and read.
#define MAX_REAL_STEPS INT64_C(999999999999999)
enum {
    MAX_DECIMALS = 9
};

// What a bound is counted in.
struct scale {
    struct range allowed;
    int64_t unit;
    bool is_real;
};

static bool read_real_end(const struct node *node, const struct scale *scale, bool is_low,
                          int64_t *end, struct error *error) {
    if (!json_is_number(node->json))
        return node_fail(node, error, "expected a number");
    double real = json_number_value(node->json), unit = (double)scale->unit;
    if (fabs(real * unit) > (double)scale->allowed.high)
        return node_fail(node, error, "%g with its decimals has more than 15 digits", real);
    *end = llround(real * unit);
    if (is_low && (double)*end / unit < real)
        ++*end;
    if (!is_low && (double)*end / unit > real)
        --*end;
    return true;
}

static bool read_end(const struct node *node, const struct scale *scale,
                     const struct variables *variables, bool is_low, struct bounds *bounds,
                     struct error *error) {
    int64_t *end = is_low ? &bounds->range.low : &bounds->range.high;
    struct formula **formula = is_low ? &bounds->low : &bounds->high;
    if (!json_is_string(node->json))
        return scale->is_real ? read_real_end(node, scale, is_low, end, error)
                              : read_integer(node, scale->allowed, end, error);
    *formula = formula_parse(json_string_value(node->json), variables, error);
    if (!*formula)
        return fail_within(error, "%s", node->path);
    if (scale->unit > 1)
        *formula = formula_times(*formula, scale->unit);
    struct range range = formula_range(*formula, variables);
    *end = range_clamp(scale->allowed, is_low ? range.low : range.high);
    return true;
}

static bool read_ends(const struct node *node, const struct scale *scale,
                      const struct variables *variables, struct bounds *bounds,
                      struct error *error) {
    bool is_pair = json_array_size(node->json) == 2;
    if (!is_pair && !json_is_number(node->json) && !json_is_string(node->json))
        return node_fail(node, error, "%sexpected [minimum, maximum]",
                         node->json ? "" : "this key is missing; ");
    struct node low = is_pair ? node_item(node, 0) : *node;
    struct node high = is_pair ? node_item(node, 1) : *node;
    if (!read_end(&low, scale, variables, true, bounds, error) ||
        !read_end(&high, scale, variables, false, bounds, error))
        return false;
    struct range range = bounds->range;
    if (range.low <= range.high)
        return true;
    if (scale->is_real)
        return node_fail(node, error, "no number with so few decimals lies in this range");
    return node_fail(node, error, "minimum %" PRId64 " is above maximum %" PRId64, range.low,
                     range.high);
}

bool read_formula_bounds(const struct node *node, struct range allowed,
                         const struct variables *variables, struct bounds *bounds,
                         struct error *error) {
    return read_ends(node, &(struct scale){.allowed = allowed, .unit = 1}, variables, bounds,
                     error);
}

// Two decimals, or more if the range would otherwise hold fewer than a thousand numbers.
static int64_t default_unit(const json_t *range) {
    double low = json_number_value(json_array_get(range, 0));
    double high = json_number_value(json_array_get(range, 1));
    bool is_known =
        json_is_number(json_array_get(range, 0)) && json_is_number(json_array_get(range, 1));
    int64_t unit = 100;
    for (int decimals = 2;
         is_known && decimals < MAX_DECIMALS && (high - low) * (double)unit < 1000; decimals++)
        unit *= 10;
    while (unit > 1 && fmax(fabs(low), fabs(high)) * (double)unit > (double)MAX_REAL_STEPS)
        unit /= 10;
    return unit;
}

bool read_number_range(const struct node *node, const struct variables *variables,
                       struct domain *domain, struct error *error) {
    struct scale scale = {.allowed = {INT64_MIN, INT64_MAX}, .unit = 1};
    if (domain->type->kind == TYPE_INT)
        scale.allowed = (struct range){INT32_MIN, INT32_MAX};
    if (domain->type->kind == TYPE_DOUBLE)
        scale = (struct scale){.allowed = {-MAX_REAL_STEPS, MAX_REAL_STEPS},
                               .unit = domain->unit ? domain->unit : default_unit(node->json),
                               .is_real = true};
    domain->unit = scale.unit;
    return read_ends(node, &scale, variables, &domain->values, error);
}

static bool add_letter(const struct node *node, char letter, struct buffer *alphabet,
                       struct error *error) {
    if (!isprint((unsigned char)letter) || strchr(buffer_string(alphabet), letter))
        return node_fail(node, error, "list each letter once, in printable ASCII");
    *buffer_extend(alphabet, 1) = letter;
    return true;
}

static bool add_letters(const struct node *node, bool may_be_range, struct buffer *alphabet,
                        struct error *error) {
    const char *letters;
    if (!read_string(node, &letters, error))
        return false;
    if (may_be_range && strlen(letters) == 3 && letters[1] == '-') {
        if (letters[0] > letters[2])
            return node_fail(node, error, "the range \"%s\" runs backward", letters);
        for (int letter = (unsigned char)letters[0]; letter <= (unsigned char)letters[2]; letter++)
            if (!add_letter(node, (char)letter, alphabet, error))
                return false;
        return true;
    }
    for (; *letters; letters++)
        if (!add_letter(node, *letters, alphabet, error))
            return false;
    return true;
}

// A plain string is always its own letters. Only in a list does "a-z" mean a range.
static bool read_alphabet(const struct node *node, struct domain *domain, struct error *error) {
    AUTO_BUFFER struct buffer alphabet = {0};
    if (!json_array_size(node->json) && !add_letters(node, false, &alphabet, error))
        return false;
    for (size_t i = 0; i < json_array_size(node->json); i++) {
        struct node part = node_item(node, i);
        if (!add_letters(&part, true, &alphabet, error))
            return false;
    }
    domain->values.range = (struct range){0, (int64_t)alphabet.length - 1};
    domain->alphabet = buffer_take(&alphabet);
    return true;
}

const char *const *scalar_keys(const struct type *type) {
    static const char *const keys[][3] = {
        [TYPE_BOOL] = {NULL},
        [TYPE_CHAR] = {"alphabet"},
        [TYPE_INT] = {"values"},
        [TYPE_LONG] = {"values"},
        [TYPE_DOUBLE] = {"values", "decimals"},
    };
    return keys[type->kind];
}

bool read_scalar(const struct node *object, const struct variables *variables,
                 struct domain *domain, struct error *error) {
    struct node values = node_member(object, "values"), alphabet = node_member(object, "alphabet");
    struct node decimals = node_member(object, "decimals");
    enum type_kind kind = domain->type->kind;
    if (kind == TYPE_BOOL || kind == TYPE_CHAR) {
        domain->unit = 1;
        domain->values.range = (struct range){0, 1};
        return kind == TYPE_BOOL || read_alphabet(&alphabet, domain, error);
    }
    if (decimals.json) {
        int64_t count;
        if (!read_integer(&decimals, (struct range){0, MAX_DECIMALS}, &count, error))
            return false;
        domain->unit = llround(pow(10, (double)count));
    }
    return read_number_range(&values, variables, domain, error);
}
