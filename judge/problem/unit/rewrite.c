#include "problem/unit/guard.h"

#include "base/files.h"

// The teacher's warnings are not for the judge's own files.
#define SPARED "#pragma GCC system_header\n"

struct text_edit {
    const char *at;
    size_t removed, order;
    char *text;
};

struct rewriting {
    const struct unit_tests *unit;
    size_t index;
    const struct source *provided;
    const struct file_outline *outline;
    struct text_edit *edits;
    size_t edit_count;
};

// Takes the text.
static void edit(struct rewriting *rewriting, const char *at, size_t removed, char *text) {
    size_t order = rewriting->edit_count;
    struct text_edit *added = PUSH(rewriting->edits, rewriting->edit_count);
    *added = (struct text_edit){.at = at, .removed = removed, .order = order};
    added->text = text;
}

static void replace(struct rewriting *rewriting, struct token token, const char *text) {
    edit(rewriting, token.start, token.length, xstrdup(text));
}

static int compare_edits(const void *left, const void *right) {
    const struct text_edit *a = left, *b = right;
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
        const struct text_edit *next = &rewriting->edits[i];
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

// Lines that are added in a branch which is not taken would still be counted, so each branch ends
// with a #line too.
static void rewrite_directives(struct rewriting *rewriting) {
    const struct file_outline *outline = rewriting->outline;
    AUTO_FREE struct surroundings *guards =
        guard_directives(&rewriting->unit->sources[rewriting->index], rewriting->provided);
    for (size_t i = 0; i < outline->directive_count; i++) {
        const struct outlined_directive *directive = &outline->directives[i];
        buffer_printf(&guards[i].after, "\n#line %d", directive->last_line + 1);
        edit(rewriting, directive->start, 0, buffer_take(&guards[i].before));
        edit(rewriting, directive->end, 0, buffer_take(&guards[i].after));
    }
}

static bool defines(const struct file_outline *outline, const char *name) {
    return outline_function(outline, name) || strings_contain(&outline->macros, name);
}

static void rewrite_calls(struct rewriting *rewriting) {
    static const char *const calls[][2] = {
        {"assert", "__JUDGE_UNIT_ASSERT"},
        {"exit", "__JUDGE_UNIT_EXIT"},
        {"tcase_add_exit_test", "__judge_unit_check_may_exit(), tcase_add_exit_test"},
        {"tcase_add_loop_exit_test", "__judge_unit_check_may_exit(), tcase_add_loop_exit_test"},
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

// Unity's generated runners, and a course's own RUN_TEST, call setUp and the test themselves.
static void rewrite_own_runner(struct rewriting *rewriting) {
    const struct file_outline *outline = rewriting->outline;
    for (size_t end = 0; end < outline->token_count; end++) {
        const struct outlined_token *last = &outline->tokens[end];
        if (!token_is(last->token, "UnityConcludeTest"))
            continue;
        for (size_t at = end; at-- > 0 && outline->tokens[at].function == last->function &&
                              outline->tokens[at].macro == last->macro;)
            if (token_is(outline->tokens[at].token, "TEST_PROTECT"))
                replace(rewriting, outline->tokens[at].token,
                        "__judge_unit_unity_is_chosen() && TEST_PROTECT");
    }
}

// Whether no adapter calls the test, so that it must itself say when it starts and returns.
static bool is_called_directly(const struct unit_tests *unit, const struct unit_test *test) {
    const struct unit_source *runner = &unit->sources[test->runner];
    return runner->framework == &no_framework ||
           outline_count(&runner->outline, "UnityConcludeTest");
}

static size_t find_test(const struct rewriting *rewriting, const char *name) {
    const struct unit_tests *unit = rewriting->unit;
    for (size_t i = 0; i < unit->test_count; i++)
        if (unit->tests[i].source == rewriting->index && equal(unit->tests[i].name, name))
            return i;
    return NOWHERE;
}

static void mark_stated_status(struct rewriting *rewriting, const struct outlined_function *test) {
    const struct file_outline *outline = rewriting->outline;
    size_t at = criterion_option_at(outline, test->name_at, "exit_code");
    if (at == NOWHERE)
        return;
    edit(rewriting, outline_token(outline, at).start, 0, xstrdup("__JUDGE_UNIT_STATED_STATUS + ("));
    edit(rewriting, outline_token(outline, argument_end(outline, at)).start, 0, xstrdup(")"));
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
    } else if (function->definition == DEFINED_BY_CRITERION) {
        mark_stated_status(rewriting, function);
    } else if (test != NOWHERE) {
        for (size_t at = function->open_at + 1; at < after_leading_ignore(outline, function); at++)
            replace(rewriting, outline_token(outline, at), "");
        if (!is_called_directly(rewriting->unit, &rewriting->unit->tests[test]))
            return;
        edit(rewriting, open.start, 1, xformat("{ __JUDGE_UNIT_IF_CHOSEN(%zu) {", test));
        replace(rewriting, close, "} }");
    }
}

// Each file was a program of its own, so another may define the same names.
static void rename_if_shared(const struct rewriting *rewriting, size_t owner, const char *name,
                             struct buffer *text) {
    bool is_shared = false;
    for (size_t i = 0; i < rewriting->unit->source_count; i++) {
        const struct file_outline *other = &rewriting->unit->sources[i].outline;
        is_shared |= i != owner &&
                     (outline_function(other, name) || strings_contain(&other->variables, name));
    }
    if (is_shared && !equal(name, "main"))
        buffer_printf(text, "#pragma redefine_extname %s %s__%zu\n", name, name, owner);
}

// A runner means the functions of the files whose tests it runs.
static void follow_renamings(const struct rewriting *rewriting, struct buffer *text) {
    const struct unit_tests *unit = rewriting->unit;
    AUTO_STRINGS struct strings done = {0};
    for (const struct unit_test *test = unit->tests; test < unit->tests + unit->test_count;
         test++) {
        const struct file_outline *owner = &unit->sources[test->source].outline;
        for (size_t i = 0; test->runner == rewriting->index && i < owner->function_count; i++) {
            const char *name = owner->functions[i].name;
            if (owner->functions[i].is_static || strings_contain(&done, name) ||
                outline_function(rewriting->outline, name))
                continue;
            strings_add(&done, name);
            rename_if_shared(rewriting, test->source, name, text);
        }
    }
}

static void add_interception(const struct framework *framework, struct buffer *text) {
    for (const char *const *pair = framework->interception; pair && *pair; pair += 2)
        buffer_printf(text, "#define %s %s\n", pair[0], pair[1]);
}

static void add_opening(const struct rewriting *rewriting, struct buffer *text) {
    const struct file_outline *outline = rewriting->outline;
    const struct framework *framework = rewriting->unit->sources[rewriting->index].framework;
    buffer_add(text,
               "#include \"" UNIT_HEADER "\"\n"
               "#pragma GCC diagnostic ignored \"-Wmissing-prototypes\"\n"
               "#pragma GCC diagnostic ignored \"-Wmissing-declarations\"\n"
               "#ifdef __clang__\n#pragma GCC diagnostic ignored \"-Wignored-pragmas\"\n#endif\n");
    add_interception(framework, text);
    for (size_t i = 0; i < outline->function_count; i++)
        if (!outline->functions[i].is_static && outline->functions[i].definition == DEFINED_PLAINLY)
            rename_if_shared(rewriting, rewriting->index, outline->functions[i].name, text);
    for (size_t i = 0; i < outline->variables.count; i++)
        rename_if_shared(rewriting, rewriting->index, outline->variables.items[i], text);
    follow_renamings(rewriting, text);
    buffer_add(text, "#line 1\n");
}

static char *address_of(const struct rewriting *rewriting,
                        const struct outlined_function *function) {
    if (function->definition == DEFINED_BY_START_TEST)
        return xformat("(__judge_unit_function)%s_fn", function->name);
    if (function->definition == DEFINED_BY_TEST)
        return xformat("TEST_%s_run", function->name);
    if (function->definition == DEFINED_BY_CRITERION)
        return xformat("%s_jmp", function->name);
    if (equal(function->name, "main"))
        return xformat("(__judge_unit_function)__judge_unit_main_%zu", rewriting->index);
    return xformat("(__judge_unit_function)%s", function->name);
}

static void add_function(const struct rewriting *rewriting, const char *name, struct buffer *text) {
    const struct outlined_function *function = outline_function(rewriting->outline, name);
    if (rewriting->unit->sources[rewriting->index].framework->has_own_runner)
        function = NULL;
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
    AUTO_FREE char *address =
        test->needs_main ? xstrdup("0") : address_of(rewriting, test->function);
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
    rewrite_calls(&rewriting);
    rewrite_own_runner(&rewriting);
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
static void adapt_provided(struct source *file, const struct source *provided,
                           bool has_fixtures_elsewhere) {
    AUTO_FILE_OUTLINE struct file_outline outline = outline_of(file);
    struct rewriting rewriting = {0};
    struct buffer text = {0};
    if (outline_function(&outline, "main"))
        buffer_add(&text,
                   "#define main __judge_unit_spare_main\n#pragma GCC system_header\n#line 1\n");
    const struct framework *framework = find_framework(&outline, provided);
    if (framework->intercepts_helpers) {
        add_interception(framework, &text);
        buffer_add(&text, "#line 1\n");
    }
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
            adapt_provided(&provided->others[i], provided, has_fixtures);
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
