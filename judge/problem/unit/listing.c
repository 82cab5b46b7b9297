#include "problem/unit/unit.h"

#include "lang/fileset.h"

size_t after_leading_ignore(const struct file_outline *outline,
                            const struct outlined_function *function) {
    size_t first = function->open_at + 1, at = first;
    if (!token_is_one_of(outline_token(outline, first),
                         WORDS("TEST_IGNORE", "TEST_IGNORE_MESSAGE")))
        return first;
    while (at < function->close_at && !token_is(outline_token(outline, at), ";"))
        at++;
    return at < function->close_at ? at + 1 : first;
}

static bool is_placeholder(const struct file_outline *outline,
                           const struct outlined_function *function) {
    size_t rest = after_leading_ignore(outline, function);
    return rest > function->open_at + 1 && rest == function->close_at;
}

static const char *user_of(const struct file_outline *outline, size_t at) {
    size_t function = outline->tokens[at].function;
    return function == NOWHERE ? "" : outline->functions[function].name;
}

static bool is_registrar(const struct unit_source *source, size_t at) {
    AUTO_FREE char *word = token_text(outline_token(&source->outline, at));
    return matches_one_of(word, source->framework->registrars);
}

// As in RUN_TEST(word) or CU_ADD_TEST(suite, word), or after a test's title, as in a table.
static bool is_registered_at(const struct unit_source *source, size_t at) {
    const struct file_outline *outline = &source->outline;
    if (!token_is(outline_token(outline, at - 1), ","))
        return is_registrar(source, at - 2);
    return is_registrar(source, at - 4) ||
           (outline_token(outline, at - 2).kind == TOKEN_LITERAL &&
            !matches_one_of(user_of(outline, at), source->framework->test_names));
}

struct test_uses {
    bool is_registered;
    bool is_handed_on; // its address is taken outside any test, as for a table or a loop
    bool is_called_by_main;
    bool is_helper; // a function other than main calls it
};

static struct test_uses find_uses(const struct unit_source *source, const char *name) {
    const struct file_outline *outline = &source->outline;
    struct test_uses found = {0};
    for (size_t at = 0; at < outline->token_count; at++) {
        if (!token_is(outline->tokens[at].token, name))
            continue;
        const char *user = user_of(outline, at);
        bool is_call = token_is(outline_token(outline, at + 1), "(");
        bool is_in_test = matches_one_of(user, source->framework->test_names);
        found.is_registered |= !is_call && is_registered_at(source, at);
        found.is_handed_on |= !is_call && !is_in_test;
        found.is_called_by_main |= is_call && equal(user, "main");
        found.is_helper |= is_call ? *user && !equal(user, "main") : is_in_test;
    }
    return found;
}

static bool has_main(const struct unit_source *source) {
    return outline_function(&source->outline, "main");
}

static size_t count_borrowed(const struct file_outline *user, const struct file_outline *owner) {
    size_t count = 0;
    for (size_t i = 0; i < owner->function_count; i++)
        count += outline_count(user, owner->functions[i].name) &&
                 !outline_function(user, owner->functions[i].name);
    return count;
}

// A file with no main is run by the one of its framework that has a main and names the most of its
// functions, if that file or this one registers the test.
static size_t find_runner(const struct unit_tests *unit, size_t index) {
    const struct unit_source *source = &unit->sources[index];
    size_t runner = index, most = 0;
    for (size_t i = 0; !has_main(source) && i < unit->source_count; i++) {
        if (!has_main(&unit->sources[i]) || unit->sources[i].framework != source->framework)
            continue;
        size_t rank = 1 + count_borrowed(&unit->sources[i].outline, &source->outline);
        if (rank >= most) {
            runner = rank > most ? i : index;
            most = rank;
        }
    }
    return runner;
}

static bool is_listed(const struct unit_tests *unit, size_t source, const char *name) {
    for (size_t i = 0; i < unit->test_count; i++)
        if (unit->tests[i].source == source && equal(unit->tests[i].name, name))
            return true;
    return false;
}

