#include "lang/inspect.h"

#include "base/files.h"
#include "lang/native/call_graph.h"
#include "lang/native/log.h"
#include "lang/native/native.h"

#define GRAPH_LIMIT (64 * MIB)
#define LEAKS_MARK "\n__judge_leaks"

static bool build_for(enum inspection inspection, const struct source *source,
                      const struct compile_options *options, struct project *project,
                      struct error *error) {
    struct compile_options inspecting = *options;
    inspecting.inspection = inspection;
    return project_build(source, &inspecting, project, error);
}

bool inspect_calls(const struct source *source, const struct compile_options *options,
                   struct call_facts *facts, struct error *error) {
    AUTO_PROJECT struct project project = {0};
    if (!build_for(INSPECT_CALLS, source, options, &project, error))
        return false;
    facts->is_known = project_is_built(&project);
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
    call_graph_conclude(&graph, facts);
    return true;
}

void call_facts_free(struct call_facts *facts) {
    for (size_t i = 0; i < facts->use_count; i++) {
        free(facts->uses[i].name);
        free(facts->uses[i].place.file);
    }
    free(facts->uses);
    strings_free(&facts->defined);
    strings_free(&facts->recursive);
    *facts = (struct call_facts){0};
}

bool inspect_warnings(const struct source *source, const struct compile_options *options,
                      struct strings *warnings, struct error *error) {
    AUTO_PROJECT struct project project = {0};
    if (!build_for(INSPECT_WARNINGS, source, options, &project, error))
        return false;
    for (size_t i = 0; i < project.units.count; i++) {
        const struct unit *unit = &project.units.items[i];
        if (unit->is_linked)
            log_list_complaints(buffer_string(&project_attempt(&project, unit)->log),
                                &project.files, warnings);
    }
    return true;
}

static int compare_places(const void *a, const void *b) {
    return strverscmp(*(char *const *)a, *(char *const *)b);
}

bool inspect_leaks(const struct program *program, const struct source *source,
                   const struct buffer *errors, struct strings *places, struct error *error) {
    const char *text = buffer_string(errors), *end = text + errors->length, *report = NULL;
    for (const char *at = text; (at = memmem(at, end - at, LEAKS_MARK, strlen(LEAKS_MARK))); at++)
        report = at + strlen(LEAKS_MARK);
    AUTO_STRINGS struct strings words = {0};
    AUTO_STRINGS struct strings addresses = {0};
    strings_split(&words, report ? report : "", " \n");
    // The program could have printed these itself, and they go into a command.
    for (size_t i = 0; i < words.count; i++)
        strings_take(&addresses, xformat("0x%llx", strtoull(words.items[i], NULL, 16)));
    AUTO_STRINGS struct strings lines = {0};
    if (addresses.count && addresses.count <= KIB &&
        !native_symbolize(program, &addresses, NULL, &lines, error))
        return false;
    for (size_t i = 0; i < lines.count; i++) {
        struct place place = {0};
        if (!source_find_place(source, lines.items[i], strlen(lines.items[i]), &place))
            continue;
        AUTO_FREE char *file = place.file;
        AUTO_FREE char *named = xformat("%s:%d", file, place.line);
        if (!strings_contain(places, named))
            strings_add(places, named);
    }
    if (places->count)
        qsort(places->items, places->count, sizeof *places->items, compare_places);
    return true;
}
