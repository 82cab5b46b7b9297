#include "lang/native/steps.h"

#include "lang/inspect.h"
#include "lang/native/lexer.h"

#define BRANCH_MARK "#define __judge_branch_"
#define END_MARK "__judge_end_of_file"
#define BUILTIN_PREFIX "__builtin_"

// purposes.c defines the respelt macros that the judged build has.
static const char *const *const build_macros =
    WORDS("__OPTIMIZE__", "__NO_INLINE__", "__SANITIZE_ADDRESS__", "_GLIBCXX_ASSERTIONS",
          "__NO_CTYPE", "address_sanitizer", "undefined_behavior_sanitizer", "leak_sanitizer",
          "__SANITIZE_THREAD__", "thread_sanitizer");
// A compiler ignores an attribute that it does not know.
static const char *const *const exempting_attributes = WORDS(
    "no_sanitize", "__no_sanitize__", "no_sanitize_address", "__no_sanitize_address__",
    "no_sanitize_thread", "__no_sanitize_thread__", "no_sanitize_undefined",
    "__no_sanitize_undefined__", "no_address_safety_analysis", "__no_address_safety_analysis__",
    "disable_sanitizer_instrumentation", "__disable_sanitizer_instrumentation__");

static const char *const *const sanitizer_prefixes =
    WORDS("__asan", "__ubsan", "__tsan", "AnnotateIgnore", "AnnotateBenign", "AnnotateHappens",
          "__sanitizer", "ASAN_UNPOISON");

struct directive {
    const char *start, *end; // it ends before its newline
    struct token name, operand;
};

// The lexer must be at the start or the end of a line.
static bool next_directive(struct lexer *lexer, struct directive *directive) {
    for (struct token first; (first = lex_code(lexer)).kind != TOKEN_END;) {
        bool is_directive =
            token_is(first, "#") || (token_is(first, "%") && token_is(lex_on_line(lexer), ":"));
        directive->start = first.start;
        directive->name = lex_on_line(lexer);
        directive->operand = lex_on_line(lexer);
        lex_skip_line(lexer);
        directive->end = lexer->at;
        if (is_directive)
            return true;
    }
    return false;
}

// The lines keep their numbers, and a macro's definition stays in one piece.
static void blank(struct buffer *text, const char *start, const char *end) {
    for (char *at = text->data + (start - text->data); at < end; at++)
        if (*at != '\n' && *at != '\r' && !splice_length(at, end))
            *at = ' ';
}

// The optimiser would erase calls. In another build, a pragma may be what lets the file compile.
static bool is_hiding_pragma(const char *pragma, enum build_purpose purpose) {
    if (!strstr(pragma, "GCC") && !strstr(pragma, "clang"))
        return false;
    if (strstr(pragma, "system_header"))
        return purpose == BUILD_WARNINGS || purpose == BUILD_CALLS;
    return strstr(pragma, "optimize") ||
           (purpose == BUILD_WARNINGS && strstr(pragma, "diagnostic"));
}

// With #line, a student's code could pass for a library's or the teacher's.
static void blank_directives(struct buffer *text, enum build_purpose purpose) {
    struct lexer lexer = lexer_of(text);
    for (struct directive found, whole; next_directive(&lexer, &found);) {
        AUTO_FREE char *line = join_lines(found.start, found.end - found.start, TRIGRAPHS_OFF);
        struct lexer on_line = lexer_start(line, strlen(line));
        if (next_directive(&on_line, &whole) &&
            (token_is(whole.name, "line") || whole.name.kind == TOKEN_NUMBER ||
             (token_is(whole.name, "pragma") && is_hiding_pragma(line, purpose))))
            blank(text, found.start, found.end);
    }
}

static void blank_pragma_operator(struct buffer *text, struct token name, struct lexer ahead,
                                  enum build_purpose purpose) {
    if (!token_is(lex_on_line(&ahead), "(") || lex_on_line(&ahead).kind != TOKEN_LITERAL ||
        !token_is(lex_on_line(&ahead), ")"))
        return;
    AUTO_FREE char *pragma = join_lines(name.start, ahead.at - name.start, TRIGRAPHS_OFF);
    if (is_hiding_pragma(pragma, purpose))
        blank(text, name.start, ahead.at);
}

// The compiler expands such a call in place, or makes it as if it were its own.
static bool is_banned_builtin(struct token token, const struct strings *banned) {
    return banned && token.kind == TOKEN_WORD && starts_with(token.start, BUILTIN_PREFIX) &&
           token_is_one_of((struct token){.kind = TOKEN_WORD,
                                          .start = token.start + strlen(BUILTIN_PREFIX),
                                          .length = token.length - strlen(BUILTIN_PREFIX)},
                           strings_words(banned));
}

static void blank_operators(struct buffer *text, enum build_purpose purpose,
                            const struct strings *banned) {
    struct lexer lexer = lexer_of(text);
    for (struct token token; (token = lex_code(&lexer)).kind != TOKEN_END;) {
        if (token_is(token, "_Pragma"))
            blank_pragma_operator(text, token, lexer, purpose);
        else if (is_banned_builtin(token, banned))
            blank(text, token.start, token.start + strlen(BUILTIN_PREFIX));
    }
}

// Inserts `addition` at `at`, in the copy that is being made of a text.
static void insert(struct buffer *copy, const char **copied, const char *at, const char *addition) {
    buffer_add_bytes(copy, *copied, at - *copied);
    buffer_add(copy, addition);
    *copied = at;
}

