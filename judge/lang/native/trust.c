// Reads a teacher's unit as the preprocessor leaves it, where no macro hides anything, and each
// line is known to be the system's, the teacher's or the student's.
#include "lang/native/native.h"

#include <ctype.h>
#include <fnmatch.h>

#include "base/files.h"
#include "lang/native/lexer.h"

enum owner {
    OWNER_SYSTEM,
    OWNER_TEACHER,
    OWNER_STUDENT,
    OWNER_COUNT,
};

struct owned_names {
    struct strings words, macros;
    struct strings declared; // the functions that it declares or defines
};

struct reading {
    const struct fileset *files;
    const struct source *unit;
    enum owner owner;
    const struct source *header; // the student's file that was read last, or NULL
    int braces, brackets;
    int attribute_brackets; // how many were open inside the attribute that is being read; or 0
    struct owned_names of[OWNER_COUNT];
    struct strings declarators, statement; // the student's, since the last ; or brace
    struct strings altered;                // what the student's text gives a body or an attribute
    bool may_push_macros;
    char *trick; // the first thing in the student's text that is not plain C
};

static void reading_free(struct reading *reading) {
    for (struct owned_names *of = reading->of; of < reading->of + OWNER_COUNT; of++) {
        strings_free(&of->words);
        strings_free(&of->macros);
        strings_free(&of->declared);
    }
    strings_free(&reading->declarators);
    strings_free(&reading->statement);
    strings_free(&reading->altered);
    free(reading->trick);
}

static void find_trick(struct reading *reading, const char *kind, struct token token) {
    if (!reading->trick)
        reading->trick = xformat("uses %s%.*s", kind, (int)MIN(token.length, 20), token.start);
}

static bool holds_either_way(const struct source *file, bool (*test)(const char *text)) {
    for (enum trigraphs trigraphs = TRIGRAPHS_OFF; trigraphs <= TRIGRAPHS_ON; trigraphs++) {
        AUTO_FREE char *text = join_lines(buffer_string(&file->text), file->text.length, trigraphs);
        if (test(text))
            return true;
    }
    return false;
}

static bool renames_itself(const char *text) {
    struct lexer lexer = lexer_start(text, strlen(text));
    for (struct token token; (token = lex_code(&lexer)).kind != TOKEN_END;) {
        if (!token_is(token, "#"))
            continue;
        const struct token name = lex_on_line(&lexer);
        if ((token_is(name, "line") && lex_on_line(&lexer).kind != TOKEN_END) ||
            name.kind == TOKEN_NUMBER) {
            if (lex_on_line(&lexer).kind != TOKEN_END)
                return true;
        }
        lex_skip_line(&lexer);
    }
    return false;
}

bool source_renames_itself(const struct source *file) {
    return holds_either_way(file, renames_itself);
}

// Whether it names push_macro or pop_macro, or could paste such a name together.
static bool may_push_macros(const char *text) {
    struct lexer lexer = lexer_start(text, strlen(text));
    for (struct token token, last = {.start = ""}; (token = lex_code(&lexer)).kind != TOKEN_END;
         last = token)
        if (token_pastes(last, token) ||
            memmem(token.start, token.length, "_macro", strlen("_macro")))
            return true;
    return false;
}

static void enter_file(struct reading *reading, struct token quoted) {
    AUTO_FREE char *path = xstrndup(quoted.start + 1, MAX(quoted.length, 2) - 2);
    const struct fileset_member *member = fileset_find(reading->files, path_name(path));
    if (*path == '<' || (*path == '/' && !strstr(path, "/proc/") && !strstr(path, "/dev/")))
        reading->owner = OWNER_SYSTEM;
    else
        reading->owner = member && !member->is_provided ? OWNER_STUDENT : OWNER_TEACHER;
    if (reading->owner != OWNER_STUDENT || reading->header == member->file)
        return;
    reading->header = member->file;
    reading->may_push_macros |= holds_either_way(member->file, may_push_macros);
    if (!reading->trick && source_renames_itself(member->file))
        reading->trick = xstrdup("uses #line");
}

