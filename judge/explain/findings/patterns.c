#include "explain/findings/findings.h"

enum {
    MAX_SUSPICIONS = 200,
    // How many tokens on each side of a division are looked at.
    DIVISION_REACH = 40,
};

static bool is_constant(const struct code *code, size_t at) {
    enum token_kind kind = code->tokens[at].token.kind;
    return kind == TOKEN_NUMBER || kind == TOKEN_LITERAL ||
           code_is_any(code, at, WORDS("NULL", "nullptr", "true", "false"));
}

// Whether a token is in the condition of an if or a loop, with at most brackets round it.
static bool is_in_condition(const struct code *code, size_t at) {
    size_t open = code->tokens[at].parent;
    while (code_is(code, open, "(") && !code_is_word(code, open - 1) &&
           (code_is_any(code, open - 1, WORDS("&&", "||")) ||
            code_is_any(code, code_skip(code, open), WORDS("&&", "||"))))
        open = code->tokens[open].parent;
    if (!open || !code_is(code, open - 1, "for"))
        return open && code_is_any(code, open - 1, WORDS("if", "while"));
    size_t semicolons = 0;
    for (size_t before = open + 1; before < at; before = code_skip(code, before))
        semicolons += code_is(code, before, ";");
    return semicolons == 1;
}

// "while (c = next())" may be meant, but "if (n = 0)" never is.
static void check_assignment(const struct code *code, size_t at, struct findings *findings) {
    if (!code_is(code, at, "=") || !is_in_condition(code, at))
        return;
    size_t value = at + 1 + code_is(code, at + 1, "-");
    if (code_is(code, code_expression_end(code, at) + 1, ";") &&
        code_is(code, code->tokens[at].parent - 1, "if"))
        return; // C++ allows "if (int n = 0; ...)".
    bool is_fixed =
        is_constant(code, value) && code_is_any(code, value + 1, WORDS(")", "&&", "||", ";"));
    struct finding *finding = finding_add(
        findings, code, at, FINDING_ASSIGNMENT, is_fixed ? CONFIDENCE_CERTAIN : CONFIDENCE_GUESS,
        "The `=` in this condition stores a value. To compare, write `==`.");
    patch_replace(&finding->repair, code, at, "==");
}

// The variable of "c" or "(c = next())" that ends at this token, if nothing binds it more tightly
// than a comparison does; or NULL.
static const struct variable *compared_variable(const struct code *code, size_t last) {
    size_t first = code_is(code, last, ")") ? code->tokens[last].partner : last;
    if (!code_is_any(code, first - 1, WORDS("(", "||", ";")))
        return NULL;
    return first == last || code_is(code, first + 2, "=")
               ? variable_at(code, first + (first < last))
               : NULL;
}

static bool is_comparand(const struct code *code, size_t at) {
    return is_constant(code, at) || code_is(code, at, "EOF");
}

// "c != 'a' || c != 'b'", with or without brackets round each half, and "c == 'a' || 'b'".
static void check_alternatives(const struct code *code, size_t at, struct findings *findings) {
    if (!code_is(code, at, "||"))
        return;
    bool has_brackets = code_is(code, at - 1, ")") && code_is(code, at + 1, "(");
    size_t left = at - 1 - has_brackets, right = at + 1 + has_brackets;
    if (left < 3 || !is_comparand(code, left) || !compared_variable(code, left - 2) ||
        (has_brackets &&
         !code_is_any(code, code->tokens[at - 1].partner - 1, WORDS("(", "||", ";"))))
        return;
    const struct variable *variable = compared_variable(code, left - 2);
    const char *const *ends = WORDS(")", "||", ";");
    AUTO_FREE char *name = code_text(code, variable->name, variable->name);
    AUTO_FREE char *first = code_text(code, left, left);
    if (code_is(code, left - 1, "!=") && variable_is_at(code, right, variable) &&
        code_is(code, right + 1, "!=") && is_comparand(code, right + 2) &&
        !code_is(code, right + 2, first) && code_is_any(code, right + 3, ends) &&
        (!has_brackets || code_is_any(code, right + 4, ends))) {
        struct finding *finding =
            finding_add(findings, code, at, FINDING_ALWAYS_TRUE, CONFIDENCE_LIKELY,
                        "This `||` is always true: whatever `%s` is, it differs from "
                        "at least one of the two values. `||` needs only one side to be true, and "
                        "`&&` needs both.",
                        name);
        patch_replace(&finding->repair, code, at, "&&");
    } else if (code_is(code, left - 1, "==") && !has_brackets && is_comparand(code, right) &&
               !code_is_any(code, right, WORDS("0", "'\\0'", "NULL", "nullptr", "false")) &&
               code_is_any(code, right + 1, ends)) {
        struct finding *finding = finding_add(
            findings, code, at, FINDING_ALWAYS_TRUE, CONFIDENCE_LIKELY,
            "The value after `||` is not compared with `%s`. Alone, it counts as true, so this "
            "is true whatever `%s` is. Each side of `||` needs a comparison of its own.",
            name, name);
        AUTO_FREE char *comparison = xformat(" %s == ", name);
        for (; code_is(code, right - 1, "||") && is_comparand(code, right) &&
               code_is_any(code, right + 1, ends);
             right += 2)
            patch_before(&finding->repair, code, right, comparison);
    }
}

