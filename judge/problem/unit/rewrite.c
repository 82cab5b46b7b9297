#include "problem/unit/unit.h"

#include "base/files.h"

#define MAX_INCLUDE_DEPTH 4
// The teacher's warnings are not for the judge's own files.
#define SPARED "#pragma GCC system_header\n"

// A header that redefined one of these could make any test pass.
static const char *const *const guarded_words =
    WORDS("if", "else", "while", "for", "do", "return", "switch", "goto", "sizeof", "void", "int",
          "assert", "NDEBUG", "__assert_fail", "fabs", "fabsf", "strlen", "abort", "strcmp",
          "strncmp", "memcmp", "__JUDGE_UNIT_ASSERT", "__JUDGE_UNIT_IF_CHOSEN", "__judge_unit_stop",
          "__judge_unit_enter");

struct edit {
    const char *at;
    size_t removed, order;
    char *text;
};

struct rewriting {
    const struct unit_tests *unit;
    size_t index;
    const struct source *provided;
    const struct file_outline *outline;
    struct edit *edits;
    size_t edit_count;
};

// Takes the text.
static void edit(struct rewriting *rewriting, const char *at, size_t removed, char *text) {
    size_t order = rewriting->edit_count;
    struct edit *added = PUSH(rewriting->edits, rewriting->edit_count);
    *added = (struct edit){.at = at, .removed = removed, .order = order};
    added->text = text;
}

static void replace(struct rewriting *rewriting, struct token token, const char *text) {
    edit(rewriting, token.start, token.length, xstrdup(text));
}

static int compare_edits(const void *left, const void *right) {
    const struct edit *a = left, *b = right;
    if (a->at != b->at)
        return a->at < b->at ? -1 : 1;
    if (a->removed != b->removed)
        return a->removed < b->removed ? -1 : 1;
    return a->order < b->order ? -1 : 1;
}

// Appends the edited text, and frees the edits.
static void apply_edits(struct rewriting *rewriting, const struct buffer *from, struct buffer *to) {
    if (rewriting->edit_count)
        qsort(rewriting->edits, rewriting->edit_count, sizeof *rewriting->edits, compare_edits);
    const char *copied = buffer_string(from), *end = copied + from->length;
    for (size_t i = 0; i < rewriting->edit_count; i++) {
        const struct edit *next = &rewriting->edits[i];
        if (next->at >= copied) {
            buffer_add_bytes(to, copied, next->at - copied);
            buffer_add(to, next->text);
            copied = next->at + next->removed;
        }
        free(next->text);
    }
    buffer_add_bytes(to, copied, end - copied);
    free(rewriting->edits);
}

static struct file_outline outline_of(const struct source *file) {
    return file_outline_make(buffer_string(&file->text), file->text.length);
}

