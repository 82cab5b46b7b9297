#include "lang/native/units.h"

#include <strings.h>

#include "base/files.h"
#include "lang/file_names.h"

static bool includes(const struct unit *includer, const struct unit *unit) {
    return includer != unit && source_file_named(&includer->view, unit->view.name);
}

static bool has_main(const struct unit *unit) {
    return symbols_contain(&unit->functions, "main");
}

static bool defines_class(const struct unit *unit, const struct interface *interface) {
    AUTO_FREE char *start = xformat("class %s {", interface->function);
    return interface->is_class && source_has_sequence(&unit->view, start);
}

static enum entry_point entry_of(const struct unit *unit, const struct compile_options *options) {
    const char *function =
        options->form == FORM_PROGRAM ? NULL : options->interface->entries[unit->view.language->id];
    if (function &&
        (symbols_contain(&unit->functions, function) || defines_class(unit, options->interface)))
        return ENTRY_FUNCTION;
    if (options->form != FORM_FUNCTION && has_main(unit))
        return ENTRY_MAIN;
    return function && source_mentions(&unit->view, function) ? ENTRY_MENTION : ENTRY_NONE;
}

static enum unit_standing first_standing(const struct fileset_member *member,
                                         const struct source *source) {
    if (member->is_provided)
        return STANDING_PROVIDED;
    if (member->file == source && !source->any_principal)
        return STANDING_CHOSEN;
    return name_is_set_aside(member->file->name) ? STANDING_SET_ASIDE : STANDING_ORDINARY;
}

static void mark_required(struct units *units, const char *name) {
    struct unit *best = NULL;
    for (struct unit *unit = units->items; unit < units->items + units->count; unit++) {
        if (unit->standing == STANDING_PROVIDED || !name_stands_for(unit->view.name, name))
            continue;
        if (!best || unit->standing < best->standing ||
            (unit->standing == best->standing && equal(unit->view.name, name)))
            best = unit;
    }
    if (best)
        best->standing = STANDING_REQUIRED;
}

static void mark_included(struct units *units) {
    for (struct unit *unit = units->items; unit < units->items + units->count; unit++)
        for (size_t i = 0; i < units->count && unit->standing == STANDING_ORDINARY; i++)
            if (units->items[i].standing <= STANDING_ORDINARY && includes(&units->items[i], unit))
                unit->standing = STANDING_INCLUDED;
}

static bool is_named_main(const struct unit *unit) {
    AUTO_FREE char *stem = name_stem(unit->view.name);
    return strcasecmp(stem, "main") == 0;
}

// The lower, the likelier the root.
static int root_rank(const struct unit *unit) {
    if (unit->standing == STANDING_PROVIDED)
        return 0;
    return 1000 * (unit->entry > ENTRY_MAIN) + 100 * (int)unit->standing + 10 * (int)unit->entry +
           !is_named_main(unit);
}

static int compare_roots(const void *left, const void *right) {
    const struct unit *a = left, *b = right;
    int order = root_rank(a) - root_rank(b);
    return order ? order : strcmp(a->view.name, b->view.name);
}

static bool may_be_built(const struct fileset_member *member, const struct source *source,
                         const struct compile_options *options) {
    const struct language *language = member->file->language;
    if (!language || !language->is_native)
        return false;
    return member->is_provided || member->file == source || !options->takes ||
           options->takes[language->id];
}

struct units units_rank(const struct fileset *files, const struct source *source,
                        const struct compile_options *options) {
    struct units units = {.is_one_submission = source->any_principal};
    for (size_t i = 0; i < files->count; i++) {
        const struct fileset_member *member = &files->members[i];
        if (!may_be_built(member, source, options))
            continue;
        struct unit *unit = PUSH(units.items, units.count);
        unit->member = i;
        unit->view = fileset_view(files, i);
        unit->standing = first_standing(member, source);
        source_functions(&unit->view, &unit->functions);
        symbols_sort(&unit->functions);
        source_outer_words(&unit->view, &unit->declared);
        symbols_sort(&unit->declared);
        unit->entry = entry_of(unit, options);
    }
    for (size_t i = 0; options->recipe && i < options->recipe->required.count; i++)
        mark_required(&units, options->recipe->required.items[i]);
    mark_included(&units);
    if (units.count)
        qsort(units.items, units.count, sizeof *units.items, compare_roots);
    return units;
}

