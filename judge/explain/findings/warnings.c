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

// lang/complaint.h knows each by its id, and has its words.
static const struct translation {
    enum finding_kind kind;
    enum confidence confidence;
    void (*repair)(const struct code *code, size_t at, struct patch *repair);
} translations[] = {
    {FINDING_CHAINED_COMPARISON, CONFIDENCE_CERTAIN, repair_chain},
    {FINDING_STRING_COMPARISON, CONFIDENCE_CERTAIN, repair_quotes},
    {FINDING_NO_EFFECT, CONFIDENCE_LIKELY, repair_no_effect},
    {FINDING_PRECEDENCE, CONFIDENCE_LIKELY, NULL},
    {FINDING_SEQUENCE, CONFIDENCE_LIKELY, NULL},
    {FINDING_POINTER_SIZE, CONFIDENCE_CERTAIN, disturb_size},
    {FINDING_LOCAL_ADDRESS, CONFIDENCE_CERTAIN, repair_local_address},
    {FINDING_VALUE_FOR_POINTER, CONFIDENCE_LIKELY, NULL},
    {FINDING_MISSING_BREAK, CONFIDENCE_GUESS, repair_missing_break},
    {FINDING_INTEGER_ABS, CONFIDENCE_LIKELY, repair_abs},
};

static void explain_missing_return(const struct code *code, size_t at, const char *words_for_main,
                                   struct findings *findings) {
    while (!code->tokens[at].body && code_same_line(code, at, at + 1))
        at++;
    size_t name = code_function(code, at), end = code->tokens[code->tokens[at].body].partner;
    if (!name)
        return;
    AUTO_FREE char *function = code_text(code, name, name);
    bool is_main = equal(function, "main");
    bool must_return = code->source->language->must_return;
    bool has_return = code_has(code, code->tokens[at].body, end, WORDS("return"));
    bool is_sure = must_return && !has_return;
    AUTO_FREE char *message =
        xformat(has_return ? "`%s` reaches its end, where it returns no value. %s"
                           : "`%s` returns no value, although its type promises one. %s",
                function,
                is_sure ? "In C++ that can crash or hang even if the value is never used. Return "
                          "one, or declare the function `void`."
                        : "Every way through it needs a `return` with a value.");
    struct finding *finding = finding_add(findings, code, end, FINDING_MISSING_RETURN,
                                          is_sure ? CONFIDENCE_CERTAIN : CONFIDENCE_GUESS, "%s",
                                          is_main ? words_for_main : message);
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
    const char *no_return =
        complaint_words(finding_id(FINDING_MISSING_RETURN), warning->text, warning->option);
    if (no_return)
        explain_missing_return(code, warning->at, no_return, findings);
    for (const struct translation *row = translations; row < translations + COUNT(translations);
         row++) {
        const char *message =
            complaint_words(finding_id(row->kind), warning->text, warning->option);
        if (!message || is_found_already(code, findings, row->kind, warning->at))
            continue;
        // Beginners write "for (i; i < n; i++)" to go on from where i is.
        if (row->kind == FINDING_NO_EFFECT && code_calls(code, warning->at, WORDS("for")) &&
            code_is(code, warning->at + 3, ";"))
            continue;
        struct finding *finding =
            finding_add(findings, code, warning->at, row->kind, row->confidence, "%s", message);
        if (row->repair)
            row->repair(code, warning->at, &finding->repair);
    }
}

void find_in_warnings(const struct code *code, const struct warnings *warnings,
                      struct findings *findings) {
    for (size_t i = 0; i < warnings->count; i++)
        explain_warning(code, &warnings->items[i], findings);
}