static bool ends_do_loop(const struct code *code, size_t keyword) {
    if (code_is(code, keyword - 1, "}"))
        return code_is(code, code->tokens[keyword - 1].partner - 1, "do");
    size_t at = keyword - 1;
    if (!code_is(code, at, ";"))
        return false;
    while (at > 1 && !code_is_any(code, at - 1, WORDS(";", "{", "}")))
        at--;
    return code_is(code, at, "do");
}

// Whether a loop's condition only compares counters, as "i < n - 1" and "t--" do.
static bool only_counts(const struct code *code, size_t keyword) {
    size_t at = keyword + 2;
    if (code_is(code, keyword, "for"))
        while (at < code->tokens[keyword + 1].partner && !code_is(code, at - 1, ";"))
            at++;
    while (code_is_word(code, at) || code->tokens[at].token.kind == TOKEN_NUMBER ||
           code_is_any(code, at, WORDS("<", "<=", ">", ">=", "!=", "+", "-", "++", "--")))
        at++;
    return code_is_any(code, at, WORDS(";", ")"));
}

static void check_empty_body(const struct code *code, size_t at, struct findings *findings) {
    if (!code_calls(code, at, WORDS("if", "for", "while")))
        return;
    size_t semicolon = code_skip(code, at + 1);
    if (!code_is(code, semicolon, ";") || code_is_any(code, semicolon + 1, WORDS("else", "}")) ||
        (code_is(code, at, "while") && ends_do_loop(code, at)))
        return;
    // A loop may do all its work in its head, as one that skips the rest of a line does.
    bool is_if = code_is(code, at, "if");
    bool is_certain = is_if || (code_is(code, semicolon + 1, "{") && only_counts(code, at));
    AUTO_FREE char *keyword = code_text(code, at, at);
    struct finding *finding = finding_add(
        findings, code, semicolon, FINDING_EMPTY_BODY,
        is_certain ? CONFIDENCE_CERTAIN : CONFIDENCE_GUESS,
        is_if ? "The `;` after `%s (...)` ends the `if`, so what follows it always runs."
              : "The `;` after `%s (...)` ends the loop, so what follows it is not repeated.",
        keyword);
    patch_replace(&finding->repair, code, semicolon, " ");
}

// The last token of "name[i][j]" if that is a string of chars, or of a literal; else 0.
static size_t string_end(const struct code *code, size_t first) {
    if (code_is_string(code, first))
        return first;
    const struct variable *variable = variable_at(code, first);
    if (!variable || !code_is(code, variable->type, "char"))
        return 0;
    int depth = variable->pointers + variable->dimensions;
    size_t at = first + 1;
    for (; code_is(code, at, "["); at = code_skip(code, at))
        depth--;
    return depth == 1 ? at - 1 : 0;
}

// Two pointers may be compared on purpose, but an array and a literal are never at one address.
static bool has_own_address(const struct code *code, size_t at) {
    const struct variable *variable = variable_at(code, at);
    return !variable || (variable->dimensions && !variable->pointers);
}

static void check_string_comparison(const struct code *code, size_t at, struct findings *findings) {
    if (!code_is_any(code, at - 1, WORDS("(", "&&", "||", "return", "=")))
        return;
    size_t sign = string_end(code, at) + 1;
    if (!code_is_any(code, sign, WORDS("==", "!=")) || sign == 1)
        return;
    size_t last = string_end(code, sign + 1);
    if (!last || !code_is_any(code, last + 1, WORDS(")", "&&", "||", ";", "?")))
        return;
    bool is_certain = code_is_string(code, at) || code_is_string(code, last) ||
                      (has_own_address(code, at) && has_own_address(code, sign + 1));
    AUTO_FREE char *spelling = code_text(code, sign, sign);
    AUTO_FREE char *closer = xformat(") %s 0", spelling);
    struct finding *finding = finding_add(
        findings, code, sign, FINDING_STRING_COMPARISON,
        is_certain ? CONFIDENCE_CERTAIN : CONFIDENCE_GUESS,
        "`%s` compares where two strings are in memory, not what they say. Use `strcmp`.",
        spelling);
    patch_before(&finding->repair, code, at, " __builtin_strcmp(");
    patch_replace(&finding->repair, code, sign, ",");
    patch_after(&finding->repair, code, last, closer);
}