static const struct source *find_provided(const struct source *provided, const char *name) {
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
        reach->has_students_file |= directive->is_quoted;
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

static struct guarded list_guarded(const struct rewriting *rewriting) {
    const struct framework *framework = rewriting->unit->sources[rewriting->index].framework;
    const struct file_outline *own = rewriting->outline;
    struct guarded guarded = {json_object(), json_object()};
    add_names(guarded.always, guarded_words);
    add_names(guarded.always, framework->inner_names);
    for (size_t i = 0; i < own->function_count; i++)
        add_names(guarded.always, WORDS(own->functions[i].name));
    add_names(guarded.if_defined, strings_words(&own->macros));
    add_matching_words(guarded.if_defined, own, framework->macros);
    for (size_t i = 0; i < rewriting->provided->other_count; i++) {
        const struct source *header = &rewriting->provided->others[i];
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

static void guard_include(struct rewriting *rewriting, const struct guarded *guarded,
                          const struct outlined_directive *directive) {
    struct buffer before = {0}, after = {0};
    const char *name;
    const json_t *unused;
    json_object_foreach(guarded->if_defined, name, unused) {
        if (json_object_get(guarded->always, name))
            buffer_printf(&before, "#pragma push_macro(\"%s\")\n", name);
        else
            buffer_printf(&before, "#ifdef %s\n#pragma push_macro(\"%s\")\n#endif\n", name, name);
        buffer_printf(&after, "\n#pragma pop_macro(\"%s\")", name);
    }
    buffer_printf(&before, "#line %d\n", directive->line);
    // The student's macros may use the assert that their header included.
    buffer_add(&after, "\n#if defined _ASSERT_H && !defined assert\n#include <assert.h>\n#endif");
    edit(rewriting, directive->start, 0, buffer_take(&before));
    edit(rewriting, directive->end, 0, buffer_take(&after));
}

// A student's header that came first could declare the framework's functions as its own.
static void include_framework_at(struct rewriting *rewriting, const char *at) {
    const struct framework *framework = rewriting->unit->sources[rewriting->index].framework;
    edit(rewriting, at, 0, xstrdup(framework->inclusion));
}

// Lines that are added in a branch which is not taken would still be counted, so each branch ends
// with a #line too.
static void rewrite_directives(struct rewriting *rewriting) {
    const struct file_outline *outline = rewriting->outline;
    AUTO(guarded_free) struct guarded guarded = list_guarded(rewriting);
    bool has_framework = rewriting->unit->sources[rewriting->index].framework == &no_framework;
    for (size_t i = 0; i < outline->directive_count; i++) {
        const struct outlined_directive *directive = &outline->directives[i];
        struct reach reach = {0};
        follow(directive, rewriting->provided, 0, &reach);
        if (reach.has_students_file && !has_framework)
            include_framework_at(rewriting, directive->start);
        has_framework |= reach.framework || reach.has_students_file;
        if (reach.has_students_file)
            guard_include(rewriting, &guarded, directive);
        edit(rewriting, directive->end, 0, xformat("\n#line %d", directive->last_line + 1));
    }
}

// The macros of CUnit and Check compare strings with these, and a student may define them. A file
// that names one itself may be a test of the student's.
static void keep_comparisons(struct rewriting *rewriting) {
    const struct file_outline *outline = rewriting->outline;
    const struct outlined_directive *last = NULL;
    for (size_t i = 0; i < outline->directive_count; i++)
        if (outline->directives[i].included)
            last = &outline->directives[i];
    if (!last || !rewriting->unit->sources[rewriting->index].framework->library)
        return;
    for (const char *const *name = WORDS("strcmp", "strncmp", "memcmp"); *name; name++)
        if (!outline_count(outline, *name))
            edit(rewriting, last->end, 0,
                 xformat("\n#undef %s\n#define %s __judge_unit_%s", *name, *name, *name));
    edit(rewriting, last->end, 0, xformat("\n#line %d", last->last_line + 1));
}

static bool defines(const struct file_outline *outline, const char *name) {
    return outline_function(outline, name) || strings_contain(&outline->macros, name);
}

static void rewrite_calls(struct rewriting *rewriting) {
    static const char *const calls[][2] = {
        {"assert", "__JUDGE_UNIT_ASSERT"},
        {"exit", "__JUDGE_UNIT_EXIT"},
        {"TEST_PASS", "__JUDGE_UNIT_PASS_EARLY TEST_PASS"},
        {"TEST_PASS_MESSAGE", "__JUDGE_UNIT_PASS_EARLY TEST_PASS_MESSAGE"},
    };
    const struct file_outline *outline = rewriting->outline;
    for (size_t at = 0; at < outline->token_count; at++) {
        const struct token token = outline->tokens[at].token, last = outline_token(outline, at - 1);
        if (!token_is(outline_token(outline, at + 1), "(") || token_is(last, ".") ||
            token_is(last, "->") || token_is(last, "void"))
            continue;
        for (size_t i = 0; i < COUNT(calls); i++)
            if (token_is(token, calls[i][0]) && !defines(outline, calls[i][0]))
                replace(rewriting, token, calls[i][1]);
    }
}

static size_t find_test(const struct rewriting *rewriting, const char *name) {
    const struct unit_tests *unit = rewriting->unit;
    for (size_t i = 0; i < unit->test_count; i++)
        if (unit->tests[i].source == rewriting->index && equal(unit->tests[i].name, name))
            return i;
    return NOWHERE;
}

static void rewrite_function(struct rewriting *rewriting,
                             const struct outlined_function *function) {
    const struct file_outline *outline = rewriting->outline;
    const struct token open = outline_token(outline, function->open_at);
    const struct token close = outline_token(outline, function->close_at);
    size_t test = find_test(rewriting, function->name);
    // The table at the end must leave out a function that the preprocessor has left out.
    edit(rewriting, open.start, 0,
         xformat("\n#undef __JUDGE_HAS_%s\n#define __JUDGE_HAS_%s\n#line %d\n", function->name,
                 function->name, open.line));
    if (equal(function->name, "main")) {
        AUTO_FREE char *name = xformat("__judge_unit_main_%zu", rewriting->index);
        replace(rewriting, outline_token(outline, function->name_at), name);
        if (function->returns_void)
            replace(rewriting, outline_token(outline, function->name_at - 1), "int");
        replace(rewriting, close, "return 0; }");
    } else if (test != NOWHERE &&
               rewriting->unit->sources[rewriting->index].framework == &no_framework) {
        edit(rewriting, open.start, 1, xformat("{ __JUDGE_UNIT_IF_CHOSEN(%zu) {", test));
        replace(rewriting, close, "} }");
    } else if (test != NOWHERE) {
        for (size_t at = function->open_at + 1; at < after_leading_ignore(outline, function); at++)
            replace(rewriting, outline_token(outline, at), "");
    }
}

// Each file was a program of its own, so another may define the same names.
static void rename_if_shared(const struct rewriting *rewriting, const char *name,
                             struct buffer *text) {
    bool is_shared = false;
    for (size_t i = 0; i < rewriting->unit->source_count; i++) {
        const struct file_outline *other = &rewriting->unit->sources[i].outline;
        is_shared |= i != rewriting->index &&
                     (outline_function(other, name) || strings_contain(&other->variables, name));
    }
    if (is_shared && !equal(name, "main"))
        buffer_printf(text, "#pragma redefine_extname %s %s__%zu\n", name, name, rewriting->index);
}

static void add_opening(const struct rewriting *rewriting, struct buffer *text) {
    const struct file_outline *outline = rewriting->outline;
    const struct framework *framework = rewriting->unit->sources[rewriting->index].framework;
    buffer_add(text,
               "#include \"" UNIT_HEADER "\"\n"
               "#pragma GCC diagnostic ignored \"-Wmissing-prototypes\"\n"
               "#pragma GCC diagnostic ignored \"-Wmissing-declarations\"\n"
               "#ifdef __clang__\n#pragma GCC diagnostic ignored \"-Wignored-pragmas\"\n#endif\n");
    for (const char *const *pair = framework->interception; pair && *pair; pair += 2)
        buffer_printf(text, "#define %s %s\n", pair[0], pair[1]);
    for (size_t i = 0; i < outline->function_count; i++)
        if (!outline->functions[i].is_static && outline->functions[i].definition == DEFINED_PLAINLY)
            rename_if_shared(rewriting, outline->functions[i].name, text);
    for (size_t i = 0; i < outline->variables.count; i++)
        rename_if_shared(rewriting, outline->variables.items[i], text);
    buffer_add(text, "#line 1\n");
}

static char *address_of(const struct rewriting *rewriting,
                        const struct outlined_function *function) {
    if (function->definition == DEFINED_BY_START_TEST)
        return xstrdup("0");
    if (function->definition == DEFINED_BY_TEST)
        return xformat("TEST_%s_run", function->name);
    if (equal(function->name, "main"))
        return xformat("(__judge_unit_function)__judge_unit_main_%zu", rewriting->index);
    return xformat("(__judge_unit_function)%s", function->name);
}

static void add_function(const struct rewriting *rewriting, const char *name, struct buffer *text) {
    const struct outlined_function *function = outline_function(rewriting->outline, name);
    AUTO_FREE char *address = function ? address_of(rewriting, function) : xstrdup("0");
    buffer_printf(text, ",\n#ifdef __JUDGE_HAS_%s\n%s\n#else\n0\n#endif\n", name, address);
}

static void add_row(const struct rewriting *rewriting, const struct unit_test *test, int number,
                    struct buffer *text) {
    if (test->source != rewriting->index)
        return;
    if (!test->function) {
        buffer_printf(text, "{%d, \"%s\", 0},\n", number, test->name);
        return;
    }
    AUTO_FREE char *address = address_of(rewriting, test->function);
    buffer_printf(text, "#ifdef __JUDGE_HAS_%s\n{%d, \"%s\", %s},\n#endif\n", test->name, number,
                  test->name, address);
}

static void add_table(const struct rewriting *rewriting, struct buffer *text) {
    const struct unit_tests *unit = rewriting->unit;
    const char *run_alone = unit->sources[rewriting->index].framework->run_alone;
    buffer_add(text, "\n\nstatic const struct __judge_unit_test __judge_unit_tests[] = {\n");
    for (size_t i = 0; i < unit->test_count; i++)
        add_row(rewriting, &unit->tests[i], (int)i, text);
    for (size_t i = 0; i < unit->placeholder_count; i++)
        add_row(rewriting, &unit->placeholders[i], -1, text);
    buffer_printf(text,
                  "{-1, 0, 0}};\nconst struct __judge_unit_source __judge_unit_source_%zu = {"
                  "__judge_unit_tests",
                  rewriting->index);
    for (const char *const *name = WORDS("main", "setUp", "tearDown"); *name; name++)
        add_function(rewriting, *name, text);
    buffer_printf(text, ", %s};\n", run_alone ? run_alone : "0");
}

static char *rewrite_source(const struct unit_tests *unit, size_t index,
                            const struct source *provided) {
    const struct unit_source *source = &unit->sources[index];
    struct rewriting rewriting = {
        .unit = unit, .index = index, .provided = provided, .outline = &source->outline};
    rewrite_directives(&rewriting);
    keep_comparisons(&rewriting);
    rewrite_calls(&rewriting);
    for (size_t i = 0; i < source->outline.function_count; i++)
        rewrite_function(&rewriting, &source->outline.functions[i]);
    struct buffer text = {0};
    add_opening(&rewriting, &text);
    apply_edits(&rewriting, &source->file.text, &text);
    add_table(&rewriting, &text);
    return buffer_take(&text);
}

static char *make_harness(const struct unit_tests *unit) {
    struct buffer text = {0};
    buffer_printf(&text, SPARED "%s", unit_harness_text);
    for (size_t i = 0; i < unit->source_count; i++)
        buffer_printf(&text, "extern const struct __judge_unit_source __judge_unit_source_%zu;\n",
                      i);
    buffer_add(&text, "const struct __judge_unit_source *const __judge_unit_sources[] = {");
    for (size_t i = 0; i < unit->source_count; i++)
        buffer_printf(&text, "&__judge_unit_source_%zu, ", i);
    buffer_add(&text, "0};\nconst int __judge_unit_places[][2] = {\n");
    for (size_t i = 0; i < unit->test_count; i++)
        buffer_printf(&text, "{%zu, %zu},\n", unit->tests[i].source, unit->tests[i].runner);
    buffer_add(&text, "};\n");
    return buffer_take(&text);
}

// The harness has the only main. Unity speaks to it, and reaches each file's fixtures through it.
static void adapt_provided(struct source *file, bool has_fixtures_elsewhere) {
    AUTO_FILE_OUTLINE struct file_outline outline = outline_of(file);
    struct rewriting rewriting = {0};
    struct buffer text = {0};
    if (outline_function(&outline, "main"))
        buffer_add(&text,
                   "#define main __judge_unit_spare_main\n#pragma GCC system_header\n#line 1\n");
    if (outline_function(&outline, "UnityBegin") || outline_function(&outline, "UnityTestRunner")) {
        buffer_add(&text, "#include \"" UNIT_HEADER "\"\n");
        if (!has_fixtures_elsewhere)
            buffer_add(&text, "#pragma GCC system_header\n#define setUp __judge_unit_set_up\n"
                              "#define tearDown __judge_unit_tear_down\n");
        for (size_t i = 0; i < outline.directive_count; i++)
            if (outline.directives[i].included)
                edit(&rewriting, outline.directives[i].end, 0,
                     xstrdup("\n#ifdef UNITY_OUTPUT_CHAR\n#undef UNITY_OUTPUT_CHAR\n"
                             "#define UNITY_OUTPUT_CHAR(byte) __judge_unit_put(byte)\n#endif"));
    }
    apply_edits(&rewriting, &file->text, &text);
    buffer_free(&file->text);
    file->text = text;
}

static void adapt_all_provided(struct source *provided) {
    bool has_fixtures = false;
    for (size_t i = 0; i < provided->other_count; i++)
        has_fixtures |= source_defines(&provided->others[i], "setUp") &&
                        !source_defines(&provided->others[i], "UnityBegin");
    for (size_t i = 0; i < provided->other_count; i++)
        if (provided->others[i].language)
            adapt_provided(&provided->others[i], has_fixtures);
}

static bool provide_framework(const struct framework *framework, struct build_recipe *recipe,
                              struct error *error) {
    AUTO_FREE char *name = xformat("judge_unit_%s.c", framework->name);
    if (!framework->adapter || find_provided(&recipe->provided, name))
        return true;
    if (framework->symbols)
        strings_add_words(&recipe->reserved, framework->symbols);
    AUTO_FREE char *text = xformat(SPARED "%s", framework->adapter);
    return recipe_add_text(recipe, name, text, error) &&
           (!framework->library || recipe_add_library(recipe, framework->library, error));
}

// The harness has other names in each problem, so that no one submission can call it in all.
static void disguise_harness(struct build_recipe *recipe) {
    struct digest digest = digest_begin();
    recipe_digest(recipe, &digest);
    const struct hash hash = digest_end(&digest);
    AUTO_FREE char *lower = xformat("__judge_%.12s_", hash.hex);
    AUTO_FREE char *upper = xformat("__JUDGE_%.12s_", hash.hex);
    for (size_t i = 0; i < recipe->provided.other_count; i++) {
        struct buffer *text = &recipe->provided.others[i].text;
        if (!strstr(buffer_string(text), "__judge_unit_"))
            continue;
        AUTO_FREE char *half = replace_all(text->data, "__judge_unit_", lower);
        AUTO_FREE char *whole = replace_all(half, "__JUDGE_UNIT_", upper);
        buffer_truncate(text, 0);
        buffer_add(text, whole);
    }
}

bool unit_provide(const struct unit_tests *unit, struct build_recipe *recipe, struct error *error) {
    for (size_t i = 0; i < recipe->provided.other_count; i++)
        strings_add(&recipe->originals, buffer_string(&recipe->provided.others[i].text));
    adapt_all_provided(&recipe->provided);
    for (size_t i = 0; i < unit->source_count; i++) {
        strings_add(&recipe->originals, buffer_string(&unit->sources[i].file.text));
        AUTO_FREE char *text = rewrite_source(unit, i, &recipe->provided);
        if (!recipe_add_text(recipe, unit->sources[i].file.name, text, error) ||
            !provide_framework(unit->sources[i].framework, recipe, error))
            return false;
    }
    AUTO_FREE char *harness = make_harness(unit);
    if (!recipe_add_text(recipe, UNIT_HEADER, unit_header_text, error) ||
        !recipe_add_text(recipe, "judge_unit.c", harness, error))
        return false;
    disguise_harness(recipe);
    return true;
}
