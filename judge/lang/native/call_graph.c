// A graph has two kinds of line, where a function that is local to the unit has a file's name
// and a colon before its symbol, and one that is only declared has a shape:
//   node: { title: "SYMBOL" label: "DECLARATION\nFILE:LINE:COLUMN" shape : ellipse }
//   edge: { sourcename: "SYMBOL" targetname: "SYMBOL" label: "FILE:LINE:COLUMN" }
#include "lang/native/call_graph.h"

#include <ctype.h>
#include <fnmatch.h>

#define MAX_TEXT_SEARCHES 100

struct graph_reader {
    struct call_graph *graph;
    const struct project *project;
    const struct unit *unit;
    json_t *targets; // for each symbol that is called: whether a line of source calls it
    bool mentions_delete;
    const struct strings *lent; // as lent_words gives them
};

static char *field(const char *line, const char *key) {
    const char *start = strstr(line, key);
    if (!start)
        return NULL;
    start += strlen(key);
    return xstrndup(start, strcspn(start, "\""));
}

// "sort" from "void std::sort(I, I) [with I = int*]", and "f" from "int f(int)::<lambda(int)>".
static char *name_in_declaration(const char *declaration) {
    if (strstr(declaration, "operator new"))
        return xstrdup("new");
    if (strstr(declaration, "operator delete"))
        return xstrdup("delete");
    // std::ranges::sort is an object, of the class __sort_fn.
    const char *object = strstr(declaration, "_fn::operator()");
    if (object && strstr(declaration, "std::ranges::")) {
        const char *name = object;
        while (name > declaration && name[-1] != ':')
            name--;
        name += MIN(strspn(name, "_"), (size_t)(object - name));
        return xstrndup(name, object - name);
    }
    const char *start = declaration, *end = declaration;
    int depth = 0;
    for (const char *at = declaration; *at && (depth || *at != '('); at++) {
        depth = MAX(depth + (*at == '<') - (*at == '>'), 0);
        if (depth || !(isalnum((unsigned char)*at) || *at == '_'))
            continue;
        if (at != end)
            start = at;
        end = at + 1;
    }
    return xstrndup(start, end - start);
}

static bool is_for_files(const char *symbol) {
    return fnmatch(
               "@(?(f|fre)open|creat|tmpfile|mkstemp|lseek|f@(seek|tell)o|f[gs]etpos|?([fl])stat|"
               "?(f)truncate|p@(read|write)|mmap|fcntl|@(read|scan)dir|[gs]etrlimit)64",
               symbol, FNM_EXTMATCH) == 0;
}

char *name_of_symbol(const char *symbol) {
    if (equal(symbol, "__assert_fail"))
        return xstrdup("assert");
    if (starts_with(symbol, "__") && ends_with(symbol + 2, "_chk"))
        return xstrndup(symbol + 2, strlen(symbol + 2) - strlen("_chk"));
    if (is_one_of(symbol, WORDS("_setjmp", "__sigsetjmp")))
        return xstrdup(symbol + strspn(symbol, "_"));
    for (const char *const *prefix =
             WORDS("__isoc99_", "__isoc23_", "__xpg_", "__sysv_", "__posix_");
         *prefix; prefix++)
        if (starts_with(symbol, *prefix))
            return xstrdup(symbol + strlen(*prefix));
    bool is_for_large_files = ends_with(symbol, "64") && is_for_files(symbol);
    return xstrndup(symbol, strlen(symbol) - (is_for_large_files ? strlen("64") : 0));
}

static const char *symbol_of(const char *title) {
    const char *colon = strrchr(title, ':'), *symbol = colon ? colon + 1 : title;
    return symbol + (*symbol == '*');
}

static size_t function_of(const struct graph_reader *reader, const char *title) {
    struct call_graph *graph = reader->graph;
    const char *symbol = symbol_of(title);
    const struct object_facts *facts = &project_attempt(reader->project, reader->unit)->facts;
    bool is_local =
        (strchr(title, ':') && !symbols_contain(&facts->defined, symbol)) || equal(symbol, "main");
    AUTO_FREE char *key = xformat("%s:%s", is_local ? reader->unit->view.build_name : "", symbol);
    const json_t *known = json_object_get(graph->index, key);
    if (graph->functions && known)
        return (size_t)json_integer_value(known);
    json_object_set_new_nocheck(graph->index, key, json_integer((json_int_t)graph->function_count));
    *PUSH(graph->functions, graph->function_count) =
        (struct graph_function){.name = name_of_symbol(symbol), .symbol = xstrdup(symbol)};
    return graph->function_count - 1;
}

static const struct fileset_member *member_at(const struct graph_reader *reader,
                                              const char *place) {
    AUTO_FREE char *name = xstrndup(place, strcspn(place, ":"));
    return fileset_find(&reader->project->files, name);
}

static void read_node(const struct graph_reader *reader, const char *line) {
    AUTO_FREE char *title = field(line, "title: \"");
    AUTO_FREE char *label = field(line, "label: \"");
    char *place = label ? strstr(label, "\\n") : NULL;
    if (!title || !place)
        return;
    *place = '\0';
    size_t index = function_of(reader, title);
    struct graph_function *function = &reader->graph->functions[index];
    const char *symbol = symbol_of(title);
    if (starts_with(symbol, "_Z")) {
        free(function->name);
        function->name = name_in_declaration(label);
        function->is_lambda = strstr(label, "<lambda");
        function->is_std_function_call =
            starts_with(symbol, "_ZNKSt8function") && strstr(label, "operator()");
    }
    if (strstr(line, "shape :"))
        return;
    // In C the library defines no function in a header, so any that is not the teacher's is the
    // student's.
    const struct fileset_member *member = member_at(reader, place + strlen("\\n"));
    bool is_c = reader->unit->view.language->id == LANGUAGE_C &&
                reader->unit->standing != STANDING_PROVIDED;
    function->is_students = member ? !member->is_provided : is_c && !starts_with(symbol, "__judge");
    function->is_from_header = !member && !function->is_students;
    bool is_start = reader->unit == reader->project->root && reader->project->form == FORM_PROGRAM;
    function->is_ignored =
        (equal(symbol, "main") && !is_start) || equal(function->name, IGNORED_MAIN);
}

