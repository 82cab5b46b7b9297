// Walks the statements of each function. What it takes for an expression may be none, such as a
// macro that opens a loop; the compiler then refuses that site.
#include "lang/mutants/mutants.h"

enum {
    MAX_DEPTH = 100,
    // A site is copied once for each of its mutations.
    MAX_SITE_TOKENS = 160,
};

struct walk {
    const struct code *code;
    struct site_list sites;
    int depth;
};

// A copy is made of tokens, so it would lose a directive between them.
static bool has_directive(const struct code *code, size_t first, size_t last) {
    for (size_t at = first; at < last; at++) {
        const char *gap = code->tokens[at].token.start + code->tokens[at].token.length;
        if (memchr(gap, '#', code->tokens[at + 1].token.start - gap))
            return true;
    }
    return false;
}

static void add_site(struct walk *walk, enum site_kind kind, size_t first, size_t last) {
    if (first <= last && last - first < MAX_SITE_TOKENS && !has_directive(walk->code, first, last))
        *PUSH(walk->sites.items, walk->sites.count) = (struct site){kind, first, last};
}

// The next of these at this depth, or else the bracket that closes it.
static size_t find_end(const struct code *code, size_t at, const char *spelling) {
    while (!code_is_any(code, at, WORDS(spelling, ")", "]", "}", "")))
        at = code_skip(code, at);
    return at;
}

// A constant may size an array or label a case, so its value must stay one.
static void add_simple(struct walk *walk, size_t first, size_t last) {
    const struct code *code = walk->code;
    bool declares = false;
    for (size_t i = 0; i < code->variable_count; i++) {
        const struct variable *variable = &code->variables[i];
        if (variable->name < first || variable->name > last)
            continue;
        declares = true;
        size_t value = variable->last + 2;
        if (variable->is_local && !variable->dimensions && code_is(code, value - 1, "=") &&
            code->tokens[variable->name].parent == code->tokens[first].parent &&
            !code_is(code, value, "{") &&
            !code_has(code, first, variable->type, WORDS("const", "constexpr", "auto")))
            add_site(walk, SITE_VALUE, value, code_expression_end(code, value));
    }
    bool starts_with_type = code_is_word(code, first) && code_is_word(code, first + 1) &&
                            !code_is(code, first, "return");
    if (!declares && !starts_with_type && !code_has(code, first, last, WORDS("{")))
        add_site(walk, SITE_EFFECT, first, last);
}

static void add_for(struct walk *walk, size_t open) {
    const struct code *code = walk->code;
    size_t first = find_end(code, open + 1, ";");
    size_t second = code_is(code, first, ";") ? find_end(code, first + 1, ";") : 0;
    if (!code_is(code, second, ";"))
        return;
    add_simple(walk, open + 1, first - 1);
    add_site(walk, SITE_CONDITION, first + 1, second - 1);
    add_site(walk, SITE_EFFECT, second + 1, code->tokens[open].partner - 1);
}

static size_t walk_statement(struct walk *walk, size_t at, bool *takes_else);

static bool starts_declaration(const struct code *code, size_t at) {
    for (size_t i = 0; i < code->variable_count; i++)
        if (code->variables[i].type >= at && code->variables[i].type < find_end(code, at, ";"))
            return !code_is_any(code, at, WORDS("if", "for", "while", "do", "switch", "{"));
    return false;
}

static void walk_block(struct walk *walk, size_t open) {
    const struct code *code = walk->code;
    for (size_t at = open + 1, close = code->tokens[open].partner; at < close;) {
        bool takes_else = false;
        size_t next = walk_statement(walk, at, &takes_else);
        if (takes_else && next < close && !starts_declaration(code, next) &&
            !code_is_any(code, next, WORDS("case", "default")) &&
            !has_directive(code, next - 1, next))
            add_site(walk, SITE_ELSE, next - 1, next - 1);
        at = MAX(next, at + 1);
    }
}

static size_t walk_controlled(struct walk *walk, size_t at, bool *takes_else) {
    const struct code *code = walk->code;
    size_t close = code->tokens[at + 1].partner;
    if (code_is(code, at, "for"))
        add_for(walk, at + 1);
    else
        add_site(walk, code_is(code, at, "switch") ? SITE_VALUE : SITE_CONDITION, at + 2,
                 close - 1);
    bool ignored = false;
    size_t next = walk_statement(walk, close + 1, &ignored);
    if (!code_is(code, at, "if"))
        return next;
    if (code_is(code, next, "else"))
        return walk_statement(walk, next + 1, takes_else);
    // After `if (a) if (b) f();`, an else would go to the inner one.
    *takes_else = !code_is_any(code, close + 1, WORDS("if", "for", "while"));
    return next;
}

// Returns the token after the statement. `takes_else` is set if it is an `if` that could go on.
static size_t walk_statement(struct walk *walk, size_t at, bool *takes_else) {
    const struct code *code = walk->code;
    size_t next;
    bool ignored = false;
    if (++walk->depth > MAX_DEPTH) {
        next = find_end(code, at, "}");
    } else if (code_is(code, at, "{")) {
        walk_block(walk, at);
        next = code_skip(code, at);
    } else if (code_is_any(code, at, WORDS("if", "for", "while", "switch")) &&
               code_is(code, at + 1, "(")) {
        next = walk_controlled(walk, at, takes_else);
    } else if (code_is(code, at, "do")) {
        next = walk_statement(walk, at + 1, &ignored);
        next = walk_statement(walk, next, &ignored);
    } else if (code_is(code, at, "case") ||
               (code_is_word(code, at) && code_is(code, at + 1, ":"))) {
        next = find_end(code, at, ":");
        next += code_is(code, next, ":");
    } else {
        next = find_end(code, at, ";");
        if (code_is(code, next, ";"))
            add_simple(walk, at, next++ - 1);
    }
    walk->depth--;
    return next;
}

struct site_list sites_find(const struct code *code) {
    struct walk walk = {.code = code};
    for (size_t at = 1; at < code->count; at++)
        if (code->tokens[at].body == at)
            walk_block(&walk, at);
    return walk.sites;
}
