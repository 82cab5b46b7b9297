#include "lang/inspect.h"

#include "lang/native/lent_macros.h"
#include "lang/native/native.h"
#include "lang/native/steps.h"
#include "runtime/wire.h"

#define MAX_ADDRESSES 4096

bool inspect_likeness(const struct source *source, const struct compile_options *options,
                      const struct strings *marks, struct judged_marks *judged, const char **doubt,
                      struct error *error) {
    *doubt = NULL;
    if (source_meddles(source))
        *doubt = "the code names a part of the tools that check it";
    else if (symbols_contain(marks, HIDING_MARK))
        *doubt = "a macro hides something from the build that it needs";
    if (*doubt || !source_may_branch_by_build(source))
        return true;
    if (!judged->is_known) {
        AUTO_PROJECT struct project project = {0};
        if (!project_inspect(BUILD_PLAIN, source, options, &project, error))
            return false;
        project_add_marks(&project, &judged->marks);
        judged->is_known = true;
    }
    AUTO_FREE char *taken = join(strings_words(marks), " ");
    AUTO_FREE char *taken_when_judged = join(strings_words(&judged->marks), " ");
    if (!equal(taken, taken_when_judged))
        *doubt = "an #if gives the build that it needs other code than the judged one";
    return true;
}

bool inspect_warnings(const struct source *source, const struct compile_options *options,
                      struct strings *warnings, struct strings *marks, bool *is_known,
                      struct error *error) {
    AUTO_PROJECT struct project project = {0};
    if (!project_inspect(BUILD_WARNINGS, source, options, &project, error))
        return false;
    *is_known = project_is_built(&project);
    project_add_marks(&project, marks);
    for (size_t i = 0; i < project.units.count; i++) {
        const struct unit *unit = &project.units.items[i];
        if (unit->is_linked)
            log_list_complaints(&project_attempt(&project, unit)->diagnostics, &project.files,
                                warnings);
    }
    return true;
}

static int compare_places(const void *a, const void *b) {
    return strverscmp(*(char *const *)a, *(char *const *)b);
}

// The addresses that follow `word` in a report. They are spelt anew, since they go into a command.
static struct strings reported_addresses(const char *report, const char *word) {
    struct strings addresses = {0};
    for (const char *at = report; addresses.count < MAX_ADDRESSES && (at = strstr(at, word));) {
        at += strlen(word);
        strings_take(&addresses, xformat("0x%llx", strtoull(at, NULL, 16)));
    }
    return addresses;
}

bool inspect_watched_calls(const struct program *program, const struct call_facts *facts,
                           const char *report, struct strings *names, struct error *error) {
    AUTO_STRINGS struct strings addresses = reported_addresses(
        report, program->toolchain->purpose == BUILD_RECURSION ? WIRE_RECURSED : WIRE_ENTERED);
    AUTO_STRINGS struct strings texts = {0}, symbols = {0};
    if (addresses.count && !native_symbolize(program, &addresses, &texts, error))
        return false;
    for (size_t i = 0; i < texts.count; i++) {
        AUTO_STRINGS struct strings lines = {0};
        strings_split(&lines, texts.items[i], "\n");
        if (lines.count > 1)
            strings_add(&symbols, without_symbol_prefix(lines.items[1]));
    }
    symbols_sort(&symbols);
    for (size_t i = 0; i < facts->function_count; i++)
        if (symbols_contain(&symbols, facts->functions[i].symbol))
            strings_add(names, facts->functions[i].name);
    symbols_sort(names);
    return true;
}

void inspect_provided_place(const struct source *provided, const char *location,
                            struct place *place) {
    location += starts_with(location, PROVIDED_FOLDER) ? strlen(PROVIDED_FOLDER) : 0;
    source_find_place(provided, location, strlen(location), place);
}

// `lines` is what native_symbolize gives for one address.
static bool is_in_others_code(const char *lines, const struct build_recipe *recipe,
                              const struct language *language) {
    struct place place = {0};
    if (source_find_place(recipe_provided(recipe, language), lines, strlen(lines), &place)) {
        free(place.file);
        return true;
    }
    return !strstr(lines, ":?") && (strstr(lines, "/include/") || strstr(lines, PROVIDED_FOLDER) ||
                                    strstr(lines, "__unit."));
}

const char *const tracked_allocators[] = {
    "malloc",         "calloc",    "realloc",  "reallocarray", "aligned_alloc", "memalign",
    "posix_memalign", "valloc",    "strdup",   "strndup",      "wcsdup",        "getline",
    "getdelim",       "readline",  "asprintf", "vasprintf",    "fopen",         "fopen64",
    "freopen",        "freopen64", "fdopen",   "tmpfile",      "tmpfile64",     "fmemopen",
    "open_memstream", "fcloseall", NULL};

// Whether a macro of the student's may allocate at a line of the teacher's.
static bool lends_allocation(const struct source *source, const struct build_recipe *recipe) {
    AUTO_STRINGS struct strings lent = lent_words(source, recipe);
    for (size_t i = 0; i < lent.count; i++)
        if (is_one_of(lent.items[i], tracked_allocators) ||
            is_one_of(lent.items[i], WORDS("new", PASTING)))
            return true;
    return false;
}

bool inspect_leaks(const struct program *program, const struct source *source,
                   const struct build_recipe *recipe, const char *report, const char *word,
                   struct strings *places, bool *are_all_placed, struct error *error) {
    AUTO_STRINGS struct strings addresses = reported_addresses(report, word);
    AUTO_STRINGS struct strings lines = {0};
    if (addresses.count && !native_symbolize(program, &addresses, &lines, error))
        return false;
    *are_all_placed = true;
    bool may_be_lent = lines.count && lends_allocation(source, recipe);
    for (size_t i = 0; i < lines.count; i++) {
        struct place place = {0};
        if (!source_find_place(source, lines.items[i], strlen(lines.items[i]), &place)) {
            *are_all_placed &=
                !may_be_lent && is_in_others_code(lines.items[i], recipe, source->language);
            continue;
        }
        AUTO_FREE char *file = place.file;
        AUTO_FREE char *named = xformat("%s:%d", file, place.line);
        if (!strings_contain(places, named))
            strings_add(places, named);
    }
    if (places->count)
        qsort(places->items, places->count, sizeof *places->items, compare_places);
    return true;
}
