// Reads the graphs that gcc writes for -fcallgraph-info, one for each unit, as one.
//
// The two kinds of line are these, where a function that is local to the unit has a file's name
// and a colon before its symbol, and one that is only declared has a shape:
//   node: { title: "SYMBOL" label: "DECLARATION\nFILE:LINE:COLUMN" shape : ellipse }
//   edge: { sourcename: "SYMBOL" targetname: "SYMBOL" label: "FILE:LINE:COLUMN" }
#include "lang/inspect.h"

#include <ctype.h>
#include <fnmatch.h>

#include "base/files.h"
#include "lang/native/lent_macros.h"
#include "lang/native/lexer.h"
#include "lang/native/native.h"
#include "lang/native/steps.h"

#define GRAPH_LIMIT (64 * MIB)
#define MAX_TEXT_SEARCHES 100

// Starts as {0}.
struct call_graph {
    json_t *index; // of each function, by its symbol
    struct graph_function {
        char *name, *symbol;
        bool is_from_header; // a library's header defines it, as it does a template
        bool is_students, is_called, is_ignored, is_lambda, is_std_function_call;
    } * functions;
    struct graph_call {
        size_t caller, callee; // the caller is NO_CALLER where only an address is taken
        struct place place;
        bool is_lent; // a student's macro spells it in the teacher's text
    } * calls;
    size_t function_count, call_count;
};
#define NO_CALLER SIZE_MAX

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

