// Finding words, definitions and lines in a submission's files.
#include <ctype.h>

#include "lang/make/make.h"
#include "lang/native/lexer.h"
#include "lang/source.h"

// Each definition is compared with all of them.
#define MAX_RENAMES 512

static bool token_fits(struct token token, const char *wanted) {
    return equal(wanted, ANY_WORD) ? token.kind == TOKEN_WORD : token_is(token, wanted);
}

// The line where the tokens first stand in a row, or 0.
static int find_sequence(struct lexer lexer, const char *const wanted[]) {
    // Most searches fail, and this shows it much sooner than reading the tokens does.
    for (const char *const *token = wanted; *token; token++)
        if (!equal(*token, ANY_WORD) &&
            !memmem(lexer.at, lexer.end - lexer.at, *token, strlen(*token)))
            return 0;
    for (struct token first; (first = lex_code(&lexer)).kind != TOKEN_END;) {
        struct lexer ahead = lexer;
        struct token token = first;
        for (size_t matched = 0; token_fits(token, wanted[matched]); token = lex_code(&ahead))
            if (!wanted[++matched])
                return first.line;
    }
    return 0;
}

bool source_has_sequence(const struct source *source, const char *tokens_between_spaces) {
    AUTO_STRINGS struct strings wanted = {0};
    strings_split(&wanted, tokens_between_spaces, " ");
    for (size_t i = 0; i <= source->other_count; i++)
        if (find_sequence(lexer_of(&source_file(source, i)->text), strings_words(&wanted)))
            return true;
    return false;
}

bool source_mentions(const struct source *source, const char *word) {
    return source_has_sequence(source, word);
}

bool source_find_word(const struct source *source, const char *word, struct place *place) {
    for (size_t i = 0; i <= source->other_count; i++) {
        int line = find_sequence(lexer_of(&source_file(source, i)->text), WORDS(word));
        if (line) {
            *place = (struct place){xstrdup(source_file(source, i)->name), line};
            return true;
        }
    }
    return false;
}

// `renames` holds pairs: a macro, and the one word that it stands for.
static void note_rename(struct lexer lexer, struct strings *renames) {
    struct token macro = lex_on_line(&lexer), word = lex_on_line(&lexer);
    if (word.kind != TOKEN_WORD || lex_on_line(&lexer).kind != TOKEN_END)
        return;
    strings_take(renames, token_text(macro));
    strings_take(renames, token_text(word));
}

static void add_function(struct token name, const struct strings *renames, struct strings *names) {
    if (name.kind != TOKEN_WORD ||
        token_is_one_of(name, WORDS("if", "for", "while", "switch", "return")))
        return;
    strings_take(names, token_text(name));
    for (size_t i = 0; i < renames->count; i += 2)
        if (token_is(name, renames->items[i])) {
            strings_add(names, renames->items[i + 1]);
            return;
        }
}

// A definition is a word, a bracketed list and an opening brace. Qualifiers may come between, or in
// the old style the declarations of the parameters.
static void find_functions(struct lexer lexer, struct strings *names) {
    AUTO_STRINGS struct strings renames = {0};
    struct token previous = {0}, candidate = {0}, old_style = {0};
    int depth = 0;
    for (struct token token; (token = lex_code(&lexer)).kind != TOKEN_END; previous = token) {
        if (token_is(previous, "#") && token_is(token, "define") && renames.count < MAX_RENAMES)
            note_rename(lexer, &renames);
        if (token_is(token, "(")) {
            if (depth++ == 0)
                candidate = previous;
        } else if (token_is(token, ")")) {
            depth = MAX(depth - 1, 0);
        } else if (depth == 0 && token.kind != TOKEN_WORD) {
            if (token_is(token, "{"))
                add_function(token_is(previous, ";") ? old_style : candidate, &renames, names);
            if (token_is(token, "{") || token_is(token, "}"))
                old_style = (struct token){0};
            candidate = (struct token){0};
        } else if (depth == 0 && token_is(previous, ")")) {
            old_style = candidate;
        }
    }
}