const struct variable *allocated_variable(const struct code *code, size_t call) {
    size_t sign = code_is(code, call - 1, ")") ? code->tokens[call - 1].partner - 1 : call - 1;
    if (!code_is(code, sign, "="))
        return NULL;
    const struct variable *variable = variable_at(code, sign - 1);
    bool is_through_pointer =
        variable && variable->name != sign - 1 && code_is(code, sign - 2, "*");
    return variable && variable->pointers && !is_through_pointer ? variable : NULL;
}

// Whether the argument has "sizeof p" or "sizeof(type *)", where one item's size is wanted.
static bool measures_pointer(const struct code *code, size_t call, const struct variable *target) {
    for (size_t at = call + 2; at < code->tokens[call + 1].partner; at++) {
        if (!code_is(code, at, "sizeof"))
            continue;
        size_t operand = at + 1 + code_is(code, at + 1, "(");
        if (variable_is_at(code, operand, target) &&
            !code_is_any(code, operand + 1, WORDS("[", "->")))
            return true;
        if (code_is(code, at + 1, "(") && code_is(code, code->tokens[at + 1].partner - 1, "*"))
            return true;
    }
    return false;
}

// Whether the size has a factor that may be an item's size, as "n * 4" has for an int.
static bool counts_bytes(const struct code *code, size_t first, size_t last,
                         const struct variable *target) {
    long item_bytes = 4;
    if (target &&
        (target->pointers > 1 || code_is_any(code, target->type, WORDS("long", "double"))))
        item_bytes = 8;
    else if (target && code_is(code, target->type, "short"))
        item_bytes = 2;
    for (size_t at = first; at <= last; at++) {
        const struct token *token = &code->tokens[at].token;
        if (token->kind == TOKEN_NUMBER && strtol(token->start, NULL, 0) == item_bytes &&
            (code_is(code, at - 1, "*") || code_is(code, at + 1, "*")))
            return true;
    }
    return false;
}

// A size may come from a variable or a macro, so only a repair or a sanitizer can confirm these.
static void check_allocation(const struct code *code, size_t at, struct findings *findings) {
    if (!code_calls(code, at, WORDS("malloc", "realloc")))
        return;
    const struct variable *target = allocated_variable(code, at);
    size_t size = code_argument(code, at, code_is(code, at, "realloc"));
    if (!size || (target && target->pointers == 1 && code_is(code, target->type, "char")))
        return;
    size_t last = code_expression_end(code, size);
    struct finding *finding;
    if (!code_has(code, size, last, WORDS("sizeof"))) {
        if (!target && (!code_is(code, at - 2, "*") || code_is(code, at - 3, "char")))
            return;
        if (counts_bytes(code, size, last, target))
            return;
        AUTO_FREE char *function = code_text(code, at, at);
        finding =
            finding_add(findings, code, at, FINDING_ALLOCATION_SIZE, CONFIDENCE_GUESS,
                        "This block is too small for what is put in it. `%s` counts bytes, so it "
                        "needs the number of items times the `sizeof` of one item.",
                        function);
    } else if (target && target->pointers == 1 && measures_pointer(code, at, target) &&
               !code_is_any(code, target->type, WORDS("int", "long", "float", "double", "short"))) {
        finding = finding_add(findings, code, at, FINDING_ALLOCATION_SIZE, CONFIDENCE_GUESS,
                              "This `sizeof` gives the size of a pointer, not of what it points "
                              "to, so the block is too small.");
    } else {
        return;
    }
    patch_before(&finding->repair, code, size, "64 * (");
    patch_after(&finding->repair, code, last, ")");
}

static bool is_fraction(const struct code *code, size_t at) {
    const struct token *token = &code->tokens[at].token;
    const struct variable *variable = variable_at(code, at);
    if (token->kind == TOKEN_NUMBER)
        return memchr(token->start, '.', token->length);
    return code_is_any(code, variable ? variable->type : at, WORDS("float", "double"));
}

static bool takes_fraction(const struct code *code, size_t at) {
    const struct token *token = &code->tokens[at].token;
    if (code_is_string(code, at))
        return memchr(token->start, '%', token->length) && memchr(token->start, 'f', token->length);
    size_t function = code_is(code, at, "return") ? code_function(code, at) : 0;
    return is_fraction(code, function ? function - 1 : at) || code_calls(code, at, WORDS("pow"));
}