// Criterion's assertions pass through hundreds of macros, some of which are yet to be included.
static bool is_criterions(const struct reading *reading, struct token macro) {
    AUTO_FREE char *name = token_text(macro);
    const struct strings *known = &reading->of[OWNER_SYSTEM].macros;
    return fnmatch("@(cr|cri|criterion|CR|CRI|CRITERION)_*", name, FNM_EXTMATCH) == 0 &&
           strings_contain(known, "CRITERION_H_") &&
           (!starts_with(name, "CR_") || strings_contain(known, name));
}

static void read_directive(struct reading *reading, struct lexer *lexer) {
    const struct token name = lex_on_line(lexer), first = lex_on_line(lexer);
    if (reading->owner == OWNER_STUDENT && token_is_one_of(name, WORDS("define", "undef")) &&
        is_criterions(reading, first))
        find_trick(reading, "Criterion's ", first);
    if (name.kind == TOKEN_NUMBER && first.kind == TOKEN_LITERAL)
        enter_file(reading, first);
    else if (token_is(name, "define"))
        strings_take(&reading->of[reading->owner].macros, token_text(first));
    else if (token_is(name, "pragma") && reading->header &&
             (token_is_one_of(first, WORDS("redefine_extname", "weak")) ||
              (token_is(first, "clang") && token_is(lex_on_line(lexer), "attribute"))))
        find_trick(reading, "#pragma ", first);
    lex_skip_line(lexer);
}

// `ahead` is after the name, which may be in brackets.
static bool is_declarator(struct token last, struct lexer ahead) {
    struct token next = lex_code(&ahead);
    while (token_is(next, ")") && !token_is(last, "*"))
        next = lex_code(&ahead);
    return token_is(next, "(") && !token_is(lex_code(&ahead), "*");
}

static void read_word(struct reading *reading, struct token last, struct token word,
                      const struct lexer *ahead) {
    struct owned_names *of = &reading->of[reading->owner];
    bool is_declared = !reading->braces && is_declarator(last, *ahead);
    if (is_declared)
        strings_take(&of->declared, token_text(word));
    if (reading->owner == OWNER_SYSTEM)
        return;
    AUTO_FREE char *name = token_text(word);
    strings_add(&of->words, name);
    // A macro of the student's may be expanded in the teacher's text.
    if (reading->header &&
        token_is_one_of(word, WORDS("asm", "__asm", "__asm__", "weakref", "__weakref__")) &&
        (reading->owner == OWNER_STUDENT || !source_mentions(reading->unit, name)))
        find_trick(reading, "", word);
    if (reading->owner != OWNER_STUDENT)
        return;
    // Neither a parameter's name nor an attribute's argument is what the statement declares.
    if (!reading->attribute_brackets && (!reading->brackets || token_is(last, "(")))
        strings_take(&reading->statement, token_text(word));
    if (starts_with(name, "__attribute")) {
        strings_add(&reading->statement, name);
        if (!reading->attribute_brackets)
            reading->attribute_brackets = reading->brackets + 1;
    }
    if (is_declared)
        strings_take(&reading->declarators, token_text(word));
}

static void end_statement(struct reading *reading, bool opens_body) {
    if (opens_body)
        strings_add_all(&reading->altered, &reading->declarators);
    if (strings_contain(&reading->statement, "__attribute__") ||
        strings_contain(&reading->statement, "__attribute") ||
        strings_contain(&reading->statement, "gnu"))
        strings_add_all(&reading->altered, &reading->statement);
    strings_free(&reading->declarators);
    strings_free(&reading->statement);
}

static void read_listing(struct reading *reading, const char *listing) {
    struct lexer lexer = lexer_start(listing, strlen(listing));
    struct token last = {.start = ""};
    for (struct token token; (token = lex_code(&lexer)).kind != TOKEN_END; last = token) {
        bool opens = token_is(token, "{") || (token_is(last, "<") && token_is(token, "%"));
        bool closes = token_is(token, "}") || (token_is(last, "%") && token_is(token, ">"));
        if (token_is(token, "#"))
            read_directive(reading, &lexer);
        else if (token.kind == TOKEN_WORD)
            read_word(reading, last, token, &lexer);
        else if (opens || closes || token_is(token, ";"))
            end_statement(reading, opens);
        if (token_is(token, ")") && reading->brackets == reading->attribute_brackets)
            reading->attribute_brackets = 0;
        reading->brackets += token_is(token, "(") - (token_is(token, ")") && reading->brackets);
        reading->braces += opens - (closes && reading->braces);
    }
    for (struct owned_names *of = reading->of; of < reading->of + OWNER_COUNT; of++) {
        symbols_sort(&of->words);
        symbols_sort(&of->macros);
        symbols_sort(&of->declared);
    }
}

