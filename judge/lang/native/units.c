#include "lang/native/units.h"

#include "base/files.h"
#include "lang/compile.h"
#include "lang/file_names.h"

static bool includes(const struct unit *includer, const struct unit *unit) {
    return includer != unit && source_file_named(&includer->view, unit->view.name);
}

static bool has_main(const struct unit *unit) {
    return symbols_contain(&unit->functions, "main");
}

struct units units_rank(const struct fileset *files, const struct source *source,
                        const struct compile_options *options) {
    struct units units = {.is_one_submission = source->any_principal};
    AUTO_PLAN struct build_plan plan = build_plan_make(files, source, options);
    for (struct planned_file *file = plan.files; file < plan.files + plan.count; file++) {
        bool may_be_built = file->is_taken || files->members[file->member].file == source;
        if (file->view.language->builder != &native_builder || !may_be_built)
            continue;
        struct unit *unit = PUSH(units.items, units.count);
        *unit = (struct unit){.member = file->member,
                              .view = file->view,
                              .functions = file->functions,
                              .standing = file->standing,
                              .entry = file->entry,
                              .rivals_root = strings_contain(&plan.rivals, file->view.name)};
        *file = (struct planned_file){0};
        source_outer_words(&unit->view, &unit->declared);
        symbols_sort(&unit->declared);
    }
    return units;
}

void units_free(struct units *units) {
    for (struct unit *unit = units->items; unit < units->items + units->count; unit++) {
        view_free(&unit->view);
        strings_free(&unit->functions);
        strings_free(&unit->declared);
        build_attempt_free(&unit->attempt);
        free(unit->wanted_for);
    }
    free(units->items);
    *units = (struct units){0};
}

bool unit_is_included(const struct units *units, const struct unit *unit) {
    for (size_t i = 0; i < units->count; i++)
        if (units->items[i].is_linked && includes(&units->items[i], unit))
            return true;
    return false;
}

// Another exercise's own strlen must not replace the library's, but a helper called `times` must.
bool unit_may_override(const struct units *units, const struct unit *unit, const struct unit *user,
                       const char *symbol) {
    if (unit->standing == STANDING_SET_ASIDE || !symbols_contain(&unit->declared, symbol))
        return false;
    return symbols_contain(&user->declared, symbol) ||
           (units->is_one_submission && !has_main(unit));
}

static bool header_is_included(const struct units *units, const struct unit *unit) {
    AUTO_FREE char *stem = name_stem(unit->view.name);
    for (size_t i = 0; i < units->count; i++) {
        const struct source *view = &units->items[i].view;
        for (size_t j = 0; units->items[i].is_linked && j < view->other_count; j++) {
            AUTO_FREE char *header_stem = name_stem(view->others[j].name);
            if (!view->others[j].language && name_stands_for(stem, header_stem))
                return true;
        }
    }
    return false;
}

bool unit_is_used(const struct units *units, const struct unit *unit) {
    return unit->is_linked || unit_is_included(units, unit) || header_is_included(units, unit);
}

bool unit_includes_students_file(const struct fileset *files, const struct unit *unit) {
    for (size_t i = 0; i <= unit->view.other_count; i++) {
        const struct fileset_member *member =
            fileset_find(files, source_file(&unit->view, i)->build_name);
        if (!member->is_provided || member->includes_required)
            return true;
    }
    return false;
}

// A file with a main of its own is more likely a test than a helper.
static bool is_likelier_helper(const struct units *units, const struct unit *a,
                               const struct unit *b) {
    if ((a->standing == STANDING_SET_ASIDE) != (b->standing == STANDING_SET_ASIDE))
        return b->standing == STANDING_SET_ASIDE;
    if (has_main(a) != has_main(b))
        return has_main(b);
    if (a->standing != b->standing)
        return a->standing < b->standing;
    return header_is_included(units, a) && !header_is_included(units, b);
}

size_t units_order_helpers(const struct units *units, size_t order[]) {
    size_t count = 0;
    for (const struct unit *unit = units->items; unit < units->items + units->count; unit++) {
        if (unit->is_linked)
            continue;
        size_t place = count++;
        for (; place > 0 && is_likelier_helper(units, unit, &units->items[order[place - 1]]);
             place--)
            order[place] = order[place - 1];
        order[place] = unit - units->items;
    }
    return count;
}

bool unit_defines(const struct unit *unit, const char *symbol) {
    return unit->attempt.succeeded ? symbols_contain(&unit->attempt.facts.defined, symbol)
                                   : symbol_is_of(symbol, &unit->functions);
}

// "test.c" alone may well be a student's name for the answer; "list_test.c" is not.
static bool is_weakly_set_aside(const struct unit *unit) {
    AUTO_FREE char *stem = name_stem(unit->view.name);
    return equal(unit->view.name, path_name(unit->view.name)) &&
           is_one_of(stem, WORDS("test", "copy"));
}

static bool is_rival(const struct unit *rival, const struct unit *linked, const struct unit *root) {
    const struct buffer *a = &rival->view.text, *b = &linked->view.text;
    if (includes(rival, linked) || includes(linked, rival) ||
        equal(buffer_string(a), buffer_string(b)))
        return false;
    if (linked == root)
        return rival->rivals_root;
    return linked->wanted_for && unit_defines(rival, linked->wanted_for) &&
           (rival->standing < STANDING_SET_ASIDE || linked->standing == STANDING_SET_ASIDE ||
            is_weakly_set_aside(rival));
}

char *units_find_doubt(const struct units *units, const struct unit *root, struct strings *rivals) {
    const struct unit *first = units->items, *end = first + units->count;
    for (const struct unit *spare = first; spare < end; spare++) {
        for (const struct unit *linked = first; !spare->is_linked && linked < end; linked++)
            if (linked->is_linked && is_rival(spare, linked, root)) {
                strings_add(rivals, linked->view.name);
                strings_add(rivals, spare->view.name);
                return xformat("%s was built, but %s could be meant instead; hand in one of them",
                               linked->view.name, spare->view.name);
            }
        if (!spare->is_linked && spare->standing == STANDING_ORDINARY &&
            spare->entry > ENTRY_MAIN && source_runs_before_main(&spare->view)) {
            strings_add(rivals, spare->view.name);
            return xformat("%s was not built, since nothing calls it, but it has code that would "
                           "run before main",
                           spare->view.name);
        }
    }
    return NULL;
}