// Any division of what may be two integers, in a statement that deals in fractions.
static void check_division(const struct code *code, size_t at, struct findings *findings) {
    if (!code_is(code, at, "/") || is_fraction(code, at - 1) || is_fraction(code, at + 1))
        return;
    size_t first = at;
    while (at - first < DIVISION_REACH && !code_is_any(code, first - 1, WORDS("", ";", "{", "}")))
        first--;
    bool has_fraction = false;
    for (size_t other = first;
         other < at + DIVISION_REACH && !code_is_any(code, other, WORDS("", ";", "{")); other++)
        has_fraction |= takes_fraction(code, other);
    if (!has_fraction)
        return;
    struct finding *finding =
        finding_add(findings, code, at, FINDING_INTEGER_DIVISION, CONFIDENCE_GUESS,
                    "Both sides of this `/` are integers, so the fraction is thrown away: 7 / 2 is "
                    "3. Make one side a `double` first.");
    // A float turns no other float into a double, so a division that was right stays as it was.
    patch_before(&finding->repair, code, at, "* 1.0f ");
}

static void check_character_read(const struct code *code, size_t at, struct findings *findings) {
    if (!code_calls(code, at, WORDS("scanf")) || !code_is_string(code, at + 2))
        return;
    const struct token *format = &code->tokens[at + 2].token;
    const char *spot = memmem(format->start, format->length, "%c", 2);
    if (!spot || spot[-1] == ' ')
        return;
    struct finding *finding =
        finding_add(findings, code, at, FINDING_READS_NEWLINE, CONFIDENCE_GUESS,
                    "`%%c` reads the very next character, even a space or the line break that an "
                    "earlier read left behind. A space before `%%c` skips those.");
    patch_within(&finding->repair, code, at + 2, spot - format->start, 0, " ");
}

void find_unset_sizes(const struct code *code, struct findings *findings) {
    const struct variable *end = code->variables + code->variable_count;
    for (const struct variable *size = code->variables; size < end; size++) {
        size_t at = size->is_unset && !size->dimensions ? variable_first_use(code, size) : 0;
        for (const struct variable *array = size; at && array < end; array++) {
            if (at < array->name || at > array->last ||
                code_has(code, array->name, at, WORDS("sizeof")))
                continue;
            AUTO_FREE char *name = code_text(code, at, at);
            finding_add(findings, code, at, FINDING_UNSET, CONFIDENCE_CERTAIN,
                        "`%s` gives this array its size before it has a value. The size is fixed "
                        "where the array is declared, so declare it after `%s` is set.",
                        name, name);
        }
    }
}

// Whether the first thing done to the variable is an assignment that may not run.
static bool may_stay_unset(const struct code *code, const struct variable *variable) {
    size_t at = variable_first_use(code, variable);
    return at && code_is(code, at + 1, "=") &&
           (code_is_any(code, at - 1, WORDS(")", "else")) ||
            (code->tokens[at].parent != variable->scope &&
             code_is(code, code->tokens[at].parent, "{")));
}

// Neither zeros nor junk are equal to the value that a flag is tested for, so the traced build sees
// no difference. Starting it at that value does show one.
static void check_unset_flag(const struct code *code, size_t at, struct findings *findings) {
    if (!code_is_any(code, at, WORDS("==", "!=")))
        return;
    size_t name = variable_at(code, at - 1) ? at - 1 : at + 1, value = 2 * at - name;
    const struct variable *flag = variable_at(code, name);
    if (!flag || !flag->is_unset || flag->dimensions || flag->pointers ||
        flag->last != flag->name || variable_at(code, value) || code_is(code, value, "0") ||
        !(is_constant(code, value) || code_is_word(code, value)) ||
        !code_is_any(code, at + 2, WORDS(")", "&&", "||", "?", ";")) || !may_stay_unset(code, flag))
        return;
    for (size_t i = 0; i < findings->count; i++)
        if (findings->items[i].kind == FINDING_UNSET && findings->items[i].at == flag->name)
            return;
    AUTO_FREE char *spelling = code_text(code, name, name);
    AUTO_FREE char *constant = code_text(code, value, value);
    AUTO_FREE char *start = xformat(" = %s", constant);
    struct finding *finding = finding_add(
        findings, code, flag->name, FINDING_UNSET, CONFIDENCE_GUESS,
        "`%s` is used before it has a value. On some inputs, none of the lines that set "
        "it runs before it is tested.",
        spelling);
    patch_after(&finding->repair, code, flag->name, start);
}

void find_patterns(const struct code *code, struct findings *findings) {
    find_unset_sizes(code, findings);
    for (size_t at = 1; at < code->count && findings->count < MAX_SUSPICIONS; at++) {
        if (!code->tokens[at].body)
            continue;
        check_assignment(code, at, findings);
        check_alternatives(code, at, findings);
        check_empty_body(code, at, findings);
        check_string_comparison(code, at, findings);
        check_allocation(code, at, findings);
        check_unset_flag(code, at, findings);
        check_division(code, at, findings);
        check_character_read(code, at, findings);
    }
}
