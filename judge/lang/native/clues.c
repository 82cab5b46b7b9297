#include "lang/native/clues.h"

#include <strings.h>

// Some searches take time quadratic in this, and no beginner writes as much.
#define MAX_FILE_BYTES (64 * KIB)

static const struct {
    const char *header;
    const char *const *names;
} headers[] = {
    {"stdio.h", WORDS("printf", "scanf", "getchar", "putchar", "puts", "fgets", "fputs", "fprintf",
                      "fscanf", "sprintf", "snprintf", "sscanf", "fopen", "fclose", "fflush",
                      "fgetc", "getc", "getline", "stdin", "stdout", "stderr", "EOF", "FILE")},
    {"stdlib.h", WORDS("malloc", "calloc", "realloc", "free", "exit", "abs", "labs", "llabs",
                       "atoi", "atol", "atof", "strtol", "qsort", "rand", "srand", "NULL", "size_t",
                       "EXIT_SUCCESS", "EXIT_FAILURE")},
    {"string.h", WORDS("strlen", "strcmp", "strncmp", "strcpy", "strncpy", "strcat", "strchr",
                       "strstr", "strtok", "strdup", "memset", "memcpy", "memmove")},
    {"math.h",
     WORDS("sqrt", "pow", "fabs", "floor", "ceil", "round", "fmod", "fmax", "fmin", "sin", "cos",
           "tan", "atan", "exp", "log", "log2", "log10", "sqrtf", "powf", "fabsf", "M_PI")},
    {"ctype.h",
     WORDS("isalpha", "isdigit", "isalnum", "isspace", "isupper", "islower", "toupper", "tolower")},
    {"limits.h", WORDS("INT_MAX", "INT_MIN", "LONG_MAX", "LONG_MIN", "LLONG_MAX", "LLONG_MIN")},
    {"float.h", WORDS("FLT_MAX", "DBL_MAX")},
    {"stdbool.h", WORDS("bool", "true", "false")},
    {"stdint.h", WORDS("int32_t", "int64_t", "uint8_t", "uint32_t", "uint64_t")},
    {"assert.h", WORDS("assert")},
};

static const char *const *const keywords =
    WORDS("if", "else", "for", "while", "do", "switch", "case", "break", "continue", "return",
          "int", "char", "float", "double", "long", "void", "unsigned", "struct", "sizeof");

static void add_tokens(struct site *site) {
    struct lexer lexer = lexer_of(&site->file->text);
    for (struct token token; (token = lex_code(&lexer)).kind != TOKEN_END;) {
        if (!token_is(token, "#"))
            *PUSH(site->tokens, site->count) = token;
        else
            lex_skip_line(&lexer);
    }
}

struct site site_of(const struct diagnostic *error, const struct diagnostics *log,
                    const struct source *file) {
    const char *symbol = diagnostic_symbol(error);
    struct site site = {.error = error,
                        .log_end = log->items + log->count,
                        .file = file,
                        .name = *symbol ? xstrdup(symbol) : diagnostic_quote(error->text, 0),
                        .line = error->line};
    *PUSH(site.tokens, site.count) = (struct token){.start = ""};
    if (file && file->text.length <= MAX_FILE_BYTES)
        add_tokens(&site);
    *PUSH(site.tokens, site.count) = (struct token){.start = "", .line = INT32_MAX};
    // The linker gives no line.
    for (size_t at = 1; *error->undefined && !site.line && at + 1 < site.count; at++)
        if (token_is(site.tokens[at], symbol))
            site.line = site.tokens[at].line;
    return site;
}

void site_free(struct site *site) {
    free(site->tokens);
    free(site->name);
    free(site->word);
}

static bool is(const struct site *site, size_t at, const char *spelling) {
    return at < site->count && token_is(site->tokens[at], spelling);
}

static size_t line_start(const struct site *site, int line) {
    size_t at = 1;
    while (site->tokens[at].line < line)
        at++;
    return at;
}

static size_t line_end(const struct site *site) {
    return line_start(site, MIN(site->line, INT32_MAX - 1) + 1) - 1;
}

// The first such token on the error's line; or 0.
static size_t find_on_line(const struct site *site, const char *spelling) {
    for (size_t at = line_start(site, site->line), last = line_end(site); at <= last; at++)
        if (is(site, at, spelling))
            return at;
    return 0;
}

// The innermost bracket of this pair that is open before a token; or 0.
static size_t open_before(const struct site *site, size_t at, const char *open, const char *close) {
    for (int depth = 0; at > 1;) {
        at--;
        depth += is(site, at, close) - is(site, at, open);
        if (depth < 0)
            return at;
    }
    return 0;
}

