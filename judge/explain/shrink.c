// Edits alone get stuck: a trap for a greedy solution may not survive the loss of any one row. So
// they take turns with a random search among smaller inputs.
#include "explain/explain.h"

#include "value/draw.h"
#include "value/simplify.h"

enum {
    BY_HAND_ITEMS = 30,
    FIRST_BATCH = 16,
    // How many inputs a search tries, where they share a process and where they cannot.
    QUICK_EFFORT = 6000,
    SLOW_EFFORT = 240,
    STUCK_FACTOR = 20,
};

typedef void edit_lister(const struct signature *, const struct input *, struct edits *);

static const struct signature *signature_of(const struct differential *test) {
    return &test->candidate.problem->signature;
}

// After a success the list is made anew, and the pass goes on from about the same place.
static bool edit_pass(struct differential *test, edit_lister *lister, struct failure *failure,
                      bool *improved, struct error *error) {
    for (size_t next = 0, width = FIRST_BATCH; !differential_is_over(test);) {
        AUTO_EDITS struct edits edits = {0};
        lister(signature_of(test), &failure->input, &edits);
        AUTO_INPUT_LIST struct input_list list = {0};
        size_t origins[MAX_INPUT_LIST]; // the edit that made each input
        for (; next < edits.count && list.count < width && !input_list_is_full(&list); next++) {
            struct input edited = {0};
            origins[list.count] = next;
            if (edit_apply(signature_of(test), &failure->input, &edits.items[next], &edited))
                input_list_add(&list, edited);
        }
        if (!list.count)
            break;
        size_t index;
        if (!differential_first_failure(test, list.inputs, list.count, &index, failure, error))
            return false;
        *improved |= index < list.count;
        width = index < list.count ? FIRST_BATCH : MIN(4 * width, MAX_INPUT_LIST);
        next = index < list.count ? origins[index] : next;
    }
    return true;
}

static bool edit_until_stuck(struct differential *test, edit_lister *lister,
                             struct failure *failure, bool *improved, struct error *error) {
    for (bool again = true; again; *improved |= again) {
        again = false;
        if (!edit_pass(test, lister, failure, &again, error))
            return false;
    }
    return true;
}

static bool shrink_shape(struct differential *test, struct failure *failure, struct error *error) {
    bool improved = false;
    return edit_until_stuck(test, list_flat_edits, failure, &improved, error) &&
           edit_until_stuck(test, list_shape_edits, failure, &improved, error);
}

// Tries `effort` inputs of at most `max_items` items that are smaller than the failing one.
static bool search(struct differential *test, size_t max_items, size_t effort,
                   struct random *random, struct failure *failure, bool *found,
                   struct error *error) {
    const struct signature *signature = signature_of(test);
    size_t size = input_size(&failure->input);
    AUTO_EDITS struct edits drops = {0};
    if (size <= 4 * SHOWN_ITEMS && max_items >= MIN(size - 1, BY_HAND_ITEMS))
        list_shape_edits(signature, &failure->input, &drops);
    const struct draws whole = draws_whole(signature);
    *found = false;
    for (size_t tried = 0; tried < effort && !*found && !differential_is_over(test);) {
        AUTO_INPUT_LIST struct input_list list = {0};
        for (; tried < effort && !input_list_is_full(&list); tried++) {
            struct input input = {0};
            bool made = drops.count && tried % 2
                            ? input_neighbour(signature, &failure->input, &drops, random, &input)
                            : draw_varied(signature, whole, max_items, random, &input);
            if (made && input_size(&input) < size)
                input_list_add(&list, input);
            else
                input_free(&input);
        }
        budget_spend(test->budget, (struct budget){.runs = 1}); // for the drawing
        size_t index;
        if (!differential_first_failure(test, list.inputs, list.count, &index, failure, error))
            return false;
        *found = index < list.count;
    }
    return true;
}

// Most mistakes show on a tiny input, and finding that is cheaper than cutting down a large one.
static bool try_tiny_first(struct differential *test, struct random *random,
                           struct failure *failure, struct error *error) {
    static const size_t sizes[] = {1, 2, 4, 6, 9, 16, BY_HAND_ITEMS};
    bool found = false;
    for (size_t i = 0; i < COUNT(sizes) && !found && sizes[i] < input_size(&failure->input); i++)
        if (!search(test, sizes[i], sizes[i] * (differential_is_quick(test) ? 16 : 3) + 4, random,
                    failure, &found, error))
            return false;
    return true;
}

// An input that fails even when flat is large because the mistake needs size, not luck.
static bool is_stuck_large(const struct signature *signature, const struct input *input) {
    bool flat = true;
    for (size_t i = 0; i < input->count; i++)
        flat &= value_is_flat(input_param(signature, i)->domain, &input->values[i]);
    return !flat && input_size(input) > BY_HAND_ITEMS;
}

bool minimise(struct differential *test, struct failure *failure, struct error *error) {
    struct random random = random_stream(0, "minimise");
    if (!try_tiny_first(test, &random, failure, error))
        return false;
    for (bool found = true; found;) {
        if (!shrink_shape(test, failure, error))
            return false;
        size_t size = input_size(&failure->input);
        size_t effort = (differential_is_quick(test) ? QUICK_EFFORT : SLOW_EFFORT) *
                        (is_stuck_large(signature_of(test), &failure->input) ? STUCK_FACTOR : 1);
        // A handful of items has few shapes to try.
        effort = size < 8 ? effort * size / 8 : effort;
        found = false;
        if (size > 1 &&
            !search(test, MIN(size - 1, BY_HAND_ITEMS), effort, &random, failure, &found, error))
            return false;
    }
    for (bool improved = true; improved;) {
        bool unused = false;
        improved = false;
        if (!edit_until_stuck(test, list_value_edits, failure, &unused, error) ||
            !edit_until_stuck(test, list_shape_edits, failure, &improved, error))
            return false;
    }
    return true;
}
