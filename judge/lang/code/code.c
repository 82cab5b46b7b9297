#include "lang/code/code.h"

bool code_is(const struct code *code, size_t at, const char *spelling) {
    return at < code->count && token_is(code->tokens[at].token, spelling);
}

bool code_is_any(const struct code *code, size_t at, const char *const spellings[]) {
    for (; *spellings; spellings++)
        if (code_is(code, at, *spellings))
            return true;
    return false;
}

bool code_is_word(const struct code *code, size_t at) {
    return at < code->count && code->tokens[at].token.kind == TOKEN_WORD;
}

bool code_is_string(const struct code *code, size_t at) {
    if (at >= code->count)
        return false;
    const struct token *token = &code->tokens[at].token;
    return token->kind == TOKEN_LITERAL && *token->start == '"' && !token->unclosed;
}

bool code_calls(const struct code *code, size_t at, const char *const names[]) {
    return code_is(code, at + 1, "(") && code->tokens[at].body && code_is_any(code, at, names) &&
           !code_is_any(code, at - 1, WORDS(".", "->"));
}

bool code_has(const struct code *code, size_t first, size_t last, const char *const spellings[]) {
    for (size_t at = first; at <= last && at < code->count; at++)
        if (code_is_any(code, at, spellings))
            return true;
    return false;
}

char *code_text(const struct code *code, size_t first, size_t last) {
    struct buffer text = {0};
    for (size_t at = first; at <= last; at++) {
        const struct token *token = &code->tokens[at].token;
        const struct token *before = &code->tokens[at > first ? at - 1 : at].token;
        if (at > first && before->start + before->length < token->start)
            buffer_add(&text, " ");
        buffer_add_bytes(&text, token->start, token->length);
    }
    return buffer_take(&text);
}

size_t code_skip(const struct code *code, size_t at) {
    return MAX(at, code->tokens[at].partner) + 1;
}

size_t code_expression_end(const struct code *code, size_t first) {
    size_t at = first;
    while (code->tokens[at].token.kind != TOKEN_END &&
           !code_is_any(code, at, WORDS(",", ";", ")", "]", "}")))
        at = code_skip(code, at);
    return at - 1;
}

size_t code_argument(const struct code *code, size_t call, size_t index) {
    size_t at = call + 2;
    for (; index; index--) {
        at = code_expression_end(code, at) + 1;
        if (!code_is(code, at++, ","))
            return 0;
    }
    return code_is(code, at, ")") ? 0 : at;
}

// The bracket that ends the parameters before a function's body, or a condition before a block.
static size_t bracket_before(const struct code *code, size_t brace) {
    size_t at = brace - 1;
    while (code_is_any(code, at, WORDS("const", "noexcept", "override", "mutable")))
        at--;
    return code_is(code, at, ")") ? at : 0;
}

size_t code_function(const struct code *code, size_t at) {
    size_t body = code->tokens[at].body;
    size_t name = body ? code->tokens[bracket_before(code, body)].partner - 1 : 0;
    return code_is_word(code, name) ? name : 0;
}

bool code_uses_function(const struct code *code, size_t name, size_t body) {
    AUTO_FREE char *spelling = code_text(code, name, name);
    for (size_t at = 1; at < code->count; at++) {
        if (!code_is(code, at, spelling) || code->tokens[at].body == body)
            continue;
        bool follows_type = code_is_word(code, at - 1) || code_is(code, at - 1, "*");
        if (at != name && (code->tokens[at].body || !follows_type))
            return true;
    }
    return code->is_partial || strings_contain(&code->hidden_words, spelling);
}

size_t code_line_start(const struct code *code, const char *file, int line) {
    for (size_t at = 1; file && at < code->count; at++) {
        const struct code_token *token = &code->tokens[at];
        if (token->token.line == line && equal(source_file(code->source, token->file)->name, file))
            return at;
    }
    return 0;
}

bool code_same_line(const struct code *code, size_t a, size_t b) {
    return b < code->count && code->tokens[a].token.line == code->tokens[b].token.line &&
           code->tokens[a].file == code->tokens[b].file;
}

static void add_end(struct code *code) {
    *PUSH(code->tokens, code->count) = (struct code_token){.token.start = ""};
}

// For the tokens from `first` on. False if they do not pair.
static bool pair_brackets(struct code *code, size_t first) {
    size_t open = 0;
    for (size_t at = first; at < code->count; at++) {
        size_t body = code->tokens[at].body = code->tokens[open].body;
        code->tokens[at].parent = open;
        if (code_is_any(code, at, WORDS("(", "[", "{"))) {
            if (!body && code_is(code, at, "{") && bracket_before(code, at))
                code->tokens[at].body = at;
            open = at;
        } else if (code_is_any(code, at, WORDS(")", "]", "}"))) {
            if (!open)
                return false;
            code->tokens[at].partner = open;
            code->tokens[open].partner = at;
            open = code->tokens[open].parent;
        }
    }
    return !open;
}

struct code code_read(const struct source *source, const struct strings *built,
                      const struct build_recipe *recipe) {
    struct code code = {.source = source};
    add_end(&code);
    for (size_t i = 0; i <= source->other_count; i++) {
        const struct source *file = source_file(source, i);
        if (file->language && built && !strings_contain(built, file->name))
            continue;
        size_t start = code.count;
        directives_add_tokens(&code, i, recipe);
        if (code.count > MAX_CODE_TOKENS || !pair_brackets(&code, start)) {
            code.count = start;
            code.is_partial = true;
        }
        add_end(&code);
    }
    variables_find(&code);
    return code;
}

void code_free(struct code *code) {
    free(code->tokens);
    free(code->variables);
    strings_free(&code->hidden_words);
    *code = (struct code){0};
}