// How many more open than close, up to and with a token.
static int balance(const struct site *site, size_t last, const char *open, const char *close) {
    int depth = 0;
    for (size_t at = 1; at <= last; at++)
        depth += is(site, at, open) - is(site, at, close);
    return depth;
}

static bool move_to(struct site *site, size_t at) {
    if (at)
        site->line = site->tokens[at].line;
    return at;
}

static bool set_word(struct site *site, const char *start, size_t length) {
    site->word = xstrndup(start, length);
    return true;
}

static bool could_end_statement(const struct site *site, size_t at) {
    const struct token token = site->tokens[at];
    bool is_operand = token.kind == TOKEN_NUMBER || token.kind == TOKEN_LITERAL ||
                      (token.kind == TOKEN_WORD && !token_is_one_of(token, keywords)) ||
                      token_is_one_of(token, WORDS("break", "continue", "return"));
    bool is_closer = is(site, at, ")") || is(site, at, "]") || is(site, at, "}") ||
                     is(site, at, "++") || is(site, at, "--");
    return (is_operand || is_closer) && !is(site, at + 1, "{") && !is(site, at + 1, ";") &&
           balance(site, at, "(", ")") == 0;
}

// A plain "expected ';'" is placed after the statement. Where gcc lists other tokens too, it is
// placed at the token that it found, which it quotes.
bool lacks_semicolon(struct site *site) {
    const char *text = site->error->text, *before = strstr(text, " before ");
    AUTO_FREE char *found = diagnostic_quote(before ? before : "", 0);
    bool is_after = starts_with(text, "expected ';' ");
    size_t last = is_after ? line_end(site) : line_start(site, site->line) - 1;
    if (is_after && is(site, last, "}") && find_on_line(site, "{") && !is(site, last - 1, ";") &&
        !is(site, last - 1, "}") && could_end_statement(site, last - 1) && equal(found, "}"))
        last--;
    if ((before && !is(site, last + 1, found) && !is(site, last + 1, "typedef")) ||
        !could_end_statement(site, last))
        return false;
    return move_to(site, last);
}

// Of the line that a token is on, with a tab as wide as an editor most often shows it.
static int indentation(const struct site *site, size_t at) {
    const char *text = buffer_string(&site->file->text), *start = site->tokens[at].start;
    const char *newline = memrchr(text, '\n', start - text);
    int width = 0;
    for (start = newline ? newline + 1 : text; *start == ' ' || *start == '\t'; start++)
        width += *start == '\t' ? 4 : 1;
    return width;
}

bool has_unindented_close(struct site *site) {
    const size_t max_tokens = 5000; // the search is quadratic
    size_t found = 0;
    if (site->count > max_tokens || balance(site, site->count - 1, "{", "}") <= 0)
        return false;
    for (size_t at = 1; at < site->count; at++) {
        size_t open = is(site, at, "}") ? open_before(site, at, "{", "}") : 0;
        if (!open || indentation(site, at) == indentation(site, open))
            continue;
        // Once a } is missing, each later one of the blocks round it lines up with the next one
        // out.
        size_t outer = open_before(site, open, "{", "}");
        if (!outer || indentation(site, at) != indentation(site, outer) ||
            (found && open > found) || site->tokens[at - 1].line == site->tokens[at].line)
            return false;
        found = found ? found : open;
    }
    return move_to(site, found);
}

bool has_open_block(struct site *site) {
    return move_to(site, open_before(site, site->count - 1, "{", "}"));
}

// Whether a { has no partner, or takes the } of a block further left.
static bool lacks_close(const struct site *site, size_t open) {
    size_t close = open;
    for (int depth = 1; depth && ++close < site->count;)
        depth += is(site, close, "{") - is(site, close, "}");
    return balance(site, site->count - 1, "{", "}") > 0 &&
           (close == site->count || indentation(site, close) < indentation(site, open));
}

// With a block in between, the } that is missing may be that of a method.
bool has_open_type(struct site *site) {
    size_t open = line_start(site, site->line) - 1;
    while (open && !is(site, open, "{"))
        open--;
    for (size_t back = 1; back <= 2 && back < open; back++) {
        const struct token keyword = site->tokens[open - back];
        if (token_is_one_of(keyword, WORDS("struct", "union", "enum")) && lacks_close(site, open))
            return move_to(site, open - back) && set_word(site, keyword.start, keyword.length);
    }
    return false;
}