static void add_test(struct unit_tests *unit, const char *name, struct unit_test test) {
    if (is_listed(unit, test.source, name))
        return;
    test.name = xstrdup(name);
    *PUSH(unit->tests, unit->test_count) = test;
}

static void note_left_out(struct unit_tests *unit, size_t source, const char *name,
                          const char *why) {
    AUTO_FREE char *note =
        xformat("%s of %s is not a case, since %s.", name, unit->sources[source].file.name, why);
    if (!is_listed(unit, source, name) && !strings_contain(&unit->notes, note))
        strings_add(&unit->notes, note);
}

static void add_defined_test(struct unit_tests *unit, size_t index, size_t runner,
                             const struct outlined_function *function) {
    const struct unit_test test = {
        .name = function->name, .source = index, .runner = runner, .function = function};
    if (!is_placeholder(&unit->sources[index].outline, function)) {
        add_test(unit, function->name, test);
        if (unit->sources[index].outline.tokens[function->name_at].is_under_if)
            strings_take(
                &unit->notes,
                xformat("%s of %s is under an #if, and cannot be passed where that leaves it out.",
                        function->name, unit->sources[index].file.name));
        return;
    }
    *PUSH(unit->placeholders, unit->placeholder_count) = test;
    note_left_out(unit, index, function->name, "it holds nothing but TEST_IGNORE");
}

// A macro of the framework's has said that it is a test.
static void consider_declared_test(struct unit_tests *unit, size_t index,
                                   const struct outlined_function *function) {
    const struct file_outline *outline = &unit->sources[index].outline;
    bool is_unitys = function->definition == DEFINED_BY_TEST;
    if (function->definition == DEFINED_BY_IGNORE_TEST)
        note_left_out(unit, index, function->name, "it is an IGNORE_TEST");
    else if (!is_unitys && outline_count(outline, function->name) == 1)
        note_left_out(unit, index, function->name, "the file never registers it");
    else
        add_defined_test(unit, index, find_runner(unit, index), function);
}

static void consider_function(struct unit_tests *unit, size_t index,
                              const struct outlined_function *function) {
    const struct unit_source *source = &unit->sources[index];
    const struct framework *framework = source->framework;
    const char *name = function->name;
    size_t runner = find_runner(unit, index);
    struct test_uses uses = find_uses(source, name);
    if (runner != index && !outline_function(&unit->sources[runner].outline, name)) {
        const struct test_uses there = find_uses(&unit->sources[runner], name);
        uses.is_registered |= there.is_registered;
        uses.is_handed_on |= there.is_handed_on;
        uses.is_called_by_main |= there.is_called_by_main;
    }
    bool has_name = matches_one_of(name, framework->test_names);
    bool has_type = function->returns_void &&
                    (function->parameters == framework->parameters ||
                     (framework == &no_framework && uses.is_called_by_main && !uses.is_helper));
    bool runs_alone = framework == &no_framework ||
                      (framework->run_alone && !has_main(source) && !uses.is_helper);
    bool is_fixture = strcasestr(name, "setup") || strcasestr(name, "teardown");
    bool is_test = has_type && (uses.is_registered ||
                                (has_name && ((uses.is_handed_on && !is_fixture) || runs_alone)));
    if (framework->run_alone && !uses.is_registered && !uses.is_handed_on)
        runner = index;
    if (is_test)
        add_defined_test(unit, index, runner, function);
    else if ((has_name || (has_type && framework->parameters == TAKES_STATE)) && !uses.is_helper &&
             !uses.is_handed_on && !uses.is_called_by_main)
        note_left_out(unit, index, name,
                      has_type ? "the file never registers it" : "it lacks the type of a test");
}

static bool is_defined_anywhere(const struct unit_tests *unit, const char *name) {
    for (size_t i = 0; i < unit->source_count; i++)
        if (outline_function(&unit->sources[i].outline, name))
            return true;
    return false;
}