void text_for_purpose(struct buffer *text, enum build_purpose purpose,
                      const struct strings *banned) {
    if (purpose == BUILD_PLAIN)
        return;
    // A sanitized program's answer is judged too, and it may print __LINE__. Mutants are told
    // apart by #line.
    bool is_sanitized = purposes[purpose].is_sanitized;
    if (!is_sanitized && purpose != BUILD_MUTANTS) {
        blank_directives(text, purpose);
        blank_operators(text, purpose, banned);
    }
    struct buffer copy = {0};
    struct lexer lexer = lexer_of(text);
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

void text_add_marks(struct buffer *text, size_t file) {
    struct buffer copy = {0};
    struct lexer lexer = lexer_of(text);
    const char *copied = lexer.at;
    size_t count = 0;
    for (struct directive found; next_directive(&lexer, &found);) {
        if (!opens_branch(&found))
            continue;
        AUTO_FREE char *mark = xformat("\n" BRANCH_MARK "%zu_%zu", file, count++);
        insert(&copy, &copied, found.end, mark);
    }
    insert(&copy, &copied, lexer.end, "\n\n" END_MARK "\n");
    buffer_free(text);
    *text = copy;
}

// A macro of the teacher's may turn a warning off in the student's file.
static bool is_teachers_choice(const char *pragma, const struct fileset *files) {
    const char *flag = strstr(pragma, "-W");
    AUTO_FREE char *name = flag ? xstrndup(flag, strcspn(flag, "\"")) : NULL;
    for (size_t i = 0; name && i < files->count; i++)
        if (files->members[i].is_provided &&
            strstr(buffer_string(&files->members[i].file->text), name))
            return true;
    return false;
}

static bool has_prefix(struct token token, const char *const prefixes[]) {
    for (; *prefixes; prefixes++)
        if (starts_with(token.start, *prefixes))
            return true;
    return false;
}

// An attribute that was written out has been respelt, so this one was pasted or spliced.
static bool blinds_sanitizer(struct token token) {
    return token_is_one_of(token, exempting_attributes) || has_prefix(token, sanitizer_prefixes);
}

static bool line_hides(const char *line, const struct fileset *files, enum build_purpose purpose,
                       const struct strings *banned) {
    if (starts_with(line, "#pragma"))
        return purpose == BUILD_WARNINGS && strstr(line, " diagnostic ") &&
               strstr(line, "ignored") && !is_teachers_choice(line, files);
    struct lexer lexer = lexer_start(line, strlen(line));
    for (struct token token; (token = lex_code(&lexer)).kind != TOKEN_END;)
        if (is_banned_builtin(token, banned) ||
            (purposes[purpose].is_sanitized && blinds_sanitizer(token)))
            return true;
    return false;
}

static bool line_has_assembly(const char *line) {
    struct lexer lexer = lexer_start(line, strlen(line));
    for (struct token token; (token = lex_code(&lexer)).kind != TOKEN_END;)
        if (token_is_one_of(token, WORDS("asm", "__asm", "__asm__")))
            return true;
    return false;
}

// A line such as `# 12 "stack.c" 2 3` says whose the next lines are, and 3 means the system's.
static bool leads_to_student(const char *marker, const struct fileset *files) {
    const char *open = strchr(marker, '"'), *close = strrchr(marker, '"');
    if (open == close || strchr(close, '3'))
        return false;
    open += starts_with(open, "\"./") ? 3 : 1;
    AUTO_FREE char *name = xstrndup(open, close - open);
    const struct fileset_member *member = fileset_find(files, name);
    return member && !member->is_provided;
}

void read_marks(const char *listing, const struct fileset *files, enum build_purpose purpose,
                const struct strings *banned, struct strings *marks) {
    AUTO_STRINGS struct strings lines = {0};
    strings_split(&lines, listing, "\n");
    bool is_students = false, hides = false, has_assembly = false;
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i];
        has_assembly |= is_students && line_has_assembly(line);
        if (starts_with(line, "# "))
            is_students = leads_to_student(line, files);
        else if (starts_with(line, BRANCH_MARK))
            strings_add(marks, line);
        else if (is_students)
            hides |= line_hides(line, files, purpose, banned);
        else // A file that ends as a system header gets no warnings.
            hides |= purpose == BUILD_WARNINGS && equal(line, END_MARK);
    }
    if (has_assembly)
        strings_add(marks, ASSEMBLY_MARK);
    if (hides)
        strings_add(marks, HIDING_MARK);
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
        struct lexer lexer = lexer_of(&source_file(source, i)->text);
        for (struct directive found; next_directive(&lexer, &found);)
            if (opens_branch(&found) && !is_plain_condition(&found))
                return true;
    }
    return false;
}

bool source_meddles(const struct source *source) {
    const char *const *prefixes =
        WORDS("__judge", "__real_", "__wrap_", "__libc_", "__cyg_profile", "__builtin_constant_p");
    for (size_t i = 0; i <= source->other_count; i++) {
        struct lexer lexer = lexer_of(&source_file(source, i)->text);
        for (struct token token; (token = lex_code(&lexer)).kind != TOKEN_END;)
            if (has_prefix(token, prefixes) || has_prefix(token, sanitizer_prefixes))
                return true;
    }
    return false;
}
