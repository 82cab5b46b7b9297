#include "problem/unit/guard.h"

#include "base/files.h"
#include "lang/libraries.h"

#define MAX_INCLUDE_DEPTH 4

// A header that redefined one of these could make any test pass.
static const char *const *const guarded_words = WORDS(
    "if", "else", "while", "for", "do", "return", "switch", "goto", "sizeof", "void", "int", "char",
    "short", "long", "float", "double", "signed", "unsigned", "_Bool", "const", "case", "default",
    "break", "continue", "uintmax_t", "intmax_t", "uintptr_t", "size_t", "abs", "labs", "assert",
    "NDEBUG", "__assert_fail", "fabs", "fabsf", "strlen", "abort", "strcmp", "strncmp", "memcmp",
    "__JUDGE_UNIT_ASSERT", "__JUDGE_UNIT_IF_CHOSEN", "__judge_unit_stop", "__judge_unit_enter");

const struct source *find_provided(const struct source *provided, const char *name) {
    for (size_t i = 0; i < provided->other_count; i++)
        if (equal(path_name(provided->others[i].name), path_name(name)))
            return &provided->others[i];
    return NULL;
}

// Where an #include leads, through any provided headers.
struct reach {
    const struct framework *framework; // or NULL
    bool has_students_file;
};

static void follow(const struct outlined_directive *directive, const struct source *provided,
                   int depth, struct reach *reach) {
    const char *name = directive->included;
    if (!name || depth > MAX_INCLUDE_DEPTH)
        return;
    const struct source *header = find_provided(provided, name);
    if (framework_of_header(name) && (!header || framework_of_header(name)->provided_function)) {
        // unity_fixture.h builds on unity.h, which may be included after it.
        if (!reach->framework || !ends_with(name, "unity.h"))
            reach->framework = framework_of_header(name);
    } else if (!header) {
        reach->has_students_file |= directive->is_quoted || !is_system_header(name);
    } else {
        AUTO_FILE_OUTLINE struct file_outline outline = outline_of(header);
        for (size_t i = 0; i < outline.directive_count; i++)
            follow(&outline.directives[i], provided, depth + 1, reach);
    }
}

const struct framework *find_framework(const struct file_outline *outline,
                                       const struct source *provided) {
    struct reach reach = {0};
    for (size_t i = 0; i < outline->directive_count; i++)
        follow(&outline->directives[i], provided, 0, &reach);
    return reach.framework ? reach.framework : &no_framework;
}

// The names whose meaning is put back after a student's file is included.
struct guarded {
    json_t *always;
    json_t *if_defined; // a student's header may be the first to define these
};

static void guarded_free(struct guarded *guarded) {
    json_decref(guarded->always);
    json_decref(guarded->if_defined);
}

static void add_names(json_t *set, const char *const names[]) {
    for (; names && *names; names++)
        json_object_set_new(set, *names, json_true());
}

static void add_matching_words(json_t *set, const struct file_outline *outline,
                               const char *const patterns[]) {
    for (size_t i = 0; i < outline->token_count; i++) {
        if (outline->tokens[i].token.kind != TOKEN_WORD)
            continue;
        AUTO_FREE char *word = token_text(outline->tokens[i].token);
        if (matches_one_of(word, patterns))
            json_object_set_new(set, word, json_true());
    }
}

static struct guarded list_guarded(const struct unit_source *source,
                                   const struct source *provided) {
    const struct framework *framework = source->framework;
    const struct file_outline *own = &source->outline;
    struct guarded guarded = {json_object(), json_object()};
    add_names(guarded.always, guarded_words);
    add_names(guarded.always, framework->inner_names);
    for (size_t i = 0; i < own->function_count; i++)
        add_names(guarded.always, WORDS(own->functions[i].name));
    add_names(guarded.if_defined, strings_words(&own->macros));
    add_matching_words(guarded.if_defined, own, framework->macros);
    for (size_t i = 0; i < provided->other_count; i++) {
        const struct source *header = &provided->others[i];
        if (header->language)
            continue;
        AUTO_FILE_OUTLINE struct file_outline outline = outline_of(header);
        if (starts_with(path_name(header->name), "unity"))
            add_matching_words(guarded.always, &outline, framework->macros);
        else
            add_names(guarded.if_defined, strings_words(&outline.macros));
    }
    json_object_update_missing(guarded.if_defined, guarded.always);
    return guarded;
}

static void guard_include(const struct guarded *guarded, const struct outlined_directive *directive,
                          struct surroundings *around) {
    const char *name;
    const json_t *unused;
    json_object_foreach(guarded->if_defined, name, unused) {
        if (json_object_get(guarded->always, name))
            buffer_printf(&around->before, "#pragma push_macro(\"%s\")\n", name);
        else
            buffer_printf(&around->before, "#ifdef %s\n#pragma push_macro(\"%s\")\n#endif\n", name,
                          name);
        buffer_printf(&around->after, "\n#pragma pop_macro(\"%s\")", name);
    }
    buffer_printf(&around->before, "#line %d\n", directive->line);
    // The student's macros may use the assert that their header included.
    buffer_add(&around->after,
               "\n#if defined _ASSERT_H && !defined assert\n#include <assert.h>\n#endif");
}

static size_t last_include(const struct file_outline *outline) {
    size_t last = NOWHERE;
    for (size_t i = 0; i < outline->directive_count; i++)
        if (outline->directives[i].included)
            last = i;
    return last;
}

// A library's macros compare strings with these, and a student may define them. A file that names
// one itself may be a test of the student's.
static void keep_comparisons(const struct file_outline *outline, struct surroundings *last) {
    for (const char *const *name = WORDS("strcmp", "strncmp", "memcmp"); *name; name++)
        if (!outline_count(outline, *name))
            buffer_printf(&last->after, "\n#undef %s\n#define %s __judge_unit_%s", *name, *name,
                          *name);
}

struct surroundings *guard_directives(const struct unit_source *source,
                                      const struct source *provided) {
    const struct file_outline *outline = &source->outline;
    struct surroundings *all = xcalloc(outline->directive_count + 1, sizeof *all);
    AUTO(guarded_free) struct guarded guarded = list_guarded(source, provided);
    bool has_framework = source->framework == &no_framework;
    for (size_t i = 0; i < outline->directive_count; i++) {
        struct reach reach = {0};
        follow(&outline->directives[i], provided, 0, &reach);
        // A student's header that came first could declare the framework's functions as its own.
        if (reach.has_students_file && !has_framework)
            buffer_add(&all[i].before, source->framework->inclusion);
        has_framework |= reach.framework || reach.has_students_file;
        if (reach.has_students_file)
            guard_include(&guarded, &outline->directives[i], &all[i]);
    }
    size_t last = last_include(outline);
    if (last != NOWHERE && source->framework->library)
        keep_comparisons(outline, &all[last]);
    if (last != NOWHERE && source->framework->amendment)
        buffer_add(&all[last].after, source->framework->amendment);
    return all;
}