bool has_open_values(struct site *site) {
    size_t open = open_before(site, line_end(site), "{", "}");
    return open && is(site, open - 1, "=") && is(site, line_end(site), ";") &&
           lacks_close(site, open) && move_to(site, open);
}

bool has_surplus_brace(struct site *site) {
    size_t at = line_start(site, site->line) - 1;
    if (balance(site, site->count - 1, "{", "}") >= 0 || balance(site, at, "{", "}") > 0)
        return false;
    while (at && !is(site, at, "}"))
        at--;
    return move_to(site, at);
}

bool has_open_parenthesis(struct site *site) {
    return balance(site, site->count - 1, "(", ")") > 0 &&
           move_to(site, open_before(site, line_end(site) + 1, "(", ")"));
}

bool has_surplus_parenthesis(struct site *site) {
    return balance(site, line_end(site), "(", ")") < 0 &&
           balance(site, line_start(site, site->line) - 1, "(", ")") >= 0;
}

bool has_semicolon_before_body(struct site *site) {
    size_t at = find_on_line(site, "{");
    return at > 2 && is(site, at - 1, ";") && is(site, at - 2, ")") && move_to(site, at - 1);
}

// The token before the ( that this ) closes; or 0.
static size_t before_parentheses(const struct site *site, size_t close) {
    size_t open = is(site, close, ")") ? open_before(site, close, "(", ")") : 0;
    return open ? open - 1 : 0;
}

bool has_semicolon_after_if(struct site *site) {
    size_t at = find_on_line(site, "else");
    if (at < 2)
        return false;
    if (is(site, at - 1, ";") && is(site, at - 2, "}")) {
        size_t open = open_before(site, at - 2, "{", "}");
        return open && is(site, before_parentheses(site, open - 1), "if") && move_to(site, at - 1);
    }
    if (is(site, at - 1, "}"))
        at = open_before(site, at - 1, "{", "}");
    else
        for (at--; at > 1 && !is(site, at - 1, ";");)
            at--;
    return at > 2 && is(site, at - 1, ";") && is(site, before_parentheses(site, at - 2), "if") &&
           move_to(site, at - 1);
}

// gcc takes what follows for the parameters of an old-style definition, and fails among those.
bool has_bare_heading(struct site *site) {
    size_t heading = 0, first = line_start(site, site->line);
    int depth = 0;
    for (size_t at = 1;
         at < first || (!heading && at + 1 < site->count && site->tokens[at].line == site->line);
         at++) {
        depth += is(site, at, "{") + is(site, at, "(") - is(site, at, "}") - is(site, at, ")");
        if (depth < 0)
            return false;
        if (is(site, at, "{") && at + 1 < first)
            heading = 0;
        const struct token next = site->tokens[at + 1];
        if (!heading && !depth && is(site, at, ")") && next.kind == TOKEN_WORD &&
            next.line > site->tokens[at].line && *next.start != '_')
            heading = at;
    }
    size_t name = before_parentheses(site, heading);
    bool has_type =
        name > 1 && (site->tokens[name - 1].kind == TOKEN_WORD || is(site, name - 1, "*"));
    return has_type && move_to(site, heading);
}

bool lacks_function_brace(struct site *site) {
    return balance(site, site->count - 1, "{", "}") < 0 && has_bare_heading(site);
}

bool lacks_comma(struct site *site) {
    size_t at = MAX(find_on_line(site, "scanf"), find_on_line(site, "printf"));
    if (!at || !is(site, at + 1, "(") || *site->tokens[at + 2].start != '"')
        return false;
    // A word that a second text follows is more likely inside quotes that were meant to be printed.
    return is(site, at + 3, "&") ||
           (site->tokens[at + 3].kind == TOKEN_WORD &&
            (is(site, at + 4, ")") || is(site, at + 4, ",") || is(site, at + 4, "[")));
}

bool has_condition_after_else(struct site *site) {
    size_t at = find_on_line(site, "else");
    return at && is(site, at + 1, "(");
}

bool has_split_condition(struct site *site) {
    for (size_t at = line_start(site, site->line), last = line_end(site); at <= last; at++) {
        AUTO_FREE char *sign = xstrndup(site->tokens[at].start, site->tokens[at].length);
        if (!is_one_of(sign, WORDS("&&", "||", "==", "!=", "<", ">", "<=", ">=")))
            continue;
        size_t keyword = before_parentheses(site, at - 1);
        if (is(site, keyword, "if") || is(site, keyword, "while"))
            return move_to(site, keyword) &&
                   set_word(site, site->tokens[keyword].start, site->tokens[keyword].length);
    }
    return false;
}

