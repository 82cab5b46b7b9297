// The changes with which beginners most often mend a program, beyond the slips of operators.c.
// They go by spelling, and the compiler drops those that make no sense.
#include "lang/mutants/mutants.h"

#include <ctype.h>
#include <stdio.h>

// How many others are tried in the place of a variable or a bound.
#define MAX_OTHERS 6
// Far more than can be tried.
#define MAX_MENDS 10000

static const struct mend {
    const char *from, *to[6];
} mends[] = {
    {"<", {"< -1 +", "< 2 +", ">="}},
    {"<=", {"<= 1 +", "<= -2 +", ">=", "=="}},
    {">", {"> 1 +", "> -2 +", "<="}},
    {">=", {">= -1 +", ">= 2 +", "<=", "=="}},
    {"==", {"<=", ">="}},
    {"!=", {"<", ">"}},
    {"=", {"+=", "= 1 +", "= -1 +"}},
    {"[", {"[ 1 +", "[ -1 +"}},
    {"/", {"%", "* 1.0 /"}},
    {"*", {"/", "* 1LL *"}},
    {"+", {"*"}},
    {"-=", {"="}},
    {"'0'", {"0"}},
    {"'\\n'", {"EOF", "0"}},
};

// One misunderstanding is often written out several times in a condition.
static const char *const repeated[][2] = {{"<", "<="},  {"<=", "<"},  {">", ">="},  {">=", ">"},
                                          {"<", ">"},   {">", "<"},   {"&&", "||"}, {"||", "&&"},
                                          {"==", "!="}, {"!=", "=="}, {"=", "=="}};

struct mutation *mend_add(const struct mending *mending, enum mutation_kind kind, size_t first,
                          size_t last, const char *format, ...) {
    const struct code_token *tokens = mending->code->tokens;
    const struct source *file = source_file(mending->code->source, tokens[first].file);
    const char *start = tokens[first].token.start;
    struct mutation mutation = {file, start - file->text.data,
                                tokens[last].token.start + tokens[last].token.length - start,
                                .line = tokens[first].token.line, .kind = kind};
    if (mending->site->kind == SITE_GAP)
        mutation.length = 0;
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(mutation.replacement, sizeof mutation.replacement, format, arguments);
    va_end(arguments);
    if ((size_t)length >= sizeof mutation.replacement || mending->mutations->count >= MAX_MENDS)
        return NULL;
    struct mutation *added = PUSH(mending->mutations->items, mending->mutations->count);
    *added = mutation;
    return added;
}

static bool is_fraction(const struct code *code, size_t at) {
    const struct variable *variable = variable_at(code, at);
    return variable && code_is_any(code, variable->type, WORDS("float", "double"));
}

// Whether a change is sure not to compile, which would cost another build.
static bool is_ill_typed(const struct mending *mending, size_t at, const char *to) {
    const struct code *code = mending->code;
    const struct variable *before = variable_at(code, at - 1);
    bool has_fraction = false, is_in_index = false;
    for (size_t i = mending->site->first; i <= mending->site->last; i++)
        has_fraction |= is_fraction(code, i) ||
                        memchr(code->tokens[i].token.start, '.', code->tokens[i].token.length);
    for (size_t open = at; (open = code->tokens[open].parent) >= mending->site->first;)
        is_in_index |= code_is(code, open, "[");
    return code_is_any(code, at + 1, WORDS(")", "*")) || (equal(to, "%") && has_fraction) ||
           (strchr(to, '.') && (is_in_index || code_has(code, mending->site->first,
                                                        mending->site->last, WORDS("%")))) ||
           (before && before->pointers + before->dimensions && !code_is(code, at, "["));
}

static bool is_arithmetic(const char *text) {
    return is_one_of(text, WORDS("+", "-", "*", "/", "%", "(-1)", "min", "max")) ||
           isdigit((unsigned char)*text);
}

// A test for one value that becomes a test for a range lets in other values.
static enum mutation_kind kind_of(const char *from, const char *to) {
    if (ends_with(to, " +"))
        return MUTATION_SHIFT;
    return is_arithmetic(to) || is_one_of(from, WORDS("==", "!=")) ? MUTATION_VALUE : MUTATION_SLIP;
}

