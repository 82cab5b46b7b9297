#include "lang/native/inspected.h"

#include "lang/native/lexer.h"

// toolchain.c defines the respelt macros that the judged build has.
static const char *const *const build_macros =
    WORDS("__OPTIMIZE__", "__NO_INLINE__", "__SANITIZE_ADDRESS__", "_GLIBCXX_ASSERTIONS",
          "__NO_CTYPE", "address_sanitizer", "undefined_behavior_sanitizer", "leak_sanitizer");
// A compiler ignores an attribute that it does not know.
static const char *const *const exempting_attributes =
    WORDS("no_sanitize", "__no_sanitize__", "no_sanitize_address", "__no_sanitize_address__",
          "no_sanitize_undefined", "__no_sanitize_undefined__", "no_address_safety_analysis",
          "__no_address_safety_analysis__", "disable_sanitizer_instrumentation",
          "__disable_sanitizer_instrumentation__");

struct directive {
    const char *start, *end; // it ends before its newline
    struct token name, operand;
};

static bool is_splice(struct token token, const struct lexer *lexer) {
    return token_is(token, "\\") && lexer->at < lexer->end && strchr("\r\n", *lexer->at);
}

// The next token of code, unless the line ends first. The lexer then stays before the newline.
static struct token lex_on_line(struct lexer *lexer) {
    for (;;) {
        struct lexer ahead = *lexer;
        struct token token = lex(&ahead);
        if (token.kind == TOKEN_SPACE && memchr(token.start, '\n', token.length))
            return (struct token){.kind = TOKEN_END};
        *lexer = ahead;
        if (is_splice(token, lexer))
            lexer->at += MIN(*lexer->at == '\r' ? 2 : 1, lexer->end - lexer->at);
        else if (token.kind != TOKEN_SPACE && token.kind != TOKEN_COMMENT)
            return token;
    }
}

// The lexer must be at the start or the end of a line.
static bool next_directive(struct lexer *lexer, struct directive *directive) {
    for (struct token first; (first = lex_code(lexer)).kind != TOKEN_END;) {
        bool is_directive =
            token_is(first, "#") || (token_is(first, "%") && token_is(lex_on_line(lexer), ":"));
        directive->start = first.start;
        directive->name = lex_on_line(lexer);
        directive->operand = lex_on_line(lexer);
        while (lex_on_line(lexer).kind != TOKEN_END)
            continue;
        directive->end = lexer->at;
        if (is_directive)
            return true;
    }
    return false;
}

static struct lexer start_text(const struct buffer *text) {
    return lexer_start(buffer_string(text), text->length);
}

// With #line, a student's code could pass for a library's or the teacher's. And a pragma that turns
// the optimiser on would erase calls.
static void blank_directives(struct buffer *text) {
    struct lexer lexer = start_text(text);
    for (struct directive found; next_directive(&lexer, &found);) {
        bool optimises =
            token_is(found.name, "pragma") && token_is(found.operand, "GCC") &&
            memmem(found.start, found.end - found.start, "optimize", strlen("optimize"));
        if (!token_is(found.name, "line") && found.name.kind != TOKEN_NUMBER && !optimises)
            continue;
        for (char *at = text->data + (found.start - text->data); at < found.end; at++)
            if (*at != '\n')
                *at = ' ';
    }
}

// Inserts `addition` at `at`, in the copy that is being made of a text.
static void insert(struct buffer *copy, const char **copied, const char *at, const char *addition) {
    buffer_add_bytes(copy, *copied, at - *copied);
    buffer_add(copy, addition);
    *copied = at;
}

void text_for_purpose(struct buffer *text, enum build_purpose purpose) {
    if (purpose == BUILD_PLAIN)
        return;
    // A sanitized program's answer is judged too, and it may print __LINE__.
    bool is_sanitized = purpose == BUILD_SANITIZED || purpose == BUILD_RECOVERING;
    if (!is_sanitized)
        blank_directives(text);
    struct buffer copy = {0};
    struct lexer lexer = start_text(text);
    const char *copied = lexer.at;
    for (struct token token; (token = lex_code(&lexer)).kind != TOKEN_END;)
        if (token_is_one_of(token, build_macros) ||
            (is_sanitized && token_is_one_of(token, exempting_attributes)))
            insert(&copy, &copied, token.start, RESPELT_PREFIX);
    insert(&copy, &copied, lexer.end, "");
    buffer_free(text);
    *text = copy;
}

static bool opens_branch(const struct directive *directive) {
    return token_is_one_of(directive->name,
                           WORDS("if", "ifdef", "ifndef", "elif", "elifdef", "elifndef", "else"));
}

void text_mark_branches(struct buffer *text, size_t file) {
    struct buffer copy = {0};
    struct lexer lexer = start_text(text);
    const char *copied = lexer.at;
    size_t count = 0;
    for (struct directive found; next_directive(&lexer, &found);) {
        if (!opens_branch(&found))
            continue;
        AUTO_FREE char *mark = xformat("\n#define " BRANCH_PREFIX "%zu_%zu", file, count++);
        insert(&copy, &copied, found.end, mark);
    }
    insert(&copy, &copied, lexer.end, "");
    buffer_free(text);
    *text = copy;
}

// Such as "#ifndef STACK_H" and "#if 0". A macro that tells one build from another is reserved, or
// stands for a library's function.
static bool is_plain_condition(const struct directive *directive) {
    struct token operand = directive->operand;
    if (token_is(directive->name, "else"))
        return true;
    if (operand.kind == TOKEN_NUMBER)
        return operand.start + operand.length == directive->end;
    return token_is_one_of(directive->name, WORDS("ifdef", "ifndef")) &&
           operand.kind == TOKEN_WORD && *operand.start != '_' &&
           strspn(operand.start, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_" DIGIT_SET) == operand.length &&
           operand.start[operand.length] != '\\';
}

bool source_may_branch_by_build(const struct source *source) {
    for (size_t i = 0; i <= source->other_count; i++) {
        struct lexer lexer = start_text(&source_file(source, i)->text);
        for (struct directive found; next_directive(&lexer, &found);)
            if (opens_branch(&found) && !is_plain_condition(&found))
                return true;
    }
    return false;
}

bool source_meddles(const struct source *source) {
    const char *const *prefixes =
        WORDS("__asan", "__ubsan", "__sanitizer", "ASAN_UNPOISON", "__judge", "__real_", "__wrap_",
              "__libc_", "__cyg_profile", "__builtin_constant_p");
    for (size_t i = 0; i <= source->other_count; i++) {
        struct lexer lexer = start_text(&source_file(source, i)->text);
        for (struct token token; (token = lex_code(&lexer)).kind != TOKEN_END;)
            for (const char *const *prefix = prefixes; *prefix; prefix++)
                if (strncmp(token.start, *prefix, strlen(*prefix)) == 0)
                    return true;
    }
    return false;
}
