#include "grading/matching/matching.h"

static struct candidate *candidate_of(struct inventory *inventory,
                                      const struct submitted_file *file) {
    for (size_t i = 0; i < inventory->count; i++)
        if (inventory->items[i].file == file)
            return &inventory->items[i];
    return NULL;
}

bool picks_apply(const struct picks *picks, struct inventory *inventory, bool claims_known,
                 struct error *error) {
    const struct adjustments *adjustments = picks->adjustments;
    for (const struct pick *pick = picks->items; pick < picks->items + picks->count; pick++) {
        size_t problem = inventory->class->assignment->count == 1 ? 0 : pick->adjustment->problem;
        if (pick->handin != inventory->handin || claims_known != (problem == WHOLE_ASSIGNMENT))
            continue;
        struct candidate *candidate = candidate_of(inventory, pick->file);
        if (!candidate && !inventory->count && inventory->errors.count)
            return adjustment_fail(adjustments, pick->adjustment, error,
                                   "%s cannot be judged, since %s", pick->file->name,
                                   inventory->errors.items[0]);
        if (!candidate)
            return adjustment_fail(adjustments, pick->adjustment, error,
                                   "%s is not a source that can be judged", pick->file->name);
        if (problem == WHOLE_ASSIGNMENT && !candidate->claims)
            return adjustment_fail(adjustments, pick->adjustment, error,
                                   "say under \"problem\" which problem %s is for",
                                   pick->file->name);
        candidate->picked_for |=
            problem == WHOLE_ASSIGNMENT ? candidate->claims : PROBLEM_BIT(problem);
    }
    return true;
}

// Finds the file that fits the typed name best, in the newest hand-in that has one.
static bool find_pick(const struct student *student, const struct adjustments *adjustments,
                      struct pick *pick, struct error *error) {
    AUTO_STRINGS struct strings names = {0};
    enum name_match best = NAME_DIFFERS;
    bool is_tied = false;
    for (size_t i = student->handin_count; i-- > 0 && !best;) {
        pick->handin = &student->handins[i];
        for (size_t j = 0; j < pick->handin->file_count; j++) {
            const struct submitted_file *file = &pick->handin->files[j];
            enum name_match match = name_match(file->name, pick->adjustment->file);
            strings_add(&names, file->name);
            is_tied = match > best ? false : is_tied || (match && match == best);
            if (match > best) {
                best = match;
                pick->file = file;
            }
        }
    }
    AUTO_FREE char *list = names_list_some(&names);
    return (best && !is_tied) ||
           adjustment_fail(adjustments, pick->adjustment, error, "%s has %s %s, among: %s",
                           student->id, is_tied ? "more than one" : "no file",
                           pick->adjustment->file, *list ? list : "nothing");
}

bool picks_find(struct picks *picks, const struct student *student, struct error *error) {
    const struct adjustments *adjustments = picks->adjustments;
    for (size_t i = 0; i < adjustments->count; i++) {
        if (!adjustment_picks_for(&adjustments->items[i], student->id))
            continue;
        struct pick *pick = PUSH(picks->items, picks->count);
        pick->adjustment = &adjustments->items[i];
        if (!find_pick(student, adjustments, pick, error))
            return false;
    }
    return true;
}

void picks_free(struct picks *picks) {
    free(picks->items);
}
