#include "lang/native/native.h"

#include "base/files.h"

#define TRAPS_HEADER "__traps.h"

static const struct source traps_file = {.name = "__traps", .build_name = "__traps"};

// A system header is spared the teacher's warnings, and a fault is not placed in a teacher's file.
static const char traps_start[] =
    "#pragma GCC system_header\n"
    "#line 1 \"" PROVIDED_FOLDER TRAPS_HEADER "\"\n"
    "#ifdef __cplusplus\nextern \"C\" {\n#endif\n"
    "void __judge_missing_function(const char *) __attribute__((weak));\n"
    "int dprintf(int, const char *, ...);\n"
    "#ifdef __cplusplus\n}\n#endif\n"
    "static void __judge_trap(const char *name) {\n"
    "    if (__judge_missing_function)\n"
    "        __judge_missing_function(name);\n"
    "    dprintf(2, \"\\nthe function %s is not defined\\n\", name);\n"
    "    __builtin_abort();\n"
    "}\n";

// An object does not say what kind of symbol it lacks, and a trap is no stand-in for a variable.
static struct strings list_called(const struct fileset *files) {
    struct strings called = {0};
    for (size_t i = 0; i < files->count; i++) {
        AUTO(links_free) struct links links = links_of(files->members[i].file);
        strings_add_all(&called, &links.calls);
    }
    symbols_sort(&called);
    return called;
}

// `spelt` is the same message as `missed`, with a C++ name as its author wrote it.
static bool is_function(const char *missed, const char *spelt, const struct strings *called) {
    if (missed[strspn(missed, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_" DIGIT_SET)])
        return false;
    if (starts_with(missed, "_Z"))
        return strchr(spelt, '(') && !strpbrk(spelt, "\"\\");
    return !starts_with(missed, "__judge") && symbols_contain(called, missed);
}

void traps_add(struct traps *traps, const struct fileset *files, const struct diagnostics *mangled,
               const struct diagnostics *log) {
    AUTO_STRINGS struct strings called = list_called(files), spelt = {0};
    for (size_t i = 0; i < log->count; i++)
        if (*log->items[i].undefined)
            strings_add(&spelt, log->items[i].undefined);
    for (size_t i = 0, next = 0; i < mangled->count && next < spelt.count; i++) {
        const char *symbol = mangled->items[i].undefined;
        const char *name = *symbol ? spelt.items[next++] : NULL;
        if (name && is_function(symbol, name, &called) &&
            !strings_contain(&traps->symbols, symbol)) {
            strings_add(&traps->symbols, symbol);
            strings_add(&traps->names, name);
        }
    }
}

bool traps_compile(const struct traps *traps, const struct build *build,
                   struct build_attempt *attempt, struct error *error) {
    AUTO_BUFFER struct buffer text = {0};
    buffer_add(&text, traps_start);
    for (size_t i = 0; i < traps->symbols.count; i++)
        buffer_printf(&text,
                      "void __judge_trap%zu(void) __asm__(\"%s\");\n"
                      "void __judge_trap%zu(void) { __judge_trap(\"%s\"); }\n",
                      i, traps->symbols.items[i], i, traps->names.items[i]);
    struct build apart = *build;
    apart.unit = &traps_file;
    apart.listed_files = NULL;
    return write_in(build->folder, TRAPS_HEADER, text.data, error) &&
           write_in(build->folder, UNIT_FILE, "#include \"" TRAPS_HEADER "\"\n", error) &&
           build_file(&apart, UNIT_FILE, attempt, error);
}

char *traps_object(void) {
    return object_name(COMPILED_PREFIX, &traps_file);
}

void traps_free(struct traps *traps) {
    strings_free(&traps->symbols);
    strings_free(&traps->names);
    *traps = (struct traps){0};
}

// The function that a message says is called with no declaration; or NULL.
static char *undeclared_function(const struct diagnostic *diagnostic) {
    if (!strchr(diagnostic->text, '\'') ||
        !strstr(diagnostic->option, "implicit-function-declaration"))
        return NULL;
    return diagnostic_quote(diagnostic->text, 0);
}

// A call with no declaration may pass and return the wrong types, so it must never reach a function
// of the student's.
bool log_only_lacks_functions(const struct diagnostics *log, const struct fileset *files) {
    AUTO_STRINGS struct strings defined = {0};
    for (size_t i = 0; i < files->count; i++)
        source_functions(files->members[i].file, &defined);
    bool lacks = false;
    for (size_t i = 0; i < log->count; i++) {
        const struct diagnostic *diagnostic = &log->items[i];
        if (diagnostic->severity >= DIAGNOSTIC_WARNING && log_students_file(diagnostic, files))
            return false;
        AUTO_FREE char *name = undeclared_function(diagnostic);
        if (name && strings_contain(&defined, name))
            return false;
        lacks |= name != NULL;
    }
    return lacks;
}

char *diagnose_undeclared(const struct fileset *files, const struct diagnostic *first) {
    AUTO_FREE char *name =
        starts_with(first->file, PROVIDED_FOLDER) ? undeclared_function(first) : NULL;
    const struct fileset_member *caller = name ? fileset_find(files, path_name(first->file)) : NULL;
    const char *header = NULL, *home = NULL;
    for (size_t i = 0; caller && i < files->count; i++) {
        const struct fileset_member *member = &files->members[i];
        if (!member->is_provided && !member->file->language && caller->includes[i])
            header = member->file->name;
        if (!member->is_provided && source_defines(member->file, name))
            home = member->file->name;
    }
    return header && home
               ? xformat("%s calls %s, which %s defines but no header declares; declare it in %s",
                         caller->file->name, name, home, header)
               : NULL;
}
