#include "explain/findings/findings.h"

struct warnings warnings_place(const struct code *code, const struct diagnostics *log) {
    struct warnings warnings = {0};
    for (size_t i = 0; i < log->count; i++) {
        const struct diagnostic *found = &log->items[i];
        size_t at = found->severity == DIAGNOSTIC_WARNING
                        ? code_line_start(code, found->file, found->line)
                        : 0;
        if (at)
            *PUSH(warnings.items, warnings.count) =
                (struct warning){.at = at, .text = found->text, .option = found->option};
    }
    return warnings;
}

char *warning_quote(const struct warning *warning, int number) {
    const char *start = strchr(warning->text, '\'');
    for (int skipped = 0; start && skipped < 2 * number; skipped++)
        start = strchr(start + 1, '\'');
    return start ? xstrndup(start + 1, strcspn(start + 1, "'")) : xstrdup("");
}

// The first of these tokens from `at` to the end of its line; or 0.
static size_t find_on_line(const struct code *code, size_t at, const char *const spellings[]) {
    for (size_t next = at; code_same_line(code, at, next); next++)
        if (code_is_any(code, next, spellings))
            return next;
    return 0;
}

static const char *const *const comparisons = WORDS("<", "<=", ">", ">=", "==");

// Turns "a < b < c" into "a < b && b < c".
static void repair_chain(const struct code *code, size_t at, struct patch *repair) {
    for (size_t sign = at; code_same_line(code, at, sign); sign++) {
        if (!code_is_any(code, sign, comparisons))
            continue;
        size_t end = code_expression_end(code, sign), next = sign + 1;
        while (next < end && !code_is_any(code, next, comparisons) &&
               !code_is_any(code, next, WORDS("&&", "||", "?", ":")))
            next = code_skip(code, next);
        if (next == sign + 1 || !code_is_any(code, next, comparisons))
            continue;
        AUTO_FREE char *middle = code_text(code, sign + 1, next - 1);
        AUTO_FREE char *again = xformat(" && %s ", middle);
        patch_before(repair, code, next, again);
    }
}

static void repair_no_effect(const struct code *code, size_t at, struct patch *repair) {
    for (size_t sign = at; (sign = find_on_line(code, sign, WORDS("=="))); sign++)
        if (code_is(code, code->tokens[sign].parent, "{")) {
            patch_replace(repair, code, sign, "=");
            return;
        }
}

static void repair_missing_break(const struct code *code, size_t at, struct patch *repair) {
    size_t label = at + 1;
    while (!code_is_any(code, label, WORDS("", "case", "default")))
        label++;
    patch_before(repair, code, label, "break; ");
}

static void repair_abs(const struct code *code, size_t at, struct patch *repair) {
    for (size_t call = at; code_same_line(code, at, call); call++)
        if (code_calls(code, call, WORDS("abs")))
            patch_replace(repair, code, call, "__builtin_fabs");
}

// The right size is not known, but a larger one is often enough.
static void disturb_size(const struct code *code, size_t at, struct patch *repair) {
    patch_before(repair, code, find_on_line(code, at, WORDS("sizeof")), "2 * ");
}

// Turns "y" into 'y'.
static void repair_quotes(const struct code *code, size_t at, struct patch *repair) {
    for (size_t next = at; code_same_line(code, at, next); next++) {
        if (!code_is_string(code, next) || !code_is_any(code, next - 1, WORDS("==", "!=")))
            continue;
        AUTO_FREE char *literal = code_text(code, next, next);
        AUTO_FREE char *character = replace_all(literal, "\"", "'");
        patch_replace(repair, code, next, character);
    }
}

// Every local array of the function is made to outlive it.
static void repair_local_address(const struct code *code, size_t at, struct patch *repair) {
    size_t done = 0;
    for (size_t i = 0; i < code->variable_count; i++) {
        const struct variable *variable = &code->variables[i];
        bool is_addressed = variable->dimensions;
        for (size_t use = at; code_same_line(code, at, use); use++)
            is_addressed |= code_is(code, use, "&") && variable_is_at(code, use + 1, variable);
        if (!variable->is_local || !is_addressed || variable->type == done ||
            code->tokens[variable->name].body != code->tokens[at].body)
            continue;
        done = variable->type;
        patch_after(repair, code, variable->type, " static ");
    }
}