// As in ONE_CASE(word, 3), outside any function.
static bool is_given_to_macro(const struct file_outline *outline, const char *name) {
    for (size_t at = 1; at < outline->token_count; at++)
        if (token_is(outline->tokens[at].token, name) && outline->tokens[at].function == NOWHERE &&
            !token_is(outline_token(outline, at - 1), "*"))
            return true;
    return false;
}

// Check's tests may have any name, which a macro may have pasted together.
static bool may_name_test(const struct unit_source *source, size_t at, const char *name) {
    if (source->framework->test_names)
        return matches_one_of(name, source->framework->test_names) &&
               token_is(outline_token(&source->outline, at - 1), "(");
    return is_registrar(source, at - 4) &&
           (starts_with(name, "test_") || is_given_to_macro(&source->outline, name));
}

// A macro or a header may define a test that the file registers.
static void add_unseen_tests(struct unit_tests *unit, size_t index) {
    const struct unit_source *source = &unit->sources[index];
    const struct file_outline *outline = &source->outline;
    for (size_t at = 2; at < outline->token_count; at++) {
        const struct token next = outline_token(outline, at + 1);
        AUTO_FREE char *name = token_text(outline->tokens[at].token);
        if (may_name_test(source, at, name) && !outline->tokens[at].macro &&
            (token_is(next, ")") || token_is(next, ",")) && is_registered_at(source, at) &&
            !is_defined_anywhere(unit, name))
            add_test(unit, name,
                     (struct unit_test){.source = index, .runner = find_runner(unit, index)});
    }
}

static bool defines_functions_by_macro(const struct file_outline *outline) {
    for (size_t at = 0; at < outline->token_count; at++) {
        const struct token after_name = outline_token(outline, at + 2);
        if (outline->tokens[at].macro && token_is(outline->tokens[at].token, "void") &&
            outline_token(outline, at + 1).kind == TOKEN_WORD &&
            (token_is(after_name, "##") || token_is(after_name, "(")))
            return true;
    }
    return false;
}

static bool list_source(struct unit_tests *unit, size_t index, struct error *error) {
    const struct unit_source *source = &unit->sources[index];
    const struct file_outline *outline = &source->outline;
    if (!has_main(&unit->sources[find_runner(unit, index)]) && defines_functions_by_macro(outline))
        return fail(error, ERROR_INPUT,
                    "%s defines functions with a macro, so its tests cannot all be listed; give it "
                    "a main that runs them",
                    source->file.name);
    for (size_t i = 0; i < outline->function_count; i++)
        if (outline->functions[i].definition == DEFINED_PLAINLY)
            consider_function(unit, index, &outline->functions[i]);
        else
            consider_declared_test(unit, index, &outline->functions[i]);
    add_unseen_tests(unit, index);
    for (const char *const *name = strings_words(&outline->disabled); *name; name++)
        if (matches_one_of(*name, WORDS("test*", "*_test")))
            note_left_out(unit, index, *name, "an #if leaves it out");
    return true;
}

// Criterion is the one framework that has its own runner.
static bool list_criterion_source(struct unit_tests *unit, size_t index,
                                  const struct source *provided, struct error *error) {
    const struct unit_source *source = &unit->sources[index];
    if (!criterion_check(source, provided, error))
        return false;
    for (size_t i = 0; i < source->outline.function_count; i++) {
        const struct outlined_function *function = &source->outline.functions[i];
        bool is_disabled;
        if (function->definition != DEFINED_BY_CRITERION)
            continue;
        if (!criterion_is_disabled(unit, source, function, &is_disabled, error))
            return false;
        if (is_disabled)
            note_left_out(unit, index, function->name, "it is disabled");
        else
            add_defined_test(unit, index, index, function);
    }
    return true;
}