bool has_worded_operator(struct site *site) {
    for (const char *const *word = WORDS("and", "or", "AND", "OR"); is_c(site) && *word; word++) {
        size_t at = find_on_line(site, *word);
        // After a closing quote, it is more likely a word of a text that has quotes inside it.
        if (at && *site->tokens[at - 1].start != '"' && !source_mentions(site->file, "iso646"))
            return set_word(site, *word, strlen(*word));
    }
    return false;
}

bool has_short_for(struct site *site) {
    size_t at = find_on_line(site, "for");
    if (!at || !is(site, ++at, "("))
        return false;
    int depth = 0, semicolons = 0;
    do {
        depth += is(site, at, "(") - is(site, at, ")");
        semicolons += is(site, at, ";");
    } while (depth && ++at < site->count);
    return !depth && semicolons != 2;
}

bool has_idle_for_start(struct site *site) {
    size_t at = find_on_line(site, "for");
    return at && is(site, at + 3, ";");
}

bool has_line_comment(struct site *site) {
    AUTO_FREE char *line = site->file ? source_line(site->file, site->line) : NULL;
    return line && strstr(line, "//");
}

bool has_value_in_define(struct site *site) {
    if (!site->file || site->file->text.length > MAX_FILE_BYTES)
        return false;
    struct lexer lexer = lexer_of(&site->file->text);
    for (struct token token; (token = lex_code(&lexer)).kind != TOKEN_END;) {
        if (!token_is(token, "#") || !token_is(lex_on_line(&lexer), "define"))
            continue;
        const struct token name = lex_on_line(&lexer), first = lex_on_line(&lexer);
        if (!token_is(first, "=") && !token_is(lex_on_line(&lexer), ";"))
            continue;
        AUTO_FREE char *macro = token_text(name);
        if (name.line == site->line || find_on_line(site, macro)) {
            site->line = name.line;
            return set_word(site, name.start, name.length);
        }
    }
    return false;
}

bool assigns_in_condition(struct site *site) {
    size_t at = find_on_line(site, "=");
    for (size_t open = at, tries = 0; tries < 8 && (open = open_before(site, open, "(", ")"));
         tries++)
        if (is(site, open - 1, "if") || is(site, open - 1, "while"))
            return true;
    return false;
}

bool calls_scanf(struct site *site) {
    return find_on_line(site, "scanf");
}

bool takes_remainder(struct site *site) {
    return find_on_line(site, "%") || find_on_line(site, "%=");
}

// clang says no more than that it expects an expression, but its columns count bytes.
bool starts_with_else(struct site *site) {
    AUTO_FREE char *line = site->file ? source_line(site->file, site->line) : NULL;
    size_t column = site->error->column;
    return strstr(site->error->text, "'else'") ||
           (line && column && column <= strlen(line) && starts_with(line + column - 1, "else"));
}

bool has_open_string(struct site *site) {
    const struct token last = site->tokens[line_end(site)];
    return starts_with(site->error->text, "missing") ||
           (last.line == site->line && last.unclosed && *last.start == '"');
}

bool has_elseif(struct site *site) {
    return find_on_line(site, "elseif") || find_on_line(site, "elif") ||
           find_on_line(site, "elsif");
}

// gcc also speaks of a nested function where a declaration lacks its semicolon.
bool starts_function(struct site *site) {
    size_t at = find_on_line(site, "{");
    return is(site, at ? at - 1 : line_end(site), ")");
}

bool is_c(struct site *site) {
    return !is_cpp(site);
}

bool is_cpp(struct site *site) {
    return site->file && site->file->language && site->file->language->id == LANGUAGE_CPP;
}

bool is_in_function(struct site *site) {
    size_t name = 0, last = line_end(site);
    int depth = 0;
    for (size_t at = 1; at <= last; at++) {
        if (!depth && is(site, at, "{"))
            name = at;
        depth += is(site, at, "{") - is(site, at, "}");
    }
    name = name ? before_parentheses(site, name - 1) : 0;
    if (site->tokens[name].kind != TOKEN_WORD)
        return false;
    return set_word(site, site->tokens[name].start, site->tokens[name].length);
}

bool is_in_main(struct site *site) {
    return is_in_function(site) && equal(site->word, "main");
}

static bool find_header(struct site *site, bool is_included) {
    for (size_t i = 0; site->file && i < COUNT(headers); i++) {
        if (!is_one_of(site->name, headers[i].names))
            continue;
        AUTO_FREE char *stem = xstrndup(headers[i].header, strlen(headers[i].header) - 2);
        AUTO_FREE char *directive = xformat("# include < %s . h >", stem);
        const struct source alone = source_alone(site->file);
        return source_has_sequence(&alone, directive) == is_included &&
               set_word(site, headers[i].header, strlen(headers[i].header));
    }
    return false;
}