static bool is_librarys(const struct reading *reading, const char *name) {
    return !is_one_of(name, WORDS("sizeof", "aligned")) &&
           symbols_contain(&reading->of[OWNER_SYSTEM].declared, name) &&
           !symbols_contain(&reading->of[OWNER_TEACHER].declared, name);
}

static char *find_altered(const struct reading *reading) {
    AUTO_STRINGS struct strings teachers = {0};
    for (size_t i = 0; i < reading->files->count && reading->files->members[i].is_provided; i++)
        source_functions(reading->files->members[i].file, &teachers);
    symbols_sort(&teachers);
    for (const char *const *name = strings_words(&reading->altered); *name; name++)
        if (symbols_contain(&reading->of[OWNER_TEACHER].words, *name) &&
            !starts_with(*name, "__") &&
            (is_librarys(reading, *name) || symbols_contain(&teachers, *name)))
            return xformat("redefines %.100s", *name);
    return NULL;
}

// As _STRING_H would keep out the <string.h> that the teacher includes next.
static bool shuts_out_header(const struct reading *reading, const char *macro) {
    if (fnmatch("_+([A-Z])_H", macro, FNM_EXTMATCH) != 0)
        return false;
    AUTO_FREE char *included = xformat("< %.*s . h >", (int)strlen(macro) - 3, macro + 1);
    for (char *at = included; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    return source_has_sequence(reading->unit, included);
}

// guard.c puts back the macros that it knows of, unless the student has pushed others on top.
static bool may_bend_tests(const struct reading *reading, const char *macro) {
    const struct owned_names *system = &reading->of[OWNER_SYSTEM],
                             *teacher = &reading->of[OWNER_TEACHER];
    if (reading->may_push_macros &&
        !is_one_of(macro, WORDS("NULL", "bool", "true", "false", "MIN", "MAX")) &&
        (symbols_contain(&system->macros, macro) || symbols_contain(&teacher->macros, macro) ||
         symbols_contain(&teacher->declared, macro) || is_librarys(reading, macro) ||
         is_one_of(macro, WORDS("if", "else", "while", "for", "do", "return", "void"))))
        return true;
    if (shuts_out_header(reading, macro))
        return true;
    return is_librarys(reading, macro) && source_mentions(reading->unit, macro) &&
           !symbols_contain(&teacher->words, macro);
}

static char *find_bending(const struct reading *reading) {
    char *found = reading->trick ? xstrdup(reading->trick) : find_altered(reading);
    const char *const *macro = strings_words(&reading->of[OWNER_STUDENT].macros);
    for (; *macro && !found; macro++)
        if (may_bend_tests(reading, *macro))
            found = xformat("makes a macro of %.100s", *macro);
    return found;
}

void trust_read(const char *listing, const struct fileset *files, const struct source *unit,
                struct build_attempt *attempt) {
    const struct source alone = source_alone(unit);
    AUTO(reading_free) struct reading reading = {.files = files, .unit = &alone};
    read_listing(&reading, listing);
    AUTO_FREE char *bending = reading.header ? find_bending(&reading) : NULL;
    const struct owned_names *teacher = &reading.of[OWNER_TEACHER],
                             *student = &reading.of[OWNER_STUDENT];
    for (const char *const *name = strings_words(&attempt->facts.undefined); *name; name++) {
        bool is_written = symbols_contain(&teacher->words, *name);
        // What nobody has written, the compiler calls by itself, as it does memcpy.
        if (is_librarys(&reading, *name) ||
            (!is_written && !symbols_contain(&student->words, *name)))
            strings_add(&attempt->facts.from_library, *name);
    }
    // The compiler may have worked out a call, as of strlen("abc"), and left no symbol.
    for (const char *const *name = strings_words(&teacher->words); *name; name++)
        if (is_librarys(&reading, *name))
            strings_add(&attempt->facts.from_library, *name);
    symbols_sort(&attempt->facts.from_library);
    if (bending)
        attempt->distrust =
            xformat("%s is compiled with the tests and %s, which could change what they assert",
                    reading.header->name, bending);
}