static bool check_source(const struct unit_tests *unit, size_t index, struct error *error) {
    const struct unit_source *source = &unit->sources[index];
    // With such a runner, a file may hold only a suite, a main, or tests that are disabled.
    bool has_own_runner = source->framework->has_own_runner;
    bool is_used = source->is_run_whole || (has_own_runner && unit->test_count);
    if (has_own_runner && !is_used)
        return fail(error, ERROR_INPUT, "%s has no Test that is enabled", source->file.name);
    for (size_t i = 0; unit->test_count && i < unit->placeholder_count; i++)
        is_used |= unit->placeholders[i].source == index;
    for (size_t i = 0; i < unit->test_count; i++) {
        const struct unit_test *test = &unit->tests[i];
        is_used |= test->source == index || test->runner == index;
        for (size_t j = 0; !test->function && j < unit->test_count; j++)
            if (j != i && unit->tests[j].runner == test->runner &&
                equal(unit->tests[j].name, test->name))
                return fail(error, ERROR_INPUT,
                            "two files have a test %s, and one that a macro defines is known only "
                            "by its name; rename one",
                            test->name);
        if (test->runner == index && !has_main(source) && !source->framework->run_alone)
            return fail(error, ERROR_INPUT,
                        "%s has no main to run its %s tests; list the file that has it too",
                        source->file.name, source->framework->name);
    }
    return is_used ||
           fail(error, ERROR_INPUT,
                "%s has no test that it runs, such as `void test_empty(%s)`; a file of helpers "
                "belongs under build.provided",
                source->file.name,
                source->framework->parameters == TAKES_STATE ? "void **state" : "void");
}

bool unit_list_tests(struct unit_tests *unit, const struct source *provided, struct error *error) {
    for (size_t i = 0; i < unit->source_count; i++) {
        if (!unit->sources[i].outline.is_balanced)
            return fail(error, ERROR_INPUT,
                        "the brackets of %s do not match, so its tests cannot be listed; each "
                        "branch of an #if must close those that it opens",
                        unit->sources[i].file.name);
        bool is_listed = unit->sources[i].framework->has_own_runner
                             ? list_criterion_source(unit, i, provided, error)
                             : list_source(unit, i, error);
        if (!is_listed)
            return false;
    }
    if (!unit_settle_plain_tests(unit, provided, error))
        return false;
    for (size_t i = 0; i < unit->source_count; i++)
        if (!check_source(unit, i, error))
            return false;
    return true;
}

static bool is_called_by_tests(const struct unit_tests *unit, const char *name) {
    for (size_t i = 0; i < unit->source_count; i++) {
        const struct file_outline *outline = &unit->sources[i].outline;
        for (size_t at = 0; at < outline->token_count; at++)
            if (outline->tokens[at].function != NOWHERE &&
                token_is(outline->tokens[at].token, name) &&
                token_is(outline_token(outline, at + 1), "("))
                return true;
    }
    return false;
}

static bool is_included_by_tests(const struct unit_tests *unit, const struct source *file) {
    for (size_t i = 0; i < unit->source_count; i++) {
        const struct file_outline *outline = &unit->sources[i].outline;
        for (size_t j = 0; j < outline->directive_count; j++)
            if (outline->directives[j].included && language_of(outline->directives[j].included))
                return true;
    }
    return !file->language;
}

static bool has_jump_in_macro(const struct file_outline *outline) {
    for (size_t at = 0; at < outline->token_count; at++)
        if (outline->tokens[at].macro && token_is(outline->tokens[at].token, "return"))
            return true;
    return false;
}

char *unit_doubt_macros(const struct unit_tests *unit, const struct build_recipe *recipe,
                        const struct source *submission, bool *may_jump) {
    AUTO_FILESET struct fileset files = fileset_make(submission, recipe);
    char *doubt = NULL;
    bool has_jump = false;
    for (size_t i = 0; i < files.count; i++) {
        const struct source *file = files.members[i].file;
        if (files.members[i].is_provided || !is_included_by_tests(unit, file))
            continue;
        AUTO_FILE_OUTLINE struct file_outline outline = outline_of(file);
        has_jump |= has_jump_in_macro(&outline);
        for (const char *const *name = strings_words(&outline.macros); *name && !doubt; name++)
            if (is_called_by_tests(unit, *name))
                doubt = xformat("%s makes a macro of %s, which the tests call, and so could change "
                                "what they assert",
                                file->name, *name);
    }
    *may_jump = doubt && has_jump;
    return doubt;
}