void source_functions(const struct source *source, struct strings *names) {
    for (size_t i = 0; i <= source->other_count; i++)
        find_functions(lexer_of(&source_file(source, i)->text), names);
}

void source_outer_words(const struct source *source, struct strings *words) {
    for (size_t i = 0; i <= source->other_count; i++) {
        struct lexer lexer = lexer_of(&source_file(source, i)->text);
        int depth = 0;
        for (struct token token; (token = lex_code(&lexer)).kind != TOKEN_END;) {
            if (token.kind == TOKEN_WORD && depth == 0)
                strings_take(words, token_text(token));
            depth += token_is(token, "{") || token_is(token, "(");
            depth -= depth > 0 && (token_is(token, "}") || token_is(token, ")"));
        }
    }
}

// The student's files have no folder in a build, so a path with one is a library's or a teacher's.
static const struct source *file_ending_at(const struct source *source, const char *text,
                                           const char *end) {
    const char *start = end;
    while (start > text && start[-1] &&
           (isalnum((unsigned char)start[-1]) || strchr("._+-/", start[-1])))
        start--;
    while (end - start > 2 && start[0] == '.' && start[1] == '/')
        start += 2;
    AUTO_FREE char *name = xstrndup(start, end - start);
    if (source->made_from)
        return make_file_meant(source, name);
    for (size_t i = 0; i <= source->other_count; i++)
        if (source_file(source, i)->build_name && equal(source_file(source, i)->build_name, name))
            return source_file(source, i);
    return NULL;
}

bool source_find_place(const struct source *source, const char *text, size_t length,
                       struct place *place) {
    const char *end = text + length;
    for (const char *colon = text; colon < end; colon++) {
        if (*colon != ':')
            continue;
        int64_t line = 0;
        for (const char *at = colon + 1;
             at < end && isdigit((unsigned char)*at) && line <= SOURCE_LIMIT; at++)
            line = 10 * line + (*at - '0');
        const struct source *file =
            line > 0 && line <= SOURCE_LIMIT ? file_ending_at(source, text, colon) : NULL;
        AUTO_FREE char *real_line = file ? source_line(file, (int)line) : NULL;
        if (real_line) {
            *place = (struct place){xstrdup(file->name), (int)line};
            return true;
        }
    }
    return false;
}

char *source_line(const struct source *source, int line) {
    const char *start = buffer_string(&source->text);
    for (int at = 1; start && at < line; at++)
        if ((start = strchr(start, '\n')))
            start++;
    return start && line >= 1 ? xstrndup(start, strcspn(start, "\n")) : NULL;
}

char *source_line_in(const struct source *source, const char *file, int line) {
    const struct source *named = file ? source_file_named(source, file) : NULL;
    return named ? source_line(named, line) : NULL;
}

bool source_defines(const struct source *file, const char *function) {
    AUTO_STRINGS struct strings functions = {0};
    source_functions(file, &functions);
    return function && file->language && strings_contain(&functions, function);
}

bool script_defines(const struct source *file, const char *name) {
    const struct lexer lexer = lexer_of(&file->text);
    return find_sequence(lexer, WORDS("def", name)) || find_sequence(lexer, WORDS("class", name));
}

bool source_reads_input(const struct source *file) {
    // The lexer would take Python's // for a comment, so a script is searched as plain text.
    bool is_script = !file->language->starts_at_main;
    const char *const *word =
        is_script ? WORDS("input(", "input (", "= input", "=input", "stdin", "open(", "read(")
                  : WORDS("scanf", "scanf_s", "stdin", "cin", "gets", "getchar", "getchar_unlocked",
                          "read");
    for (; *word; word++)
        if (is_script ? strstr(buffer_string(&file->text), *word) != NULL
                      : source_mentions(file, *word))
            return true;
    return false;
}