// Each is known by an option or a phrase of gcc's or clang's.
static const struct translation {
    const char *const *phrases;
    enum finding_kind kind;
    enum confidence confidence;
    const char *message;
    void (*repair)(const struct code *code, size_t at, struct patch *repair);
} translations[] = {
    {WORDS("'X<=Y<=Z'", "chained comparison", "with boolean expression is always"),
     FINDING_CHAINED_COMPARISON, CONFIDENCE_CERTAIN,
     "`a < b < c` compares the result of `a < b`, which is 0 or 1, with `c`. Write two "
     "comparisons, and join them with `&&`.",
     repair_chain},
    {WORDS("comparison with string literal", "comparison against a string literal"),
     FINDING_STRING_COMPARISON, CONFIDENCE_CERTAIN,
     "This compares with the address of the text in double quotes. Compare strings with `strcmp`, "
     "and write a single character in single quotes.",
     repair_quotes},
    {WORDS("statement with no effect", "statement has no effect", "comparison result unused"),
     FINDING_NO_EFFECT, CONFIDENCE_LIKELY,
     "A value is worked out here and then thrown away. To store it, use a single `=`.",
     repair_no_effect},
    {WORDS("around comparison in operand of '&'", "around comparison in operand of '|'",
           "around comparison in operand of '^'", "has lower precedence than =="),
     FINDING_PRECEDENCE, CONFIDENCE_LIKELY,
     "A comparison is done before `&`, `|` and `^`: `n & 1 == 0` means `n & (1 == 0)`.", NULL},
    {WORDS("-Wsequence-point", "-Wunsequenced"), FINDING_SEQUENCE, CONFIDENCE_LIKELY,
     "A variable is changed here and used again in the same expression, and C does not say which "
     "comes first. Split it into two statements.",
     NULL},
    {WORDS("-Wsizeof-array-argument", "-Wsizeof-pointer-div", "-Wsizeof-pointer-memaccess"),
     FINDING_POINTER_SIZE, CONFIDENCE_CERTAIN,
     "This `sizeof` gives the size of a pointer, not of the array that it points to. An array "
     "parameter is a pointer too, so keep the length in a variable.",
     disturb_size},
    {WORDS("-Wreturn-local-addr", "-Wreturn-stack-address"), FINDING_LOCAL_ADDRESS,
     CONFIDENCE_CERTAIN,
     "This returns the address of a local variable, which is gone once the function returns. Use "
     "memory from `malloc`, or let the caller provide it.",
     repair_local_address},
    {WORDS("makes pointer from integer", "integer to pointer conversion"),
     FINDING_VALUE_FOR_POINTER, CONFIDENCE_LIKELY,
     "A number or a character is used here where a pointer is needed. Check for a `*` or an index "
     "too many, or for a missing `&`.",
     NULL},
    {WORDS("this statement may fall through"), FINDING_MISSING_BREAK, CONFIDENCE_GUESS,
     "This `case` has no `break`, so it runs on into the next one.", repair_missing_break},
    {WORDS("using integer absolute value function"), FINDING_INTEGER_ABS, CONFIDENCE_LIKELY,
     "`abs` is for integers, and throws the fraction away. Use `fabs`.", repair_abs},
};

static void explain_missing_return(const struct code *code, size_t at, struct findings *findings) {
    while (!code->tokens[at].body && code_same_line(code, at, at + 1))
        at++;
    size_t name = code_function(code, at), end = code->tokens[code->tokens[at].body].partner;
    if (!name)
        return;
    AUTO_FREE char *function = code_text(code, name, name);
    bool is_main = equal(function, "main");
    bool must_return = code->source->language->must_return;
    bool has_return = code_has(code, code->tokens[at].body, end, WORDS("return"));
    const char *advice = "Every way through it needs a `return` with a value.";
    if (is_main)
        advice = "End it with `return 0;`.";
    else if (must_return && !has_return)
        advice = "In C++ that can crash or hang even if the value is never used. Return one, or "
                 "declare the function `void`.";
    struct finding *finding =
        finding_add(findings, code, end, FINDING_MISSING_RETURN,
                    must_return && !has_return ? CONFIDENCE_CERTAIN : CONFIDENCE_GUESS,
                    has_return ? "`%s` reaches its end, where it returns no value. %s"
                               : "`%s` returns no value, although its type promises one. %s",
                    function, advice);
    // In C, an unlikely value shows whether the end is reached and the result is used.
    const char *statement = is_main ? "return 0;" : "return 77;";
    patch_before(&finding->repair, code, end, must_return ? "return {};" : statement);
}

static bool has_any(const struct warning *warning, const char *const phrases[]) {
    for (; *phrases; phrases++)
        if (equal(warning->option, *phrases) || strstr(warning->text, *phrases))
            return true;
    return false;
}

static bool is_found_already(const struct code *code, const struct findings *findings,
                             enum finding_kind kind, size_t at) {
    for (size_t i = 0; i < findings->count; i++)
        if (findings->items[i].kind == kind && code_same_line(code, findings->items[i].at, at))
            return true;
    return false;
}

static void explain_warning(const struct code *code, const struct warning *warning,
                            struct findings *findings) {
    if (has_any(warning, WORDS("-Wformat=", "-Wformat", "-Wformat-extra-args",
                               "-Wformat-invalid-specifier", "-Wformat-insufficient-args")))
        explain_format_warning(code, warning, findings);
    if (has_any(warning, WORDS("control reaches end of non-void", "no return statement in",
                               "does not return a value")))
        explain_missing_return(code, warning->at, findings);
    for (const struct translation *row = translations; row < translations + COUNT(translations);
         row++) {
        if (!has_any(warning, row->phrases) ||
            is_found_already(code, findings, row->kind, warning->at))
            continue;
        // Beginners write "for (i; i < n; i++)" to go on from where i is.
        if (row->kind == FINDING_NO_EFFECT && code_calls(code, warning->at, WORDS("for")) &&
            code_is(code, warning->at + 3, ";"))
            continue;
        struct finding *finding = finding_add(findings, code, warning->at, row->kind,
                                              row->confidence, "%s", row->message);
        if (row->repair)
            row->repair(code, warning->at, &finding->repair);
    }
}

void find_in_warnings(const struct code *code, const struct warnings *warnings,
                      struct findings *findings) {
    for (size_t i = 0; i < warnings->count; i++)
        explain_warning(code, &warnings->items[i], findings);
}
