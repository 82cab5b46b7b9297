#include "lang/inspect.h"

#include "base/files.h"
#include "lang/native/native.h"
#include "lang/native/project.h"
#include "lang/native/steps.h"
#include "runtime/wire.h"

#define GRAPH_LIMIT (64 * MIB)
#define MAX_ADDRESSES 4096

static bool build_for(enum build_purpose purpose, const struct source *source,
                      const struct compile_options *options, struct project *project,
                      struct error *error) {
    struct compile_options inspecting = *options;
    inspecting.purpose = purpose;
    inspecting.lists_marks = true;
    return project_build(source, &inspecting, project, error);
}

bool inspect_calls(const struct source *source, const struct compile_options *options,
                   struct call_facts *facts, struct error *error) {
    AUTO_PROJECT struct project project = {0};
    if (!build_for(BUILD_CALLS, source, options, &project, error))
        return false;
    facts->is_known = project_is_built(&project);
    project_add_marks(&project, &facts->marks);
    AUTO_CALL_GRAPH struct call_graph graph = {0};
    for (size_t i = 0; facts->is_known && i < project.units.count; i++) {
        const struct unit *unit = &project.units.items[i];
        // A driver that includes the student's source has the student's functions in its unit.
        if (!unit->is_linked || (unit->standing == STANDING_PROVIDED &&
                                 !unit_includes_students_file(&project.files, unit)))
            continue;
        AUTO_FREE char *object = object_name(COMPILED_PREFIX, &unit->view);
        AUTO_FREE char *path = xformat("%s/%s.ci", project.folder->path, object);
        AUTO_BUFFER struct buffer text = {0};
        struct error unread;
        facts->is_known = read_file(path, GRAPH_LIMIT, &text, &unread);
        call_graph_add(&graph, &project, unit, buffer_string(&text));
    }
    AUTO_STRINGS struct strings linked = {0};
    const struct build build = {
        .toolchain = project.linker, .options = options, .folder = project.folder->path};
    if (facts->is_known && !build_list_functions(&build, &linked, error))
        return false;
    facts->is_known &= linked.count > 0;
    call_graph_conclude(&graph, &linked, recipe_provided(options->recipe, source->language), facts);
    return true;
}

void call_facts_free(struct call_facts *facts) {
    for (size_t i = 0; i < facts->function_count; i++) {
        free(facts->functions[i].name);
        free(facts->functions[i].symbol);
    }
    for (size_t i = 0; i < facts->use_count; i++)
        free(facts->uses[i].place.file);
    free(facts->functions);
    free(facts->uses);
    strings_free(&facts->marks);
    *facts = (struct call_facts){0};
}

// An optimiser, or a header under one, puts these in the place of loops and of other calls.
static bool is_optimisers_choice(const char *name) {
    return is_one_of(name, WORDS("puts", "putchar", "fputs", "fputc", "putc", "getc", "fwrite",
                                 "vfprintf", "memcpy", "memmove", "memset", "memcmp", "memchr",
                                 "strlen", "strcpy", "strchr", "strcmp", "strtol", "strtoll",
                                 "strtod", "malloc", "calloc", "sqrt"));
}

bool call_facts_miss(const struct call_facts *facts, const struct compilation *judged,
                     const char *name) {
    bool is_missed = false;
    for (size_t i = 0; i < judged->needed.count; i++) {
        AUTO_FREE char *needed = name_of_symbol(judged->needed.items[i]);
        is_missed |= equal(needed, name);
    }
    for (size_t i = 0; i < facts->function_count; i++)
        is_missed &= !equal(facts->functions[i].name, name);
    return is_missed && !is_optimisers_choice(name);
}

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
        if (!build_for(BUILD_PLAIN, source, options, &project, error))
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
    if (!build_for(BUILD_WARNINGS, source, options, &project, error))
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

bool inspect_leaks(const struct program *program, const struct source *source,
                   const struct build_recipe *recipe, const char *report, struct strings *places,
                   bool *are_all_placed, struct error *error) {
    AUTO_STRINGS struct strings addresses = reported_addresses(report, WIRE_LEAKED);
    AUTO_STRINGS struct strings lines = {0};
    if (addresses.count && !native_symbolize(program, &addresses, &lines, error))
        return false;
    *are_all_placed = true;
    for (size_t i = 0; i < lines.count; i++) {
        struct place place = {0};
        if (!source_find_place(source, lines.items[i], strlen(lines.items[i]), &place)) {
            *are_all_placed &= is_in_others_code(lines.items[i], recipe, source->language);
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
