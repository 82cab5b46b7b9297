#include "problem/unit/guard.h"

static const char *const *const test_macros = WORDS("Test", "ParameterizedTest");

size_t argument_end(const struct file_outline *outline, size_t at) {
    for (int depth = 0; at < outline->token_count; at++) {
        const struct token token = outline->tokens[at].token;
        depth += token_is(token, "(") || token_is(token, "{") || token_is(token, "[");
        depth -= token_is(token, ")") || token_is(token, "}") || token_is(token, "]");
        if (depth < 0 || (!depth && token_is(token, ",")))
            break;
    }
    return at;
}

size_t criterion_suite_at(const struct file_outline *outline, size_t macro) {
    bool has_parameter = token_is(outline_token(outline, macro), "ParameterizedTest");
    return has_parameter ? argument_end(outline, macro + 2) + 1 : macro + 2;
}

size_t criterion_option_at(const struct file_outline *outline, size_t macro, const char *option) {
    for (size_t at = argument_end(outline, macro + 2); token_is(outline_token(outline, at), ",");
         at = argument_end(outline, at + 1))
        if (token_is(outline_token(outline, at + 1), ".") &&
            token_is(outline_token(outline, at + 2), option) &&
            token_is(outline_token(outline, at + 3), "="))
            return at + 4;
    return NOWHERE;
}

// Only a plain yes or no can be known before the file is built.
static bool read_disabled(const struct unit_source *source, size_t macro, bool *is_disabled,
                          struct error *error) {
    const struct file_outline *outline = &source->outline;
    size_t at = criterion_option_at(outline, macro, "disabled");
    if (at == NOWHERE)
        return true;
    const struct token value = outline_token(outline, at);
    AUTO_FREE char *word = token_text(value);
    *is_disabled |= is_one_of(word, WORDS("true", "1"));
    return (is_one_of(word, WORDS("true", "1", "false", "0")) &&
            argument_end(outline, at) == at + 1) ||
           fail(error, ERROR_INPUT,
                "line %d of %s: .disabled must be true or false, so that the cases can be listed",
                value.line, source->file.name);
}

bool criterion_is_disabled(const struct unit_tests *unit, const struct unit_source *source,
                           const struct outlined_function *test, bool *is_disabled,
                           struct error *error) {
    const struct file_outline *own = &source->outline;
    AUTO_FREE char *suite = token_text(outline_token(own, criterion_suite_at(own, test->name_at)));
    *is_disabled = false;
    for (const struct unit_source *file = unit->sources; file < unit->sources + unit->source_count;
         file++)
        for (size_t at = 0; at < file->outline.token_count; at++)
            if (token_is(file->outline.tokens[at].token, "TestSuite") &&
                token_is(outline_token(&file->outline, at + 2), suite) &&
                !read_disabled(file, at, is_disabled, error))
                return false;
    return read_disabled(source, test->name_at, is_disabled, error);
}

static bool check_features(const char *name, const struct file_outline *outline, bool is_listed,
                           struct error *error) {
    static const char *const refused[][2] = {
        {"Theory", "write it as a ParameterizedTest"},
        {"ReportHook", "the judge makes the report, so remove it"},
        {"criterion_register_test", "define each test with Test"},
    };
    for (size_t at = 0; at < outline->token_count; at++) {
        const struct outlined_token *word = &outline->tokens[at];
        if (!token_is(outline_token(outline, at + 1), "("))
            continue;
        for (size_t i = 0; i < COUNT(refused); i++)
            if (token_is(word->token, refused[i][0]))
                return fail(error, ERROR_INPUT,
                            "line %d of %s: Criterion's %s cannot be judged; %s", word->token.line,
                            name, refused[i][0], refused[i][1]);
        if (token_is_one_of(word->token, test_macros) && (word->macro || !is_listed))
            return fail(error, ERROR_INPUT,
                        "line %d of %s: a Test that is in a macro or a provided file cannot be "
                        "listed; write it out in a file of unit.sources",
                        word->token.line, name);
    }
    return true;
}

bool criterion_check(const struct unit_source *source, const struct source *provided,
                     struct error *error) {
    for (size_t i = 0; i < provided->other_count; i++) {
        AUTO_FILE_OUTLINE struct file_outline outline = outline_of(&provided->others[i]);
        if (!check_features(provided->others[i].name, &outline, false, error))
            return false;
    }
    return check_features(source->file.name, &source->outline, true, error);
}
