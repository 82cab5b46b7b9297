// The statements that beginners most often leave out, or put in the wrong place.
#include "lang/mutants/mutants.h"

// How many sites away a statement may come from.
#define MAX_MOVE 24
// Each variable costs a pass over the function, so only the last declared are tried.
#define MAX_VARIABLES_TRIED 16

static void fill(const struct mending *mending, enum mutation_kind kind, size_t blamed,
                 const char *statement) {
    size_t gap = mending->site->first;
    struct mutation *added = mend_add(mending, kind, gap, gap, "%s", statement);
    const struct token *token = &mending->code->tokens[blamed].token;
    if (added) {
        added->line = token->line;
        added->origin = token->start - added->source->text.data;
    }
}

static bool ends_body(const struct code *code, const struct site *gap) {
    return code_is_any(code, gap->first, WORDS("}", ";"));
}

static bool ends_branch(const struct code *code, const struct site *gap) {
    return ends_body(code, gap) && code_is_any(code, gap->owner, WORDS("if", "else"));
}

// Only declarations come before it in its block.
static bool starts_block(const struct mending *mending, const struct site *gap) {
    const struct code_token *tokens = mending->code->tokens;
    size_t open = tokens[gap->first].parent;
    for (const struct site *site = gap; site > mending->sites.items && (--site)->first > open;)
        if (site->kind != SITE_VALUE)
            return false;
    return !ends_body(mending->code, gap);
}

static bool is_changed(const struct code *code, size_t at) {
    return code_is_any(code, at + 1, WORDS("=", "+=", "-=", "*=", "/=", "++", "--")) ||
           code_is_any(code, at - 1, WORDS("++", "--"));
}

// A variable that the loop changes takes the value that it was given before the loop.
static void mend_reset(const struct mending *mending, const struct variable *variable) {
    const struct code *code = mending->code;
    const struct site *gap = mending->site;
    size_t value = 0;
    bool is_changed_inside = false;
    for (size_t at = MAX(variable->name, code->tokens[gap->first].body); at < gap->loop_end; at++) {
        if (!is_changed(code, at) || !variable_is_at(code, at, variable))
            continue;
        if (at < gap->loop && code_is(code, at + 1, "="))
            value = at + 2;
        is_changed_inside |= at > code->tokens[gap->loop + 1].partner || at > gap->first ||
                             (at > gap->loop && code_is(code, gap->loop, "do"));
    }
    if (!is_changed_inside)
        return;
    size_t end = value ? code_expression_end(code, value) : 0;
    AUTO_FREE char *name = code_text(code, variable->name, variable->name);
    AUTO_FREE char *start = value && end - value < 3 ? code_text(code, value, end) : xstrdup("0");
    AUTO_FREE char *statement = xformat("%s = %s", name, start);
    fill(mending, MUTATION_RESET, gap->loop, statement);
}

static void mend_jump(const struct mending *mending) {
    const struct code *code = mending->code;
    const struct site *gap = mending->site;
    size_t function = code_function(code, gap->first);
    if (gap->loop)
        fill(mending, MUTATION_JUMP, gap->owner, "break");
    if (code_is(code, function, "main") || code_is(code, function - 1, "void"))
        fill(mending, MUTATION_JUMP, gap->owner,
             code_is(code, function - 1, "void") ? "return" : "return 0");
}

// As when 1 is taken for a prime.
static void mend_special(const struct mending *mending, const struct variable *parameter) {
    const struct code *code = mending->code;
    size_t function = code_function(code, mending->site->first);
    if (!function || code_is(code, function, "main") || !code_is(code, parameter->type, "int") ||
        !code_is_any(code, function - 1, WORDS("int", "long", "bool")))
        return;
    AUTO_FREE char *name = code_text(code, parameter->name, parameter->name);
    for (const char *const *test = WORDS("< 1", "< 2", "== 1", "== 2"); *test; test++)
        for (int result = 0; result <= 1; result++) {
            AUTO_FREE char *statement = xformat("if (%s %s) return %d", name, *test, result);
            fill(mending, MUTATION_SPECIAL, function, statement);
        }
}

// Whether a statement would cross just one thing: a brace, or a statement beside it.
static bool is_one_step(const struct mending *mending, const struct site *statement) {
    const struct code *code = mending->code;
    const struct site *gap = mending->site;
    size_t crossed = 0, level = code->tokens[statement->first].parent;
    bool is_level = !code_is(code, gap->first, ";") &&
                    (code_is(code, gap->first, "}") ? code->tokens[gap->first].partner
                                                    : code->tokens[gap->first].parent) == level;
    for (const struct site *site = MIN(gap, statement) + 1; site < MAX(gap, statement); site++)
        crossed += site->kind == SITE_GAP && site->first != statement->first &&
                   (gap < statement || crossed || site->first > statement->last + 2) &&
                   (!is_level || (code->tokens[site->first].parent == level &&
                                  !code_is_any(code, site->first, WORDS(";", "}"))));
    bool is_in_place = gap->first == statement->first || gap->first == statement->last + 1 ||
                       (is_level && gap->first == statement->last + 2);
    return !crossed && !is_in_place;
}

static void mend_move(const struct mending *mending, const struct site *statement) {
    const struct code *code = mending->code;
    const struct site *gap = mending->site;
    if (statement->kind != SITE_EFFECT ||
        code_is(code, code->tokens[statement->first].parent, "(") ||
        code->tokens[statement->first].body != code->tokens[gap->first - 1].body ||
        (!gap->loop && code_is_any(code, statement->first, WORDS("break", "continue"))) ||
        !is_one_step(mending, statement))
        return;
    for (size_t at = statement->first; at <= statement->last; at++) {
        const struct variable *variable = variable_at(code, at);
        if (variable && !site_sees(code, gap, variable))
            return;
    }
    AUTO_FREE char *text = code_text(code, statement->first, statement->last);
    fill(mending, MUTATION_MOVE, statement->first, text);
}

void mend_gap(const struct mending *mending) {
    const struct code *code = mending->code;
    const struct site *gap = mending->site;
    bool is_first = starts_block(mending, gap);
    size_t body = code->tokens[gap->first].body;
    bool may_reset = gap->loop && ((is_first && gap->owner == gap->loop) || ends_branch(code, gap));
    for (size_t i = code->variable_count, tried = 0; tried < MAX_VARIABLES_TRIED && i--;) {
        const struct variable *variable = &code->variables[i];
        if (variable->pointers || variable->dimensions || !site_sees(code, gap, variable))
            continue;
        tried++;
        if (may_reset && variable->name < gap->loop)
            mend_reset(mending, variable);
        if (is_first && code->tokens[gap->first].parent == body && variable->scope == body &&
            variable->name < body)
            mend_special(mending, variable);
    }
    if (ends_branch(code, gap))
        mend_jump(mending);
    size_t index = gap - mending->sites.items;
    for (size_t i = index - MIN(index, MAX_MOVE); i < MIN(index + MAX_MOVE, mending->sites.count);
         i++)
        mend_move(mending, &mending->sites.items[i]);
}