bool source_guards_main(const struct source *file) {
    struct lexer lexer = lexer_of(&file->text);
    int depth = 0, guard_depth = 0;
    bool is_guarded = false;
    for (struct token token, previous = {0}; (token = lex_code(&lexer)).kind != TOKEN_END;
         previous = token) {
        if (token_is(previous, "main") && token_is(token, "(")) {
            if (!guard_depth)
                return false;
            is_guarded = true;
        }
        if (!token_is(previous, "#"))
            continue;
        if (depth == guard_depth && token_is_one_of(token, WORDS("else", "elif", "endif")))
            guard_depth = 0;
        depth += token_is_one_of(token, WORDS("if", "ifdef", "ifndef")) - token_is(token, "endif");
        // The judge defines ONLINE_JUDGE, so a main under that is the real one.
        struct lexer ahead = lexer;
        if (!guard_depth && token_is(token, "ifdef") && !token_is(lex_code(&ahead), "ONLINE_JUDGE"))
            guard_depth = depth;
    }
    return is_guarded;
}

// The tokens that the compiler is sure to see: those outside every #if and #define.
static void add_certain_code(struct lexer lexer, struct buffer *code) {
    int depth = 0;
    struct token previous = {0};
    for (struct token token; (token = lex_code(&lexer)).kind != TOKEN_END; previous = token) {
        if (token_is(previous, "#")) {
            depth += token_is_one_of(token, WORDS("if", "ifdef", "ifndef"));
            depth -= depth > 0 && token_is(token, "endif");
            if (token_is_one_of(token, WORDS("define", "pragma", "warning")))
                lex_skip_line(&lexer);
        }
        if (depth)
            continue;
        buffer_add_bytes(code, token.start, token.length);
        buffer_add(code, " ");
    }
}

// Each sign is a syntax error or a missing header in C, where `public` and `class` are plain names.
bool source_is_surely_cpp(const struct source *source) {
    static const char *const signs[] = {
        "using namespace " ANY_WORD,
        "std ::",
        "class " ANY_WORD " {",
        "class " ANY_WORD " : public " ANY_WORD,
        "template < typename " ANY_WORD,
        "template < class " ANY_WORD,
        "= new int",
        "# include < bits / stdc",
        "# include < iostream >",
        "# include < vector >",
        "# include < string >",
        "# include < algorithm >",
        "# include < cstdio >",
        "# include < cstdlib >",
        "# include < cstring >",
        "# include < climits >",
        "# include < cmath >",
    };
    if (source_has_sequence(source, "# define class") ||
        source_has_sequence(source, "# define new"))
        return false;
    AUTO_SOURCE struct source certain = {0};
    for (size_t i = 0; i <= source->other_count; i++)
        add_certain_code(lexer_of(&source_file(source, i)->text), &certain.text);
    for (size_t i = 0; i < COUNT(signs); i++)
        if (source_has_sequence(&certain, signs[i]))
            return true;
    return false;
}

bool source_runs_before_main(const struct source *file) {
    if (file->language->id != LANGUAGE_CPP)
        return source_has_sequence(file, "( ( constructor");
    struct lexer lexer = lexer_of(&file->text);
    bool has_bracket = false, has_value = false, is_namespace = false;
    int depth = 0;
    for (struct token token; (token = lex_code(&lexer)).kind != TOKEN_END;) {
        bool ends = token_is(token, ";"), opens = token_is(token, "{");
        if (!depth && ends && has_bracket && has_value)
            return true;
        has_bracket |= token_is(token, "(");
        has_value |= token_is(token, "=") ||
                     (has_bracket && (token.kind == TOKEN_LITERAL || token.kind == TOKEN_NUMBER));
        is_namespace |= token_is(token, "namespace");
        depth += opens && (depth || !is_namespace);
        depth -= depth > 0 && token_is(token, "}");
        if (ends || opens || token_is(token, "}"))
            has_bracket = has_value = is_namespace = false;
    }
    return false;
}
