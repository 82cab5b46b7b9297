// A teacher's file that includes the student's may expand the student's macros. The compiler puts
// what they spell at the teacher's line, so only the text can tell whose it is.
#include "lang/native/lent_macros.h"

#include <jansson.h>

#include "lang/fileset.h"
#include "lang/native/lexer.h"

#define BUILTIN_PREFIX "__builtin_"

static char *word_of(struct token token) {
    size_t skipped = starts_with(token.start, BUILTIN_PREFIX) ? strlen(BUILTIN_PREFIX) : 0;
    return xstrndup(token.start + skipped, token.length - skipped);
}

static void add_word(json_t *words, struct token token) {
    AUTO_FREE char *word = word_of(token);
    json_object_set_new_nocheck(words, word, json_true());
}

// Maps the name of each macro to the words of its definitions. Pasting counts as a word.
static void add_definitions(const struct buffer *written, enum trigraphs trigraphs,
                            json_t *definitions) {
    AUTO_FREE char *text = join_lines(buffer_string(written), written->length, trigraphs);
    struct lexer lexer = lexer_start(text, strlen(text));
    for (struct token token, before = {0}; (token = lex_code(&lexer)).kind != TOKEN_END;
         before = token) {
        if (!token_is(token, "define") || !before.start || !token_is(before, "#"))
            continue;
        struct token macro = lex_on_line(&lexer);
        AUTO_FREE char *name = token_text(macro);
        if (!json_object_get(definitions, name))
            json_object_set_new_nocheck(definitions, name, json_object());
        json_t *words = json_object_get(definitions, name);
        for (struct token part, last = macro; (part = lex_on_line(&lexer)).kind != TOKEN_END;
             last = part) {
            if (part.kind == TOKEN_WORD)
                add_word(words, part);
            else if (token_pastes(last, part))
                json_object_set_new(words, PASTING, json_true());
        }
    }
}

// Moves the macro's words to the end of the list, so that each macro is followed once.
static void expand(json_t *definitions, const char *name, struct strings *words) {
    const char *word;
    json_t *unused;
    json_object_foreach(json_object_get(definitions, name), word, unused)
        strings_add(words, equal(word, "__CONCAT") ? PASTING : word);
    json_object_del(definitions, name);
}

static void expand_in(const struct source *file, json_t *definitions, struct strings *words) {
    struct lexer lexer = lexer_of(&file->text);
    for (struct token token, before = {.start = ""}; (token = lex_code(&lexer)).kind != TOKEN_END;
         before = token) {
        AUTO_FREE char *name = token_text(token);
        if (!token_is_one_of(before, WORDS("ifdef", "ifndef", "define", "undef")))
            expand(definitions, name, words);
    }
}

static void add_lent_to(const struct fileset *files, size_t provided, struct strings *lent) {
    AUTO(view_free) struct source view = fileset_view(files, provided);
    json_auto_t *definitions = json_object();
    AUTO_STRINGS struct strings words = {0};
    for (size_t i = 0; i < view.other_count; i++)
        if (!fileset_find(files, view.others[i].build_name)->is_provided) {
            add_definitions(&view.others[i].text, TRIGRAPHS_OFF, definitions);
            add_definitions(&view.others[i].text, TRIGRAPHS_ON, definitions);
        }
    for (size_t i = 0; i <= view.other_count && json_object_size(definitions); i++)
        if (fileset_find(files, source_file(&view, i)->build_name)->is_provided)
            expand_in(source_file(&view, i), definitions, &words);
    for (size_t i = 0; i < words.count; i++)
        expand(definitions, words.items[i], &words);
    strings_add_all(lent, &words);
}

struct strings lent_words(const struct source *students, const struct build_recipe *recipe) {
    struct strings lent = {0};
    AUTO_FILESET struct fileset files = fileset_make(students, recipe);
    for (size_t i = 0; i < files.count; i++)
        if (files.members[i].is_provided && files.members[i].file->language)
            add_lent_to(&files, i, &lent);
    return lent;
}