static void mend_operator(const struct mending *mending, size_t at) {
    const struct code *code = mending->code;
    const struct site *site = mending->site;
    // A lone number is moved by one already, and a fraction is never off by one.
    bool may_shift =
        !(code->tokens[at + 1].token.kind == TOKEN_NUMBER &&
          (at + 1 == site->last || code_is_any(code, at + 2, WORDS("]", ")", "&&", "||", ",")))) &&
        !is_fraction(code, at - 1) && !is_fraction(code, at + 1);
    bool is_binary = at > site->first && (code->tokens[at - 1].token.kind != TOKEN_PUNCTUATION ||
                                          code_is_any(code, at - 1, WORDS(")", "]")));
    for (const struct mend *mend = mends; mend < mends + COUNT(mends); mend++) {
        if (!code_is(code, at, mend->from) || !(is_binary || *mend->from == '\''))
            continue;
        for (const char *const *to = mend->to; *to; to++)
            if (*mend->from == '\'' ||
                ((may_shift || !ends_with(*to, " +")) && !is_ill_typed(mending, at, *to)))
                mend_add(mending, kind_of(mend->from, *to), at, at, "%s", *to);
    }
    for (size_t i = 0; site->kind == SITE_CONDITION && i < COUNT(repeated); i++) {
        const char *const *from = WORDS(repeated[i][0]);
        if (!code_is(code, at, *from) || code_has(code, site->first, at - 1, from) ||
            !(equal(*from, "=") || code_has(code, at + 1, site->last, from)))
            continue;
        struct mutation *added = mend_add(mending, MUTATION_SLIP, at, at, "%s", repeated[i][1]);
        if (added)
            added->is_throughout = true;
    }
}

// What a sum, a product, a least or a greatest value starts as.
static void mend_start(const struct mending *mending, size_t at) {
    const struct code *code = mending->code;
    if (code->tokens[at].token.kind != TOKEN_NUMBER || !code_is(code, at - 1, "=") ||
        at != mending->site->last || code_is(code, code->tokens[at].parent, "("))
        return;
    mend_add(mending, MUTATION_VALUE, at, at, "(-2147483647)");
    mend_add(mending, MUTATION_VALUE, at, at, "2147483647");
    if (!code_is_any(code, at, WORDS("0", "1")))
        mend_add(mending, MUTATION_VALUE, at, at, "0");
}

// As in `scanf("%d %d", &rows, &columns)`.
static void mend_order(const struct mending *mending, size_t comma) {
    const struct code *code = mending->code;
    size_t open = code->tokens[comma].parent, first = comma;
    if (!code_is(code, comma, ",") || !code_is(code, open, "(") || open < mending->site->first)
        return;
    while (first - 1 > open &&
           !(code_is(code, first - 1, ",") && code->tokens[first - 1].parent == open))
        first--;
    size_t last = code_expression_end(code, comma + 1);
    if (first == comma || last == comma || code_is_string(code, first))
        return;
    AUTO_FREE char *left = code_text(code, first, comma - 1);
    AUTO_FREE char *right = code_text(code, comma + 1, last);
    mend_add(mending, MUTATION_SLIP, first, last, "%s, %s", right, left);
}

static bool is_number(const struct code *code, size_t at) {
    const struct variable *variable = variable_at(code, at);
    return variable && !variable->pointers && !variable->dimensions &&
           code_is_any(code, variable->type, WORDS("int", "long", "float", "double"));
}

// As in `area = base * height / 2`, where either may be negative.
static void mend_sign(const struct mending *mending) {
    const struct code *code = mending->code;
    size_t first = mending->site->first, last = mending->site->last;
    first += mending->site->kind == SITE_EFFECT ? 2 : 0;
    if (first >= last || !code_is(code, first - 1, "=") || !is_number(code, first - 2) ||
        code_expression_end(code, first) != last || !code_has(code, first, last, WORDS("*", "-")))
        return;
    AUTO_FREE char *value = code_text(code, first, last);
    mend_add(mending, MUTATION_SIGN, first, last, "__builtin_fabs(%s)", value);
}

// The last token of a variable with all its indices; 0 if there is none here.
static size_t element_end(const struct code *code, size_t at) {
    const struct variable *variable = variable_at(code, at);
    if (!variable || variable->pointers)
        return 0;
    for (int i = 0; i < variable->dimensions; i++) {
        if (!code_is(code, at + 1, "["))
            return 0;
        at = code->tokens[at + 1].partner;
    }
    return at;
}

// As in `sum = sums[i]`.
static void mend_direction(const struct mending *mending) {
    const struct code *code = mending->code;
    size_t first = mending->site->first, last = mending->site->last, end = element_end(code, first);
    if (!end || !code_is(code, end + 1, "=") || element_end(code, end + 2) != last)
        return;
    AUTO_FREE char *left = code_text(code, first, end), *right = code_text(code, end + 2, last);
    mend_add(mending, MUTATION_SLIP, first, last, "%s = %s", right, left);
}

// As in `'x' >= 65`, where x is a variable.
static void mend_quotes(const struct mending *mending, size_t at) {
    const struct code *code = mending->code;
    const struct token *token = &code->tokens[at].token;
    if (token->length != 3 || *token->start != '\'')
        return;
    const char name[] = {token->start[1], 0};
    for (size_t i = 0; i < code->variable_count; i++) {
        if (!code_is(code, code->variables[i].name, name) ||
            !site_sees(code, mending->site, &code->variables[i]))
            continue;
        struct mutation *added = mend_add(mending, MUTATION_SLIP, at, at, "%s", name);
        if (added)
            added->is_throughout = true;
        return;
    }
}

