#include "value/formula.h"

#include <ctype.h>

enum {
    MAX_FORMULA_LENGTH = 200
};

enum operation {
    NUMBER,
    VARIABLE,
    ADD = '+',
    SUBTRACT = '-',
    MULTIPLY = '*',
    DIVIDE = '/',
};

struct formula {
    enum operation operation;
    int64_t number; // or the variable's slot
    struct formula *left, *right;
    char *text; // of a whole formula
};

struct parser {
    const char *at;
    const struct variables *variables;
    struct error *error;
    bool failed;
};

static struct formula *make(struct formula formula) {
    return memcpy(xmalloc(sizeof formula), &formula, sizeof formula);
}

static struct formula *number(int64_t value) {
    return make((struct formula){.operation = NUMBER, .number = value});
}

static struct formula *combine(enum operation operation, struct formula *left,
                               struct formula *right) {
    return make((struct formula){.operation = operation, .left = left, .right = right});
}

// Keeps the first error, and returns a stand-in so that parsing can unwind.
static struct formula *expected(struct parser *parser, const char *what) {
    if (!parser->failed)
        fail(parser->error, ERROR_INPUT, "expected %s at %s%s", what, *parser->at ? "" : "the end",
             parser->at);
    parser->failed = true;
    return number(1);
}

static struct formula *parse_variable(struct parser *parser) {
    const char *start = parser->at;
    while (isalnum((unsigned char)*parser->at) || *parser->at == '_')
        parser->at++;
    const char *closer = NULL;
    if (*parser->at == '(' || *parser->at == '[')
        closer = strchr(parser->at, *parser->at == '(' ? ')' : ']');
    if (closer)
        parser->at = closer + 1;
    AUTO_FREE char *name = xstrndup(start, parser->at - start);
    AUTO_BUFFER struct buffer known = {0};
    for (int64_t slot = 0; slot < SLOT_COUNT; slot++) {
        const char *candidate = parser->variables->names[slot];
        if (equal(candidate, name))
            return make((struct formula){.operation = VARIABLE, .number = slot});
        if (*candidate)
            buffer_printf(&known, "%s%s", known.length ? ", " : "", candidate);
    }
    if (!parser->failed)
        fail(parser->error, ERROR_INPUT, "%s is not an earlier integer or length; %s%s", name,
             known.length ? "here a bound may use " : "there is none before it",
             buffer_string(&known));
    parser->failed = true;
    return number(1);
}

static struct formula *parse_sum(struct parser *parser);

static struct formula *parse_factor(struct parser *parser) {
    if (isalpha((unsigned char)*parser->at) || *parser->at == '_')
        return parse_variable(parser);
    if (*parser->at == '-') {
        parser->at++;
        return combine(SUBTRACT, number(0), parse_factor(parser));
    }
    if (*parser->at == '(') {
        parser->at++;
        struct formula *inner = parse_sum(parser);
        if (*parser->at != ')')
            return combine(ADD, inner, expected(parser, "a closing bracket"));
        parser->at++;
        return inner;
    }
    AUTO_FREE char *digits = xstrndup(parser->at, strspn(parser->at, DIGIT_SET));
    int64_t value;
    if (!parse_integer(digits, &value))
        return expected(parser, "a name or a whole number");
    parser->at += strlen(digits);
    return number(value);
}

static struct formula *parse_product(struct parser *parser) {
    struct formula *product = parse_factor(parser);
    while (*parser->at == '*' || *parser->at == '/') {
        enum operation operation = (enum operation)parser->at[0];
        const char *operand = ++parser->at;
        struct formula *factor = parse_factor(parser);
        if (operation == DIVIDE && (factor->operation != NUMBER || !factor->number)) {
            parser->at = operand;
            formula_free(factor);
            return combine(ADD, product, expected(parser, "a positive number to divide by"));
        }
        product = combine(operation, product, factor);
    }
    return product;
}

static struct formula *parse_sum(struct parser *parser) {
    struct formula *sum = parse_product(parser);
    while (*parser->at == '+' || *parser->at == '-') {
        enum operation operation = (enum operation)parser->at[0];
        parser->at++;
        sum = combine(operation, sum, parse_product(parser));
    }
    return sum;
}

struct formula *formula_parse(const char *text, const struct variables *variables,
                              struct error *error) {
    if (strlen(text) > MAX_FORMULA_LENGTH) {
        fail(error, ERROR_INPUT, "a bound has at most %d characters", MAX_FORMULA_LENGTH);
        return NULL;
    }
    AUTO_FREE char *packed = replace_all(text, " ", "");
    struct parser parser = {.at = packed, .variables = variables, .error = error};
    struct formula *formula = parse_sum(&parser);
    if (*parser.at)
        formula_free(expected(&parser, "+, -, * or /"));
    formula->text = xstrdup(text);
    if (!parser.failed)
        return formula;
    formula_free(formula);
    return NULL;
}

struct formula *formula_times(struct formula *formula, int64_t factor) {
    return combine(MULTIPLY, formula, number(factor));
}

void formula_free(struct formula *formula) {
    if (!formula)
        return;
    formula_free(formula->left);
    formula_free(formula->right);
    free(formula->text);
    free(formula);
}

const char *formula_text(const struct formula *formula) {
    return formula->text ? formula->text : formula_text(formula->left);
}

static int64_t apply(enum operation operation, __int128 left, __int128 right) {
    __int128 result = left * right;
    if (operation == ADD)
        result = left + right;
    else if (operation == SUBTRACT)
        result = left - right;
    else if (operation == DIVIDE)
        result = left / right;
    return (int64_t)MAX(INT64_MIN, MIN(result, INT64_MAX));
}

int64_t formula_value(const struct formula *formula, const struct scope *scope) {
    if (formula->operation == NUMBER)
        return formula->number;
    if (formula->operation == VARIABLE)
        return scope->slots[formula->number];
    return apply(formula->operation, formula_value(formula->left, scope),
                 formula_value(formula->right, scope));
}

struct range formula_range(const struct formula *formula, const struct variables *variables) {
    if (formula->operation == NUMBER)
        return (struct range){formula->number, formula->number};
    if (formula->operation == VARIABLE)
        return variables->ranges[formula->number];
    struct range left = formula_range(formula->left, variables);
    struct range right = formula_range(formula->right, variables);
    struct range range = {INT64_MAX, INT64_MIN};
    for (int corner = 0; corner < 4; corner++) {
        int64_t value = apply(formula->operation, corner & 1 ? left.high : left.low,
                              corner & 2 ? right.high : right.low);
        range = (struct range){MIN(range.low, value), MAX(range.high, value)};
    }
    return range;
}

bool formula_uses(const struct formula *formula, size_t slot) {
    if (!formula)
        return false;
    if (formula->operation == VARIABLE)
        return formula->number == (int64_t)slot;
    return formula_uses(formula->left, slot) || formula_uses(formula->right, slot);
}
