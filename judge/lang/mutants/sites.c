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
    size_t owner, loop; // as in a site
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
        *PUSH(walk->sites.items, walk->sites.count) =
            (struct site){kind, first, last, .owner = walk->owner, .loop = walk->loop};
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
    if (code_is_any(code, at, WORDS("if", "for", "while", "do", "switch", "{", "return")))
        return false;
    size_t end = find_end(code, at, ";");
    for (size_t i = 0; i < code->variable_count; i++)
        if (code->variables[i].type >= at && code->variables[i].type < end)
            return true;
    return code_is_word(code, at) && code_is_word(code, at + 1);
}

static bool is_label(const struct code *code, size_t at) {
    return code_is(code, at, "case") || (code_is_word(code, at) && code_is(code, at + 1, ":"));
}

static void walk_block(struct walk *walk, size_t open) {
    const struct code *code = walk->code;
    for (size_t at = open + 1, close = code->tokens[open].partner; at < close;) {
        bool takes_else = false;
        if (!starts_declaration(code, at) && !is_label(code, at) &&
            !code_is_any(code, at, WORDS(";", "else")) && !has_directive(code, at - 1, at))
            add_site(walk, SITE_GAP, at, at);
        size_t next = walk_statement(walk, at, &takes_else);
        if (takes_else && next < close && !starts_declaration(code, next) &&
            !code_is_any(code, next, WORDS("case", "default")) &&
            !has_directive(code, next - 1, next))
            add_site(walk, SITE_ELSE, next - 1, next - 1);
        at = MAX(next, at + 1);
    }
    add_site(walk, SITE_GAP, code->tokens[open].partner, code->tokens[open].partner);
}

// Whether the statement from `at` up to `next` is just this site, and no jump.
static bool goes_on(const struct code *code, const struct site *site, size_t at, size_t next) {
    return site->kind == SITE_EFFECT && site->first == at && site->last + 2 == next &&
           !code_is_any(code, at, WORDS("return", "break", "continue"));
}

// The statement at `at`, which belongs to the keyword `owner`.
static size_t walk_body(struct walk *walk, size_t owner, size_t at, bool *takes_else) {
    const struct code *code = walk->code;
    size_t outer_owner = walk->owner, outer_loop = walk->loop, before = walk->sites.count;
    walk->owner = owner;
    if (code_is_any(code, owner, WORDS("for", "while", "do")))
        walk->loop = owner;
    size_t next = walk_statement(walk, at, takes_else);
    if (walk->sites.count == before + 1 && goes_on(code, &walk->sites.items[before], at, next))
        add_site(walk, SITE_GAP, next - 1, next - 1);
    for (size_t i = before; walk->loop == owner && i < walk->sites.count; i++)
        if (walk->sites.items[i].loop == owner)
            walk->sites.items[i].loop_end = next - 1;
    walk->owner = outer_owner;
    walk->loop = outer_loop;
    return next;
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
    size_t next = walk_body(walk, at, close + 1, &ignored);
    if (!code_is(code, at, "if"))
        return next;
    if (code_is(code, next, "else"))
        return walk_body(walk, next, next + 1, takes_else);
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
        next = walk_body(walk, at, at + 1, &ignored);
        next = walk_statement(walk, next, &ignored);
    } else if (is_label(code, at)) {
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

// A loop without braces is taken to end at its first semicolon or block.
bool site_sees(const struct code *code, const struct site *site, const struct variable *variable) {
    if (variable->last + 1 >= site->first ||
        (site->kind == SITE_VALUE && variable->last + 2 == site->first))
        return false;
    if (!variable->scope)
        return code->tokens[variable->name].file == code->tokens[site->first].file;
    size_t end = code->tokens[variable->scope].partner, open = code->tokens[variable->name].parent;
    if (code_is(code, open, "(") && code_is(code, open - 1, "for"))
        for (end = open; !code_is_any(code, end, WORDS(";", "}", ""));)
            end = code_is(code, end, "{") ? code->tokens[end].partner : code_skip(code, end);
    return site->first < end;
}

struct site_list sites_find(const struct code *code) {
    struct walk walk = {.code = code};
    for (size_t at = 1; at < code->count; at++)
        if (code->tokens[at].body == at)
            walk_block(&walk, at);
    return walk.sites;
}
