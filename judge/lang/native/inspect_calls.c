// Works out from the call graph which functions can run, which recurse, and which are a library's.
#include "lang/inspect.h"

#include <ctype.h>

#include "base/files.h"
#include "lang/native/call_graph.h"
#include "lang/native/lent_macros.h"
#include "lang/native/lexer.h"

#define GRAPH_LIMIT (64 * MIB)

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
