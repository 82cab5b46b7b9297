#include "grading/matching/matching.h"

#include "lang/file_names.h"

// Whether `a` defines most of the functions that `b` does. Any two files may each have a min().
static bool define_the_same(const struct candidate *a, const struct candidate *b) {
    size_t shared = 0;
    for (size_t i = 0; i < b->functions.count; i++)
        shared += strings_contain(&a->functions, b->functions.items[i]);
    return 2 * shared > b->functions.count;
}

bool are_alternatives(const struct inventory *inventory, const struct candidate *a,
                      const struct candidate *b, size_t problem) {
    const struct part *part = &inventory->class->assignment->parts[problem];
    problem_set bit = PROBLEM_BIT(problem);
    if ((a->defines & b->defines & bit) || (a->has_main && b->has_main))
        return true;
    if (a->listed_for & b->listed_for & bit)
        return define_the_same(a, b) && listed_place(a->file->name, &part->files) ==
                                            listed_place(b->file->name, &part->files);
    // Elsewhere the build tells an old copy from a helper, by the symbols that the program needs.
    bool is_named = (a->picked_for | a->listed_for) & bit;
    return (is_named || part->has_driver) && define_the_same(a, b);
}

static bool goes_with(const struct inventory *inventory, const struct candidate *principal,
                      const struct candidate *other, size_t problem) {
    problem_set bit = PROBLEM_BIT(problem);
    if (other == principal || !(other->taken_by & bit))
        return false;
    // A script that is not imported does no harm, and a helper's own main is ignored.
    bool is_used = candidate_uses(principal, other);
    if (!principal->source.language->starts_at_main && !other->source.language->starts_at_main)
        return is_used || other->is_helper || !other->claims || (other->claims & bit);
    if (is_used && principal->has_main && other->has_main)
        return true;
    if (are_alternatives(inventory, principal, other, problem))
        return false;
    if ((other->listed_for | other->picked_for) & bit)
        return true;
    if (other->has_main || (other->defines & bit))
        return false;
    return other->is_helper || !other->claims || (other->claims & bit);
}

struct selection selection_around(const struct inventory *inventory,
                                  const struct candidate *principal, size_t problem) {
    const struct handin *handin = inventory->handin;
    struct selection selection = {.handin = handin, .problem = problem};
    *PUSH(selection.files, selection.count) = principal->file;
    for (size_t i = 0; i < inventory->count; i++)
        if (goes_with(inventory, principal, &inventory->items[i], problem))
            *PUSH(selection.files, selection.count) = inventory->items[i].file;
    const struct assignment *assignment = inventory->class->assignment;
    const struct part *part = &assignment->parts[problem];
    selection.is_open = assignment->count == 1 && selection.count > 1 && !principal->picked_for &&
                        part->files.count == part->problem.build.required.count;
    for (size_t i = 0; i < handin->file_count; i++) {
        AUTO_FREE char *name = name_as_source(handin->files[i].name);
        if (handin->files[i].is_kept && is_header_name(name))
            *PUSH(selection.files, selection.count) = &handin->files[i];
    }
    return selection;
}
