#include "explain/findings/finding.h"

enum {
    MAX_MESSAGE_BYTES = 600, // it may quote an expression of any length
    MAX_SHOWN = 5,
    MAX_SHOWN_OF_A_KIND = 2,
};

static const struct {
    const char *id, *mistake;
} kinds[] = {
    [FINDING_MISSING_ADDRESS] = {"missing-address", "gave scanf a value for an address"},
    [FINDING_SCANF_FORMAT] = {"scanf-format", "used a scanf format that does not fit"},
    [FINDING_PRINTF_FORMAT] = {"printf-format", "used a printf format that does not fit"},
    [FINDING_ASSIGNMENT] = {"assignment-in-condition", "wrote = for =="},
    [FINDING_EMPTY_BODY] = {"empty-body", "put a semicolon after a loop or an if"},
    [FINDING_CHAINED_COMPARISON] = {"chained-comparison", "chained two comparisons"},
    [FINDING_ALWAYS_TRUE] = {"always-true", "wrote a condition with || that is always true"},
    [FINDING_STRING_COMPARISON] = {"string-comparison", "compared strings with =="},
    [FINDING_NO_EFFECT] = {"no-effect", "wrote a statement that does nothing"},
    [FINDING_PRECEDENCE] = {"precedence", "left out brackets round a bit operation"},
    [FINDING_SEQUENCE] = {"unsequenced", "changed a variable twice in one expression"},
    [FINDING_POINTER_SIZE] = {"sizeof-pointer", "took the size of a pointer"},
    [FINDING_ALLOCATION_SIZE] = {"allocation-size", "asked malloc for too few bytes"},
    [FINDING_LOCAL_ADDRESS] = {"local-address", "returned the address of a local variable"},
    [FINDING_VALUE_FOR_POINTER] = {"value-for-pointer", "passed a value where a pointer is needed"},
    [FINDING_MISSING_RETURN] = {"missing-return", "returned no value"},
    [FINDING_MISSING_BREAK] = {"missing-break", "left out a break"},
    [FINDING_INTEGER_ABS] = {"integer-abs", "used abs on a fraction"},
    [FINDING_INTEGER_DIVISION] = {"integer-division", "lost a fraction in an integer division"},
    [FINDING_READS_NEWLINE] = {"reads-white-space", "read white space with %c"},
    [FINDING_FAILED_READ] = {"failed-read", "went on after a read that stored nothing"},
    [FINDING_ENDLESS_READ] = {"endless-read", "kept reading when nothing more could be read"},
    [FINDING_BUSY] = {"unfinished-loop", "had a loop or a recursion that did not finish"},
    [FINDING_UNSET] = {"unset-memory", "used a variable before it had a value"},
    [FINDING_TERMINATOR] = {"missing-terminator", "left a string without its '\\0'"},
    [FINDING_LARGE_LOCAL] = {"large-local", "declared a local array too large for the stack"},
    [FINDING_MEMORY] = {"memory", "used too much memory"},
    [FINDING_BLOCKED_CALL] = {"blocked-call", "opened a file or ran a command"},
    [FINDING_EXIT_STATUS] = {"exit-status", "did not return 0 from main"},
    [FINDING_PRINTS_ANSWER] = {"prints-answer", "printed the answer instead of returning it"},
    [FINDING_RESULT_SIZE] = {"result-size", "did not set *returnSize"},
    [FINDING_PROMPT] = {"prompt", "printed more than the answer"},
    [FINDING_WORDING] = {"wording", "misspelt or mispunctuated the output"},
    [FINDING_OUTPUT_FORMAT] = {"output-format", "printed in another format"},
    [FINDING_NEVER_PRINTS] = {"never-prints", "never reached the line that prints"},
    [FINDING_SECOND_ANSWER] = {"second-answer", "printed more than one answer"},
    [FINDING_MISSING_ANSWER] = {"missing-answer", "had no line that prints one of the answers"},
    [FINDING_SMALL_EDIT] = {"small-edit", "came within one small change of passing"},
};

const char *finding_id(enum finding_kind kind) {
    return kinds[kind].id;
}

const char *finding_mistake(enum finding_kind kind) {
    return kinds[kind].mistake;
}

const char *finding_mistake_by_id(const char *id) {
    for (size_t i = 0; i < COUNT(kinds); i++)
        if (equal(kinds[i].id, id))
            return kinds[i].mistake;
    return NULL;
}

struct finding *finding_add(struct findings *findings, const struct code *code, size_t at,
                            enum finding_kind kind, enum confidence confidence, const char *format,
                            ...) {
    struct finding *finding = PUSH(findings->items, findings->count);
    *finding = (struct finding){.kind = kind, .confidence = confidence, .at = at};
    va_list arguments;
    va_start(arguments, format);
    AUTO_FREE char *message = xvformat(format, arguments);
    va_end(arguments);
    finding->message = xstrndup(message, MAX_MESSAGE_BYTES);
    if (at) {
        finding->file = source_file(code->source, code->tokens[at].file)->name;
        finding->line = code->tokens[at].token.line;
    }
    return finding;
}

static void finding_free(struct finding *finding) {
    free(finding->source);
    free(finding->message);
    patch_free(&finding->repair);
}

static int compare_findings(const void *left, const void *right) {
    const struct finding *a = left, *b = right;
    if (a->evidence != b->evidence)
        return (int)b->evidence - (int)a->evidence;
    if (a->confidence != b->confidence)
        return (int)b->confidence - (int)a->confidence;
    if (a->at != b->at)
        return a->at < b->at ? -1 : 1;
    return strcmp(a->message, b->message);
}

static bool is_worth_showing(const struct finding *finding, const struct findings *shown) {
    size_t of_its_kind = 0;
    for (size_t i = 0; i < shown->count; i++) {
        const struct finding *earlier = &shown->items[i];
        if (earlier->kind == finding->kind && earlier->file == finding->file &&
            earlier->line == finding->line)
            return false;
        of_its_kind += earlier->kind == finding->kind;
    }
    return (finding->confidence > CONFIDENCE_GUESS || finding->evidence) &&
           shown->count < MAX_SHOWN && of_its_kind < MAX_SHOWN_OF_A_KIND;
}

void findings_rank(struct findings *findings) {
    if (!findings->count)
        return;
    qsort(findings->items, findings->count, sizeof *findings->items, compare_findings);
    struct findings shown = {.items = findings->items};
    for (size_t i = 0; i < findings->count; i++) {
        if (is_worth_showing(&findings->items[i], &shown))
            shown.items[shown.count++] = findings->items[i];
        else
            finding_free(&findings->items[i]);
    }
    *findings = shown;
}

bool findings_have(const struct findings *findings, enum evidence least) {
    for (size_t i = 0; i < findings->count; i++)
        if (findings->items[i].evidence >= least)
            return true;
    return false;
}

const struct finding *findings_cause(const struct findings *findings) {
    return findings->count && findings->items->evidence ? findings->items : NULL;
}

void findings_free(struct findings *findings) {
    for (size_t i = 0; i < findings->count; i++)
        finding_free(&findings->items[i]);
    free(findings->items);
    *findings = (struct findings){0};
}