bool lacks_header(struct site *site) {
    // Such a name as `log` may be meant for a variable.
    size_t at = find_on_line(site, site->name);
    bool is_variable =
        strstr(site->error->text, "undeclared") && !is(site, at + 1, "(") &&
        !strpbrk(site->name, "EFILMNX") &&
        !is_one_of(site->name, WORDS("stdin", "stdout", "stderr", "bool", "true", "false")) &&
        !ends_with(site->name, "_t");
    return !is_variable && !is_defined_later(site) && find_header(site, false);
}

bool has_header(struct site *site) {
    size_t at = find_on_line(site, site->name);
    return (is(site, at + 1, "(") || strchr(site->name, '_')) && !is_defined_later(site) &&
           find_header(site, true);
}

bool is_defined_later(struct site *site) {
    int depth = 0;
    for (size_t at = 1; at < site->count; at++) {
        depth += is(site, at, "{") - is(site, at, "}");
        if (!depth && site->tokens[at].line > site->line && is(site, at, site->name) &&
            is(site, at + 1, "("))
            return true;
    }
    return false;
}

// The first note on the error that has this text; or NULL.
static const struct diagnostic *find_note(const struct site *site, const char *text) {
    for (const struct diagnostic *note = site->error + 1;
         note < site->log_end && note->severity <= DIAGNOSTIC_NOTE; note++)
        if (strstr(note->text, text))
            return note;
    return NULL;
}

bool is_in_library(struct site *site) {
    const struct diagnostic *note = find_note(site, "previous ");
    return note && *note->file == '/';
}

bool was_called_before(struct site *site) {
    const struct diagnostic *note = find_note(site, "previous implicit declaration");
    if (!note || !equal(note->file, site->error->file))
        return false;
    site->line = note->line;
    return true;
}

// Short names are all near each other, so there only the capitals may differ.
static bool suggest(struct site *site, const char *const names[]) {
    for (; *names; names++)
        if (!equal(site->name, *names) &&
            (!strcasecmp(site->name, *names) ||
             (strlen(site->name) > 3 && strlen(*names) > 4 && nearly_equal(site->name, *names))))
            return set_word(site, *names, strlen(*names));
    return false;
}

// A compiler offers any name that it knows, such as `ftello` for `Hello`.
bool is_misspelt(struct site *site) {
    const char *offer = strstr(site->error->text, "; did you mean '");
    AUTO_FREE char *offered = diagnostic_quote(offer ? offer : "", 0);
    if (!site->file)
        return false;
    size_t at = find_on_line(site, site->name);
    bool is_call = at && is(site, at + 1, "(");
    bool is_operand = !at || (site->tokens[at + 1].kind == TOKEN_PUNCTUATION &&
                              !(is(site, at + 1, ";") && site->tokens[at - 1].line < site->line) &&
                              !is(site, at + 1, "{"));
    if ((is_call && suggest(site, WORDS("if", "for", "while", "switch", "return", "sizeof"))) ||
        (!is_operand && suggest(site, keywords)) ||
        (*offered && source_mentions(site->file, offered) && suggest(site, WORDS(offered))))
        return true;
    if (!is_call)
        return false;
    AUTO_STRINGS struct strings own = {0};
    source_functions(site->file, &own);
    bool is_found = !strings_contain(&own, site->name) && suggest(site, strings_words(&own));
    for (size_t i = 0; !is_found && i < COUNT(headers); i++)
        is_found = suggest(site, headers[i].names);
    return is_found;
}

bool has_misspelt_definition(struct site *site) {
    if (!is_misspelt(site))
        return false;
    AUTO_STRINGS struct strings declared = {0}, defined = {0};
    source_outer_words(site->file, &declared);
    source_functions(site->file, &defined);
    struct place place;
    if (!strings_contain(&declared, site->name) || !strings_contain(&defined, site->word) ||
        !source_find_word(site->file, site->word, &place))
        return false;
    size_t index = 0;
    while (!equal(source_file(site->file, index)->name, place.file))
        index++;
    free(place.file);
    site->file = source_file(site->file, index);
    site->line = place.line;
    return true;
}

bool names_callee(struct site *site) {
    const struct diagnostic *note = find_note(site, "' declared here");
    bool is_clangs = strstr(site->error->text, "function call");
    site->word = is_clangs ? diagnostic_quote(note ? note->text : "", 0) : xstrdup(site->name);
    return *site->word;
}
