// A student's macro or pragma can make the compiler or the linker quote the tests that it is
// compiled with. So their messages are passed on only as far as they could not do that.
#include "lang/native/native.h"

#include <fnmatch.h>

#include "base/files.h"
#include "lang/native/lexer.h"

static bool is_students(const struct fileset *files, const struct source *file) {
    return !fileset_find(files, file->build_name)->is_provided;
}

// Only a macro that is more than a number can make a message out of a test's text.
static bool can_quote(const struct source *file) {
    struct lexer lexer = lexer_of(&file->text);
    for (struct token token; (token = lex_code(&lexer)).kind != TOKEN_END;) {
        if (token_is(token, "\\") || token_is(token, "_Pragma"))
            return true;
        if (!token_is(token, "define") || lex_on_line(&lexer).kind == TOKEN_END)
            continue;
        while ((token = lex_on_line(&lexer)).kind != TOKEN_END)
            if (token.kind == TOKEN_WORD)
                return true;
    }
    return false;
}

static bool any_can_quote(const struct fileset *files, const struct source *view) {
    for (size_t i = 0; i < view->other_count; i++)
        if (is_students(files, &view->others[i]) && can_quote(&view->others[i]))
            return true;
    return false;
}

static bool is_named_in(const struct fileset *files, bool with_teachers, const char *word) {
    for (size_t i = 0; i < files->count; i++) {
        const struct fileset_member *member = &files->members[i];
        if ((with_teachers || !member->is_provided || !member->file->language) &&
            source_mentions(member->file, word))
            return true;
    }
    return false;
}

// The compiler's own messages may have a test's numbers and strings in them.
static void add_without_values(const char *text, struct buffer *out) {
    bool is_quoted = false;
    while (*text) {
        size_t length = 1;
        if (*text == '"') {
            length = strrchr(text, '"') - text + 1;
            buffer_add(out, "\"...\"");
        } else if (*text != '\'') {
            const struct token token = lex(&(struct lexer){text, strchr(text, '\0'), 1});
            length = token.length;
            // An argument's number is no value.
            if (token.kind == TOKEN_NUMBER &&
                (is_quoted || !ends_with(buffer_string(out), "argument ")))
                buffer_add(out, "...");
            else
                buffer_add_bytes(out, text, length);
        } else {
            is_quoted = !is_quoted;
            buffer_add(out, "'");
        }
        text += length;
    }
}

// Messages that name what a header lacks, which is then a word of the tests alone.
static bool names_what_lacks(const char *text) {
    return fnmatch("@(unknown type name|*undeclared|*no member named|implicit declaration)*", text,
                   FNM_EXTMATCH) == 0;
}

static void add_names_only(const struct fileset *files, const char *text, struct buffer *out) {
    AUTO_STRINGS struct strings names = {0};
    for (const char *open = strchr(text, '\''), *close; open && (close = strchr(open + 1, '\''));
         open = strchr(close + 1, '\'')) {
        AUTO_FREE char *name = xstrndup(open + 1, close - open - 1);
        if (names.count < 2 &&
            fnmatch("[A-Za-z_]*([A-Za-z0-9_])", close - open < 100 ? name : "", FNM_EXTMATCH) ==
                0 &&
            is_named_in(files, names_what_lacks(text), name))
            strings_add(&names, name);
    }
    AUTO_FREE char *listed = join(strings_words(&names), " and ");
    buffer_printf(out,
                  "the tests do not compile with your declarations and macros%s%s (the compiler's "
                  "words are left out, since a macro can make them quote a test)",
                  names.count ? "; look at " : "", listed);
}

// Sets `drawn` if the student's files draw the same error with no test near them, or lack a ; or a
// bracket, which is otherwise noticed only in the tests.
static bool find_error_alone(const struct build *build, const struct diagnostic *first,
                             char **drawn, struct error *error) {
    AUTO_BUFFER struct buffer text = {0};
    const char *last = "";
    for (size_t i = 0; i < build->unit->other_count; i++) {
        if (!is_students(build->files, &build->unit->others[i]))
            continue;
        last = build->unit->others[i].build_name;
        buffer_printf(&text, "#include \"%s\"\n", last);
    }
    AUTO_BUILD_ATTEMPT struct build_attempt alone = {0};
    if (!build_trial(build, buffer_string(&text), &alone, error))
        return false;
    const struct diagnostic *own = diagnostics_first_error(&alone.diagnostics);
    for (size_t i = 0; i < alone.diagnostics.count && !*drawn; i++)
        if (equal(alone.diagnostics.items[i].printed, first->printed))
            *drawn = xstrdup(first->printed);
    // After a missing ; the next prototypes are taken for old-style parameters.
    if (starts_with(own->text, "old-style parameter") ||
        starts_with(own->text, "declaration for parameter"))
        *drawn =
            *drawn ? *drawn
                   : xformat("%s:%d: error: expected a ; after a prototype", own->file, own->line);
    if (!*drawn && own->severity >= DIAGNOSTIC_ERROR && starts_with(own->text, "expected"))
        *drawn = log_students_file(own, build->files) ? xstrdup(own->printed)
                                                      : xformat("%s: error: %s", last, own->text);
    return true;
}

char *discreet_error(const struct build *build, const struct diagnostic *first,
                     struct error *error) {
    const struct fileset *files = build->files;
    char *drawn = NULL;
    if (!find_error_alone(build, first, &drawn, error) || drawn)
        return drawn;
    bool may_quote = any_can_quote(files, build->unit);
    AUTO_FREE char *undeclared = diagnose_undeclared(files, first);
    if ((!may_quote && first->severity == DIAGNOSTIC_FATAL) ||
        (undeclared && fnmatch("implicit declaration of function '+([A-Za-z0-9_])'", first->text,
                               FNM_EXTMATCH) == 0))
        return xstrdup(first->printed);
    struct buffer line = {0};
    // The assembler, which gives no column, can be told any place.
    if (first->column && fileset_find(files, path_name(first->file)))
        buffer_printf(&line, "%s:%d:%d: error: ", first->file, first->line, first->column);
    else
        buffer_printf(&line, PROVIDED_FOLDER "%s: error: ", build->unit->build_name);
    // The name that it suggests may be any in the test.
    AUTO_FREE char *text = xstrdup(first->text);
    char *suggestion = strstr(text, "; did you mean");
    if (suggestion)
        *suggestion = '\0';
    if (may_quote)
        add_names_only(files, text, &line);
    else
        add_without_values(text, &line);
    if (undeclared && !may_quote)
        buffer_add(&line, " [-Wimplicit-function-declaration]");
    return buffer_take(&line);
}

void discreet_link(const struct build *build, struct diagnostics *log) {
    bool may_quote = false;
    for (size_t i = 0; i < build->object_count; i++)
        may_quote |=
            build->objects[i].is_provided && any_can_quote(build->files, build->objects[i].file);
    if (!may_quote)
        return;
    AUTO_BUFFER struct buffer kept = {0};
    for (size_t i = 0; i < log->count; i++) {
        const struct diagnostic *said = &log->items[i];
        const char *symbol = without_symbol_prefix(diagnostic_symbol(said));
        if (*symbol && is_named_in(build->files, true, symbol))
            buffer_printf(&kept, "ld: %s `%s'\n",
                          *said->undefined ? "undefined reference to" : "multiple definition of",
                          symbol);
    }
    if (!kept.length)
        buffer_add(&kept, "ld: error: the tests do not link with your declarations and macros\n");
    diagnostics_free(log);
    diagnostics_parse(log, kept.data);
}
