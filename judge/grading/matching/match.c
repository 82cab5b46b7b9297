#include "grading/matching/match.h"

#include "grading/matching/classify_files.h"

#define MAX_NAMES_SHOWN 6

static char *join_some(const char *lead, const struct strings *names) {
    struct buffer text = {0};
    buffer_add(&text, lead);
    for (size_t i = 0; i < MIN(names->count, MAX_NAMES_SHOWN); i++)
        buffer_printf(&text, "%s%s", i ? ", " : "", names->items[i]);
    if (names->count > MAX_NAMES_SHOWN)
        buffer_printf(&text, " and %zu more", names->count - MAX_NAMES_SHOWN);
    return buffer_take(&text);
}

// How well a file fits a problem, from worst to best.
enum fit {
    FIT_NONE,
    FIT_UNCLAIMED, // nothing says which problem it is for
    FIT_UNCLAIMED_PROGRAM,
    FIT_NAMED,
    FIT_NAMED_PROGRAM,
    FIT_DEFINES_TOO, // it is the answer to another problem, and defines this function as well
    FIT_DEFINES,
};

static enum fit fit_of(const struct candidate *candidate, uint64_t problem) {
    if (candidate->defines & problem)
        return !(candidate->named_for & problem) && (candidate->named_for & candidate->defines)
                   ? FIT_DEFINES_TOO
                   : FIT_DEFINES;
    if (candidate->defines)
        return FIT_NONE;
    if (candidate->named_for & problem)
        return candidate->has_main ? FIT_NAMED_PROGRAM : FIT_NAMED;
    if (candidate->named_for)
        return FIT_NONE;
    return candidate->has_main ? FIT_UNCLAIMED_PROGRAM : FIT_UNCLAIMED;
}

static struct match match_nothing(const struct inventory *inventory, uint64_t problem) {
    if (inventory->errors.count)
        return (struct match){ROW_UNREADABLE, NULL, join_some("", &inventory->errors)};
    if (inventory->count && !(inventory->mistaken & problem))
        return (struct match){ROW_MISSING, NULL, xstrdup("no file for this problem")};
    if (inventory->others.count)
        return (struct match){ROW_UNREADABLE, NULL,
                              join_some("no C or C++ source, only ", &inventory->others)};
    return (struct match){ROW_MISSING, NULL, xstrdup("nothing was handed in")};
}

static struct match match_problem(const struct class *class, struct inventory *inventory,
                                  uint64_t problem) {
    enum fit fits[MAX_SOURCES], best = FIT_NONE;
    for (size_t i = 0; i < inventory->count; i++) {
        fits[i] = fit_of(&inventory->items[i], problem);
        // With one problem, every file is for it, so being named for it settles nothing.
        if (class->problem_count == 1 && (fits[i] == FIT_NAMED || fits[i] == FIT_NAMED_PROGRAM))
            fits[i] -= FIT_NAMED - FIT_UNCLAIMED;
        best = MAX(best, fits[i]);
    }
    const struct candidate *chosen = NULL;
    AUTO_STRINGS struct strings rivals = {0};
    for (size_t i = 0; i < inventory->count; i++) {
        struct candidate *candidate = &inventory->items[i];
        // A whole program is a rival even of a better fit, which may be the untouched starter.
        if (fits[i] == FIT_NONE || (fits[i] < best && !candidate->is_program))
            continue;
        chosen = fits[i] == best ? candidate : chosen;
        candidate->is_used = true;
        strings_add(&rivals, candidate->file->name);
    }
    if (!chosen || (inventory->blocked & problem) ||
        (inventory->errors.count && !chosen->defines && !chosen->is_program))
        return match_nothing(inventory, problem);
    bool named_twice = best < FIT_DEFINES_TOO && (chosen->named_for & (chosen->named_for - 1));
    if (class->problem_count > 1 && (best < FIT_NAMED || named_twice))
        return (struct match){ROW_AMBIGUOUS, NULL,
                              join_some("nothing says which problem these answer: ", &rivals)};
    if (rivals.count > 1)
        return (struct match){ROW_AMBIGUOUS, NULL, join_some("several files fit: ", &rivals)};
    return (struct match){ROW_GRADED, chosen->file,
                          inventory->errors.count ? join_some("Left out: ", &inventory->errors)
                                                  : NULL};
}

// A problem is not missing while a source is left over, whatever that one's name suggests.
static void doubt_missing(const struct inventory *inventory, struct match *match) {
    AUTO_STRINGS struct strings unused = {0};
    for (size_t i = 0; i < inventory->count; i++) {
        const struct candidate *candidate = &inventory->items[i];
        if (!candidate->is_used && !candidate->is_driver && !candidate->defines)
            strings_add(&unused, candidate->file->name);
    }
    if (match->status != ROW_MISSING || !unused.count)
        return;
    free(match->message);
    *match = (struct match){ROW_AMBIGUOUS, NULL,
                            join_some("no file is named for it, but these went unused: ", &unused)};
}

bool match_files(const struct class *class, const struct student *student, struct match *matches,
                 struct error *error) {
    AUTO_INVENTORY struct inventory inventory = {0};
    if (!inventory_take(class, student, &inventory, error))
        return false;
    for (size_t i = 0; i < class->problem_count; i++)
        matches[i] = match_problem(class, &inventory, UINT64_C(1) << i);
    for (size_t i = 0; i < class->problem_count; i++)
        doubt_missing(&inventory, &matches[i]);
    return true;
}
