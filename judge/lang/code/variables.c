// Finds the plain declarations, such as "static int n, *rows[9];". Those with templates, references
// or brackets round the name are passed over.
#include "lang/code/code.h"

// Looking a name up takes time in proportion to this.
#define MAX_VARIABLES 500

static const char *const *const not_types =
    WORDS("return", "else", "goto", "case", "do", "sizeof", "typedef", "delete", "new", "throw",
          "using", "namespace", "class", "operator", "co_return", "template", "friend");

// Whether a brace opens statements, rather than the members of a struct or an initialiser.
static bool opens_block(const struct code *code, size_t brace) {
    if (!code_is(code, brace, "{") || !code->tokens[brace].body)
        return false;
    return code->tokens[brace].body == brace ||
           code_is_any(code, brace - 1, WORDS(")", "else", "do", "try", ";", "}", ":")) ||
           (code_is(code, brace - 1, "{") && opens_block(code, brace - 1));
}

static size_t skip_attributes(const struct code *code, size_t at) {
    while (code_is_any(code, at, WORDS("__attribute__", "__attribute", "_Alignas", "alignas")) &&
           code_is(code, at + 1, "("))
        at = code_skip(code, at + 1);
    return at;
}

// The last word of the type that starts here; 0 if no declaration does.
static size_t type_end(const struct code *code, size_t first) {
    size_t at = skip_attributes(code, first), last = 0, before_last = 0;
    for (; code_is_word(code, at) && !code_is_any(code, at, not_types);
         at = skip_attributes(code, at + 1)) {
        before_last = last;
        last = at;
    }
    if (code_is(code, at, "*"))
        return last;
    bool names_only_a_tag = code_is_any(code, before_last, WORDS("struct", "union", "enum"));
    return !names_only_a_tag && !code_is_word(code, at) ? before_last : 0;
}

// As in "int s = s;". A call's brackets are passed over, since it may be a macro that takes a size.
static bool is_set_from_itself(const struct code *code, const struct variable *variable,
                               size_t first, size_t last) {
    if (variable->dimensions ||
        code_has(code, first, last, WORDS("sizeof", "&", "=", "?", "[", "{", "new", "::", "<")))
        return false;
    for (size_t at = first; at <= last; at++) {
        if (code_is_word(code, at) && code_is(code, at + 1, "("))
            at = code->tokens[at + 1].partner;
        else if (variable_is_at(code, at, variable))
            return true;
    }
    return false;
}

// Returns the token after the declarator and its initialiser; 0 if it is not a plain one.
static size_t add_declarator(struct code *code, size_t at, struct variable variable) {
    for (at = skip_attributes(code, at); code_is_any(code, at, WORDS("*", "const"));
         at = skip_attributes(code, at + 1))
        variable.pointers += code_is(code, at, "*");
    if (!code_is_word(code, at) || code->variable_count == MAX_VARIABLES)
        return 0;
    variable.name = at++;
    for (; code_is(code, at, "["); at = code_skip(code, at))
        variable.dimensions++;
    at = skip_attributes(code, at);
    if (!code_is_any(code, at, WORDS("=", ",", ";", ")")))
        return 0;
    variable.last = at - 1;
    size_t end = code_expression_end(code, at);
    struct variable *added = PUSH(code->variables, code->variable_count);
    *added = variable;
    if (code_is(code, at, "=")) {
        added->is_unset = variable.is_unset && is_set_from_itself(code, added, at + 1, end);
        added->last = added->is_unset ? end : added->last;
    }
    return end + 1;
}

static void add_declaration(struct code *code, size_t first, struct variable variable) {
    variable.type = type_end(code, first);
    if (!variable.type)
        return;
    // "a * b;" declares nothing if a is a variable.
    if (variable_at(code, variable.type))
        return;
    variable.is_local &= !code_has(code, first, variable.type, WORDS("static", "extern"));
    variable.is_unset = variable.is_local && !code_has(code, first, variable.type, WORDS("auto"));
    bool is_parameter = !code->tokens[first].body && variable.scope;
    size_t at = variable.type;
    do
        at = add_declarator(code, at + 1, variable);
    while (!is_parameter && code_is(code, at, ","));
}

void variables_find(struct code *code) {
    for (size_t at = 1; at < code->count; at++) {
        if (!code_is_word(code, at))
            continue;
        size_t parent = code->tokens[at].parent, after = code->tokens[parent].partner + 1;
        bool starts_statement = code_is_any(code, at - 1, WORDS("", ";", "{", "}"));
        if (starts_statement && (!parent || opens_block(code, parent))) {
            add_declaration(code, at, (struct variable){.scope = parent, .is_local = parent});
        } else if (parent == at - 1 && code_is(code, at - 2, "for")) {
            size_t scope = code_is(code, after, "{") ? after : code->tokens[parent].parent;
            add_declaration(code, at, (struct variable){.scope = scope, .is_local = true});
        } else if (parent && code->tokens[after].body == after &&
                   code_is_any(code, at - 1, WORDS("(", ","))) {
            add_declaration(code, at, (struct variable){.scope = after});
        }
    }
}

static bool is_in_sight(const struct code *code, size_t at, const struct variable *variable) {
    const struct token *word = &code->tokens[at].token, *name = &code->tokens[variable->name].token;
    if (variable->name > at || (variable->scope && at > code->tokens[variable->scope].partner))
        return false;
    return name->length == word->length && memcmp(name->start, word->start, name->length) == 0;
}

const struct variable *variable_at(const struct code *code, size_t at) {
    if (!code_is_word(code, at) || code_is_any(code, at - 1, WORDS(".", "->")))
        return NULL;
    for (size_t i = code->variable_count; i--;)
        if (is_in_sight(code, at, &code->variables[i]))
            return &code->variables[i];
    return NULL;
}

bool variable_is_at(const struct code *code, size_t at, const struct variable *variable) {
    return is_in_sight(code, at, variable) && variable_at(code, at) == variable;
}

size_t variable_first_use(const struct code *code, const struct variable *variable) {
    for (size_t at = variable->last + 1; at < code->tokens[variable->scope].partner; at++)
        if (variable_is_at(code, at, variable))
            return at;
    return 0;
}