static void mend_statement(const struct mending *mending) {
    const struct code *code = mending->code;
    size_t first = mending->site->first, last = mending->site->last;
    AUTO_FREE char *word = code_text(code, first, first);
    if (mending->site->kind == SITE_ELSE) {
        // The line to look at is that of the statement which follows.
        struct mutation *added = mend_add(mending, MUTATION_SLIP, first, first, "%s else", word);
        if (added)
            added->line = code->tokens[first + 1].token.line;
        return;
    }
    if (mending->site->kind != SITE_EFFECT || code_is(code, code->tokens[first].parent, "("))
        return;
    mend_add(mending, MUTATION_DROP, first, last, "%s", "");
    size_t function = code_function(code, first);
    if (function && code_is(code, function, word) && !code_is(code, function - 1, "void"))
        mend_add(mending, MUTATION_SLIP, first, first, "return %s", word);
}

static bool have_one_type(const struct code *code, const struct variable *a,
                          const struct variable *b) {
    AUTO_FREE char *type = code_text(code, a->type, a->type);
    return code_is(code, b->type, type) &&
           a->pointers + a->dimensions == b->pointers + b->dimensions;
}

static void mend_variable(const struct mending *mending, size_t at) {
    const struct code *code = mending->code;
    const struct variable *used = variable_at(code, at);
    int left = MAX_OTHERS;
    for (size_t i = code->variable_count; used && left && i--;) {
        const struct variable *other = &code->variables[i];
        if (other == used || !site_sees(code, mending->site, other) ||
            !have_one_type(code, used, other))
            continue;
        AUTO_FREE char *name = code_text(code, other->name, other->name);
        mend_add(mending, MUTATION_NAME, at, at, "%s", name);
        left--;
    }
}

// As in `i < 100`, where only n items were read.
static void mend_bound(const struct mending *mending, size_t at) {
    const struct code *code = mending->code;
    if (code->tokens[at].token.kind != TOKEN_NUMBER || code->tokens[at].token.length < 2 ||
        !code_is_any(code, at - 1, WORDS("<", "<=")) || !code_is(code, at + 1, ";"))
        return;
    int left = MAX_OTHERS;
    for (size_t i = 0; left && i < code->variable_count; i++) {
        const struct variable *other = &code->variables[i];
        if (!is_number(code, other->name) || !site_sees(code, mending->site, other))
            continue;
        AUTO_FREE char *name = code_text(code, other->name, other->name);
        mend_add(mending, MUTATION_SLIP, at, at, "%s", name);
        left--;
    }
}

// The order is total, so that every C library sorts alike.
static int compare_mutations(const void *first, const void *second) {
    const struct mutation *a = first, *b = second;
    if (a->kind != b->kind)
        return a->kind < b->kind ? -1 : 1;
    if (a->source != b->source)
        return strcmp(a->source->name, b->source->name);
    if (a->offset != b->offset)
        return a->offset < b->offset ? -1 : 1;
    if (a->is_throughout != b->is_throughout)
        return a->is_throughout ? -1 : 1;
    int order = strcmp(a->replacement, b->replacement);
    return order ? order : (a->origin > b->origin) - (a->origin < b->origin);
}

void list_mends(const struct code *code, bool is_bold, struct mutations *mutations) {
    for (size_t i = 0; i <= code->source->other_count; i++)
        if (source_file(code->source, i)->language)
            list_mutations(source_file(code->source, i), mutations);
    for (size_t i = 0; i < mutations->count; i++)
        if (is_arithmetic(mutations->items[i].replacement))
            mutations->items[i].kind = MUTATION_VALUE;
    struct mending mending = {.code = code, .sites = sites_find(code), .mutations = mutations};
    for (size_t i = 0; i < mending.sites.count && mutations->count < MAX_MENDS; i++) {
        mending.site = &mending.sites.items[i];
        if (mending.site->kind == SITE_GAP) {
            mend_gap(&mending);
            continue;
        }
        mend_statement(&mending);
        mend_sign(&mending);
        mend_direction(&mending);
        for (size_t at = mending.site->first; at <= mending.site->last; at++) {
            mend_operator(&mending, at);
            mend_start(&mending, at);
            mend_order(&mending, at);
            mend_quotes(&mending, at);
            mend_bound(&mending, at);
            mend_variable(&mending, at);
        }
    }
    free(mending.sites.items);
    size_t kept = 0;
    for (size_t i = 0; i < mutations->count; i++) {
        enum mutation_kind kind = mutations->items[i].kind;
        if (is_bold || kind < MUTATION_VALUE || kind > MUTATION_DROP)
            mutations->items[kept++] = mutations->items[i];
    }
    mutations->count = kept;
    if (kept)
        qsort(mutations->items, mutations->count, sizeof *mutations->items, compare_mutations);
}