void units_free(struct units *units) {
    for (struct unit *unit = units->items; unit < units->items + units->count; unit++) {
        view_free(&unit->view);
        strings_free(&unit->functions);
        strings_free(&unit->declared);
        attempt_free(&unit->attempt);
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

// The lower, the likelier a helper. A file with a main of its own is more likely a test.
static int helper_rank(const struct unit *unit) {
    if (unit->standing == STANDING_SET_ASIDE)
        return 100 + has_main(unit);
    return 10 * has_main(unit) + (int)unit->standing;
}

size_t units_order_helpers(const struct units *units, size_t order[]) {
    size_t count = 0;
    AUTO_FREE int *ranks = xcalloc(units->count + 1, sizeof *ranks);
    for (struct unit *unit = units->items; unit < units->items + units->count; unit++) {
        if (unit->is_linked)
            continue;
        int rank = 2 * helper_rank(unit) + !header_is_included(units, unit);
        size_t place = count++;
        for (; place > 0 && ranks[place - 1] > rank; place--) {
            order[place] = order[place - 1];
            ranks[place] = ranks[place - 1];
        }
        order[place] = unit - units->items;
        ranks[place] = rank;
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

static bool rivals_root(const struct unit *rival, const struct unit *root, bool has_helpers) {
    if (rival->entry != root->entry || root->entry > ENTRY_MAIN)
        return false;
    if (rival->standing == STANDING_SET_ASIDE && root->standing == STANDING_ORDINARY)
        return is_weakly_set_aside(rival) && !has_helpers && !is_named_main(root);
    return rival->standing == root->standing;
}

// Whether both seem to define a function that a linked unit needs.
static bool define_the_same(const struct units *units, const struct unit *a, const struct unit *b) {
    for (size_t i = 0; i < units->count; i++) {
        const struct strings *needed = &units->items[i].attempt.facts.undefined;
        for (size_t j = 0; units->items[i].is_linked && j < needed->count; j++)
            if (symbol_is_of(needed->items[j], &a->functions) &&
                symbol_is_of(needed->items[j], &b->functions))
                return true;
    }
    return false;
}

// As queue_final.c and queue-1.c are to queue.c.
static bool is_named_after(const struct unit *rival, const struct unit *linked) {
    AUTO_FREE char *stem = name_stem(linked->view.name);
    if (name_stands_for(rival->view.name, linked->view.name) ||
        name_stands_for(linked->view.name, rival->view.name))
        return true;
    return strncasecmp(path_name(rival->view.name), stem, strlen(stem)) == 0 &&
           rival->entry == linked->entry && linked->entry <= ENTRY_MAIN;
}

static bool is_rival(const struct units *units, const struct unit *rival, const struct unit *linked,
                     const struct unit *root, bool has_helpers) {
    const struct buffer *a = &rival->view.text, *b = &linked->view.text;
    if (linked->standing == STANDING_PROVIDED || includes(rival, linked) ||
        includes(linked, rival) || equal(buffer_string(a), buffer_string(b)))
        return false;
    if (linked->standing == STANDING_REQUIRED)
        return rival->standing < STANDING_SET_ASIDE &&
               (is_named_after(rival, linked) || define_the_same(units, rival, linked));
    if (linked == root)
        return rivals_root(rival, root, has_helpers);
    return linked->wanted_for && unit_defines(rival, linked->wanted_for) &&
           (rival->standing < STANDING_SET_ASIDE || linked->standing == STANDING_SET_ASIDE);
}

char *units_find_doubt(const struct units *units, const struct unit *root) {
    const struct unit *first = units->items, *end = first + units->count;
    bool has_helpers = false;
    for (const struct unit *unit = first; unit < end; unit++)
        has_helpers |= unit->is_linked && unit->wanted_for;
    for (const struct unit *linked = first; linked < end; linked++)
        for (const struct unit *rival = first; linked->is_linked && rival < end; rival++)
            if (!rival->is_linked && is_rival(units, rival, linked, root, has_helpers))
                return xformat("%s was built, but %s could be meant instead; hand in one of them",
                               linked->view.name, rival->view.name);
    return NULL;
}