// The compiler frees the object in a virtual destructor, and in a `new` whose constructor throws.
static bool is_compilers_delete(const struct graph_reader *reader, const char *caller,
                                const char *callee) {
    return starts_with(symbol_of(callee), "_Zd") &&
           (ends_with(caller, "D0Ev") || !reader->mentions_delete);
}

// Where the student wrote the word, in a unit that may hold the teacher's text too.
static void find_students_word(const struct graph_reader *reader, const char *word,
                               struct place *place) {
    const struct source *view = &reader->unit->view;
    for (size_t i = 0; i <= view->other_count && !place->file; i++) {
        const struct source file = source_alone(source_file(view, i));
        if (reader->unit->standing != STANDING_PROVIDED ||
            !member_at(reader, file.build_name)->is_provided)
            source_find_word(&file, word, place);
    }
}

// A call with no place is the compiler's own, such as memcpy for a large assignment.
static void read_edge(const struct graph_reader *reader, const char *line) {
    AUTO_FREE char *source = field(line, "sourcename: \"");
    AUTO_FREE char *target = field(line, "targetname: \"");
    AUTO_FREE char *place = field(line, "label: \"");
    if (!source || !target)
        return;
    if (place || !json_object_get(reader->targets, symbol_of(target)))
        json_object_set_new_nocheck(reader->targets, symbol_of(target), json_boolean(place));
    if (!place || is_compilers_delete(reader, source, target))
        return;
    struct graph_call call = {.caller = function_of(reader, source)};
    call.callee = function_of(reader, target);
    reader->graph->functions[call.callee].is_called = true;
    const struct graph_function *caller = &reader->graph->functions[call.caller];
    const char *name = reader->graph->functions[call.callee].name;
    call.is_lent =
        !caller->is_students && !strstr(place, "/include/") && strings_contain(reader->lent, name);
    if (call.is_lent)
        find_students_word(reader, name, &call.place);
    else
        source_find_place(&reader->unit->view, place, strlen(place), &call.place);
    *PUSH(reader->graph->calls, reader->graph->call_count) = call;
}

// A symbol that the object needs, and that no line calls, has its address taken. If the compiler
// calls it for its own ends, only the student's text can tell.
static void add_addresses(const struct graph_reader *reader) {
    const struct strings *needed = &project_attempt(reader->project, reader->unit)->facts.undefined;
    for (size_t i = 0, searches = 0; i < needed->count; i++) {
        const json_t *called = json_object_get(reader->targets, needed->items[i]);
        if (json_is_true(called))
            continue;
        struct graph_call use = {.caller = NO_CALLER,
                                 .callee = function_of(reader, needed->items[i])};
        if (searches++ < MAX_TEXT_SEARCHES)
            find_students_word(reader, reader->graph->functions[use.callee].name, &use.place);
        if (use.place.file || (!called && reader->unit->standing != STANDING_PROVIDED))
            *PUSH(reader->graph->calls, reader->graph->call_count) = use;
    }
}

// A library's template that the unit holds, and that nothing calls, has its address taken too.
static void add_template_addresses(const struct graph_reader *reader, size_t first) {
    struct call_graph *graph = reader->graph;
    for (size_t i = first, searches = 0; i < graph->function_count; i++) {
        const struct graph_function *function = &graph->functions[i];
        if (function->is_students || !starts_with(function->symbol, "_ZSt") ||
            json_object_get(reader->targets, function->symbol) || searches++ >= MAX_TEXT_SEARCHES)
            continue;
        struct graph_call use = {.caller = NO_CALLER, .callee = i};
        find_students_word(reader, function->name, &use.place);
        if (use.place.file)
            *PUSH(graph->calls, graph->call_count) = use;
    }
}

void call_graph_add(struct call_graph *graph, const struct project *project,
                    const struct unit *unit, const struct strings *lent, const char *text) {
    if (!graph->index)
        graph->index = json_object();
    json_auto_t *targets = json_object();
    const struct graph_reader reader = {
        graph, project, unit, targets, source_mentions(&unit->view, "delete"), lent};
    size_t first = graph->function_count;
    AUTO_STRINGS struct strings lines = {0};
    strings_split(&lines, text, "\n");
    for (size_t i = 0; i < lines.count; i++) {
        if (starts_with(lines.items[i], "node:"))
            read_node(&reader, lines.items[i]);
        else if (starts_with(lines.items[i], "edge:"))
            read_edge(&reader, lines.items[i]);
    }
    add_template_addresses(&reader, first);
    add_addresses(&reader);
}

void call_graph_free(struct call_graph *graph) {
    json_decref(graph->index);
    for (size_t i = 0; i < graph->function_count; i++) {
        free(graph->functions[i].name);
        free(graph->functions[i].symbol);
    }
    for (size_t i = 0; i < graph->call_count; i++)
        free(graph->calls[i].place.file);
    free(graph->functions);
    free(graph->calls);
}