// The C library's headers give some functions another symbol.
static char *name_of_symbol(const char *symbol) {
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

static void call_graph_add(struct call_graph *graph, const struct project *project,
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

// A lambda can call itself only through a std::function, so such a call counts as a cycle.
static bool leads_on(const struct call_graph *graph, const struct graph_call *call,
                     const bool may_recurse[]) {
    return may_recurse[call->callee] || (graph->functions[call->caller].is_lambda &&
                                         graph->functions[call->callee].is_std_function_call);
}

// Functions that call none of those left are taken away, until the rest all lead to a cycle.
static void find_recursive(const struct call_graph *graph, struct known_function known[]) {
    size_t count = graph->function_count;
    AUTO_FREE bool *may_recurse = xcalloc(count + 1, sizeof(bool));
    AUTO_FREE bool *goes_on = xcalloc(count + 1, sizeof(bool));
    for (size_t i = 0; i < count; i++)
        goes_on[i] = graph->functions[i].is_students;
    while (memcmp(may_recurse, goes_on, count) != 0) {
        memcpy(may_recurse, goes_on, count);
        memset(goes_on, 0, count);
        for (const struct graph_call *call = graph->calls; call < graph->calls + graph->call_count;
             call++)
            if (call->caller != NO_CALLER && may_recurse[call->caller] &&
                leads_on(graph, call, may_recurse))
                goes_on[call->caller] = true;
    }
    for (size_t i = 0; i < count; i++)
        known[i].is_recursive = may_recurse[i];
}

// readelf may spell any other name in a way of its own.
static bool is_plain_symbol(const char *symbol) {
    while (isalnum((unsigned char)*symbol) || *symbol == '_')
        symbol++;
    return !*symbol;
}

// A function that the teacher's header asks for is live even if the teacher's driver never calls
// it.
static void find_live(const struct call_graph *graph, const struct strings *linked,
                      const struct source *provided, struct known_function known[]) {
    AUTO_STRINGS struct strings asked_for = {0};
    source_outer_words(provided, &asked_for);
    symbols_sort(&asked_for);
    for (size_t i = 0; i < graph->function_count; i++)
        known[i].is_live =
            !graph->functions[i].is_ignored &&
            (symbols_contain(linked, known[i].symbol) || !is_plain_symbol(known[i].symbol) ||
             symbols_contain(&asked_for, known[i].name));
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (const struct graph_call *call = graph->calls; call < graph->calls + graph->call_count;
             call++)
            if (call->caller != NO_CALLER && known[call->caller].is_live &&
                !known[call->callee].is_live)
                known[call->callee].is_live = has_grown = true;
    }
}

// `linked` is the sorted symbols that the linker kept, and `provided` has the teacher's files.
static void call_graph_conclude(const struct call_graph *graph, const struct strings *linked,
                                const struct source *provided, struct call_facts *facts) {
    if (!graph->functions)
        return;
    bool has_spare_main = false;
    for (size_t i = 0; i < graph->function_count; i++) {
        const struct graph_function *function = &graph->functions[i];
        *PUSH(facts->functions, facts->function_count) =
            (struct known_function){.name = xstrdup(function->name),
                                    .symbol = xstrdup(function->symbol),
                                    .is_students = function->is_students};
        // The start of a thread or a task is such a call too.
        facts->calls_through_pointer |=
            is_one_of(function->symbol,
                      WORDS("__indirect_call", "pthread_create", "thrd_create")) ||
            starts_with(function->symbol, "GOMP_");
        has_spare_main |= function->is_students && function->is_ignored;
    }
    find_recursive(graph, facts->functions);
    find_live(graph, linked, provided, facts->functions);
    for (const struct graph_call *call = graph->calls; call < graph->calls + graph->call_count;
         call++) {
        const struct graph_function *caller =
            call->caller == NO_CALLER ? NULL : &graph->functions[call->caller];
        bool is_live = !caller || facts->functions[call->caller].is_live;
        // That main may reach its helpers through pointers, which the graph does not show.
        if (caller && (!(caller->is_students || call->is_lent) || (has_spare_main && !is_live)))
            continue;
        *PUSH(facts->uses, facts->use_count) = (struct function_use){
            .function = &facts->functions[call->callee],
            .is_live = is_live,
            .place = {call->place.file ? xstrdup(call->place.file) : NULL, call->place.line}};
    }
}

// The files of the build, by whose they are. Both borrow their `others`.
struct sides {
    struct source students, provided_headers;
    struct strings defined, undefined; // by any of its objects, sorted
};

static void sides_free(struct sides *sides) {
    free(sides->students.others);
    free(sides->provided_headers.others);
    strings_free(&sides->defined);
    strings_free(&sides->undefined);
}

static struct sides sides_of(const struct project *project) {
    struct sides sides = {0};
    for (const struct unit *unit = project->units.items;
         unit < project->units.items + project->units.count; unit++) {
        if (!unit->is_linked)
            continue;
        strings_add_all(&sides.defined, &project_attempt(project, unit)->facts.defined);
        strings_add_all(&sides.undefined, &project_attempt(project, unit)->facts.undefined);
        for (size_t i = 0; i <= unit->view.other_count; i++) {
            const struct source *file = source_file(&unit->view, i);
            const struct fileset_member *member = fileset_find(&project->files, file->build_name);
            bool is_provided = member && member->is_provided;
            struct source *side = is_provided ? &sides.provided_headers : &sides.students;
            if (!(is_provided && file->language) && !source_file_named(side, file->name))
                *PUSH(side->others, side->other_count) = source_alone(file);
        }
    }
    for (size_t i = 0; i < project->binary_count; i++)
        strings_add_all(&sides.defined, &project->binaries[i].attempt.facts.defined);
    strings_add_all(&sides.defined, &project->traps.symbols);
    symbols_sort(&sides.defined);
    symbols_sort(&sides.undefined);
    return sides;
}

// An asm label can be any text, so it must not be taken for a sequence of tokens.
static bool has_word(const struct source *files, const char *word) {
    struct place place = {0};
    bool is_found = source_find_word(files, word, &place);
    free(place.file);
    return is_found;
}

// Whether the student's text can spell a name that it does not show.
static bool can_make_names(const struct source *students) {
    for (size_t i = 0; i < students->other_count; i++) {
        const char *text = buffer_string(&students->others[i].text);
        if (strstr(text, "##") || strstr(text, "%:%:"))
            return true;
        const char *end = text + strlen(text);
        for (const char *at = text; (at = strchr(at, '\\')); at++) {
            size_t splice = splice_length(at, end);
            if (splice && at > text && !isspace((unsigned char)at[-1]) &&
                !isspace((unsigned char)at[splice]))
                return true;
        }
    }
    return false;
}

// What errno and MB_CUR_MAX stand for, and what stack protection, exceptions and the driver need.
static bool is_plumbing(const char *symbol) {
    for (const char *const *prefix =
             WORDS("__errno_location", "__h_errno_location", "__ctype_get_mb_cur_max",
                   "__libc_current_sigrt", "__stack_chk_", "__tls_get_addr", "__indirect_call",
                   "__cxa_", "__gxx_", "__gcc_", "__dynamic_cast", "_Unwind_", "__judge");
         *prefix; prefix++)
        if (starts_with(symbol, *prefix))
            return true;
    return false;
}

// C++ calls constructors, operators and the like without a word, so there only a name that the
// student wrote counts. A call in a macro of the teacher's is the teacher's.
static void find_library_calls(const struct call_graph *graph, const struct sides *sides,
                               const struct strings *linked, struct call_facts *facts) {
    bool may_hide = can_make_names(&sides->students);
    AUTO_FREE bool *is_seen = xcalloc(graph->function_count + 1, sizeof(bool));
    for (size_t i = 0; i < facts->use_count; i++) {
        size_t index = facts->uses[i].function - facts->functions;
        const struct graph_function *function = &graph->functions[index];
        if (is_seen[index])
            continue;
        is_seen[index] = true;
        bool is_imported = symbols_contain(&sides->undefined, function->symbol) &&
                           !symbols_contain(&sides->defined, function->symbol);
        // What is neither called nor linked as a function is a variable, such as stdin.
        if (!(is_imported || function->is_from_header) || is_plumbing(function->symbol) ||
            !(function->is_called || symbols_contain(linked, function->symbol)))
            continue;
        bool is_written = has_word(&sides->students, function->name);
        facts->functions[index].is_library_call =
            starts_with(function->symbol, "_Z") || function->is_from_header
                ? is_written && !equal(function->name, "operator")
                : is_written || may_hide || !has_word(&sides->provided_headers, function->name);
    }
}

static void call_graph_free(struct call_graph *graph) {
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

const char *const expanded_builtins[] = {
    "abs",     "labs",        "llabs",   "imaxabs",  "fabs",    "fabsf",    "fabsl",
    "sqrt",    "sqrtf",       "pow",     "powf",     "floor",   "ceil",     "round",
    "trunc",   "fmin",        "fmax",    "copysign", "ffs",     "isalnum",  "isalpha",
    "isascii", "isdigit",     "islower", "isspace",  "isupper", "isxdigit", "toascii",
    "tolower", "toupper",     "bcmp",    "bcopy",    "bzero",   "memchr",   "memcmp",
    "memcpy",  "memmove",     "mempcpy", "memset",   "index",   "rindex",   "stpcpy",
    "stpncpy", "strcasecmp",  "strcat",  "strchr",   "strcmp",  "strcpy",   "strcspn",
    "strlen",  "strncasecmp", "strncat", "strncmp",  "strncpy", "strnlen",  "strpbrk",
    "strrchr", "strspn",      "strstr",  "printf",   "fprintf", "sprintf",  "snprintf",
    "vprintf", "vfprintf",    "fputs",   "realloc",  NULL};

bool inspect_calls(const struct source *source, const struct compile_options *options,
                   struct call_facts *facts, struct error *error) {
    AUTO_PROJECT struct project project = {0};
    if (!project_inspect(BUILD_CALLS, source, options, &project, error))
        return false;
    facts->is_known = project_is_built(&project);
    project_add_marks(&project, &facts->marks);
    const struct source *provided = recipe_provided(options->recipe, source->language);
    AUTO_STRINGS struct strings lent = lent_words(source, options->recipe);
    AUTO(call_graph_free) struct call_graph graph = {0};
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
        if (unit->standing == STANDING_PROVIDED && strings_contain(&lent, PASTING))
            strings_add(&facts->marks, HIDING_MARK);
        call_graph_add(&graph, &project, unit, &lent, buffer_string(&text));
    }
    AUTO_STRINGS struct strings linked = {0};
    const struct build build = {
        .toolchain = project.linker, .options = options, .folder = project.folder->path};
    if (facts->is_known && !build_list_functions(&build, &linked, error))
        return false;
    symbols_sort(&facts->marks);
    facts->is_known &= linked.count > 0;
    call_graph_conclude(&graph, &linked, provided, facts);
    AUTO(sides_free) struct sides sides = sides_of(&project);
    find_library_calls(&graph, &sides, &linked, facts);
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
