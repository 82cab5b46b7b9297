// Seeded random inputs. Each is legal by construction: it is drawn as asked, and then repaired.
#pragma once

#include "value/domain.h"

// How the scalars are laid out.
enum pattern {
    PATTERN_UNIFORM,
    PATTERN_CONSTANT,
    PATTERN_EXTREMES,
    PATTERN_MOSTLY_LOW,
    PATTERN_MOSTLY_HIGH,
    PATTERN_ASCENDING,
    PATTERN_DESCENDING,
    PATTERN_ALTERNATING,
    PATTERN_MAGNITUDES,
    PATTERN_MIRRORED,
    PATTERN_NEARLY_MIRRORED,
    PATTERN_NEARLY_ASCENDING,
    PATTERN_COUNT,
};

// How the nodes of a tree, a graph or a list are linked, or how a "total" is spent.
enum shape {
    SHAPE_RANDOM,
    SHAPE_CHAIN,
    SHAPE_LEFT_CHAIN,
    SHAPE_ZIGZAG,
    SHAPE_BALANCED,
    SHAPE_STAR,
    SHAPE_RING,
    SHAPE_LASSO,
    SHAPE_SELF_LOOP,
    SHAPE_MANY_SHORT,
    SHAPE_FEW_LONG,
    SHAPE_SQUARE,
    SHAPE_COUNT,
};

// How a parameter is made from another's items, as a target is from the array to be searched.
enum relation {
    RELATION_NONE,
    RELATION_PRESENT,
    RELATION_ABSENT,
    RELATION_PAIR_SUM,
    RELATION_SUM,
    RELATION_EQUAL,
    RELATION_SHUFFLED,
    RELATION_COUNT,
};

// Each ends with NULL.
extern const char *const pattern_names[PATTERN_COUNT + 1];
extern const char *const shape_names[SHAPE_COUNT + 1];
extern const char *const relation_names[RELATION_COUNT + 1];

// What is asked of one parameter. Where a bound or a rule says otherwise, that holds.
struct draw {
    struct range rows;   // the length of a nested sequence; else 1
    struct range cols;   // the length of the innermost sequences; 1 for a scalar
    struct range values; // in steps
    enum pattern pattern;
    enum shape shape;
    enum relation relation;
};

// One draw for each value of an input.
struct draws {
    struct draw of[MAX_PARAMS + 1];
};

// Asks for anything within the widest bounds.
struct draw draw_whole(const struct domain *domain);
struct draws draws_whole(const struct signature *signature);
// Where what is asked leaves a parameter no legal value, it asks for less and less exactly that.
// False if even then it finds no input. `input` starts as {0}, and stays so on failure.
bool draw_input(const struct signature *signature, const struct draws *draws, struct random *random,
                struct input *input);
// Narrows `draws` to an input of any kind: the sizes, the range of values and the pattern are all
// drawn. No parameter has much more than `max_items` items, unless its bounds demand it.
bool draw_varied(const struct signature *signature, struct draws draws, size_t max_items,
                 struct random *random, struct input *input);
// Other values and patterns at about the same sizes, for when a validator refused what was asked.
struct draws draws_vary(const struct signature *signature, struct draws draws,
                        struct random *random);
// The part of the range within `reach` of its simplest member, the one nearest to zero.
struct range range_near_zero(struct range range, int64_t reach);

// shapes.c: Random links between nodes: the shapes of trees and graphs.

void shuffle(void *array, size_t count, size_t size, struct random *random);
bool is_mirrored(enum pattern pattern);
// Sets the depths of a tree's nodes.
void shape_tree(struct value *tree, const struct draw *draw, struct random *random);
// Sets the cycle of a list that may have one.
void shape_list(struct value *list, enum shape shape, struct random *random);
// How many of the `count` items that were drawn to keep, where they cannot all be as long as the
// draw asks within the domain's total.
int64_t shape_total(const struct domain *domain, const struct draw *draw, int64_t count,
                    struct random *random);
// Sets the ends of a graph's edges, which may still break its rules.
void shape_graph(struct value *edges, const struct domain *domain, struct range nodes,
                 enum shape shape, struct random *random);

// relate.c: Parameters that are made from another's items: a target that is present, a word's
// anagram.

// Whether the relation means anything for that parameter.
bool can_relate(const struct signature *signature, size_t index, enum relation relation);
// Remakes the parameter, if the relation means anything for it. The input then needs repair.
void relate(const struct signature *signature, size_t index, enum relation relation,
            struct random *random, struct input *input);

// build.c: One parameter, built as a draw asks. Only draw.c needs this.

// The scope holds the parameters before it, and gains this one. False if it has no legal value.
// The value is to be freed either way.
bool build_param(const struct domain *domain, const struct draw *draw, struct scope *scope,
                 struct random *random, struct value *value);

// enumerate.c: Every legal input, where there are few.

// Sets `inputs` to them all, smallest first, and returns how many there are. Returns 0 if there
// are more than `most`. The caller frees the inputs and the array.
size_t enumerate_inputs(const struct signature *signature, size_t most, struct input **inputs);
