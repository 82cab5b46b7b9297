// Mistakes in which printing a program comes to: the condition that keeps it from one or lets it
// through to one, and an answer that none of them could give.
#include <strings.h>

#include "explain/findings/printed_text.h"

#define PRINTERS WORDS("printf", "puts", "putchar", "cout", "stdout")
#define BRANCHES WORDS("if", "for", "while", "switch")
#define JUMPS WORDS("return", "break", "continue", "goto", "throw")
#define EXITS WORDS("exit", "_exit", "_Exit")

// It prints one byte for each guard that the program gets as far as.
#define REACH_FUNCTION                                                                             \
    "__attribute__((unused)) static void __judge_reach(int depth) {"                               \
    " static int deepest; for (; deepest < depth; deepest++) __builtin_printf(\".\"); }\n"

enum {
    MAX_GUARDS = 16
};

// An `if`, a loop or a `switch` that decides whether some code runs. Starts as {0}, which is none.
struct guard {
    size_t keyword;
    size_t opening;     // the token before its condition
    size_t first, last; // of the arm that has the code
};

// 0 for a `for` that has no condition.
static size_t opening_of(const struct code *code, size_t keyword) {
    if (!code_is(code, keyword, "for"))
        return keyword + 1;
    for (size_t at = keyword + 2; at < code->tokens[keyword + 1].partner; at = code_skip(code, at))
        if (code_is(code, at, ";"))
            return code_is(code, at + 1, ";") ? 0 : at;
    return 0;
}

// The innermost guard of a token; none if a macro or a loop with no condition is in the way.
static struct guard guard_of(const struct code *code, size_t inner) {
    for (size_t at = inner - 1; at > code->tokens[inner].body; at--) {
        if (!code_calls(code, at, BRANCHES))
            continue;
        struct guard guard = {at, opening_of(code, at), code_skip(code, at + 1), 0};
        guard.last = statement_end(code, guard.first);
        if (guard.last && guard.last < inner && code_is(code, at, "if") &&
            code_is(code, guard.last + 1, "else")) {
            guard.first = guard.last + 2;
            guard.last = statement_end(code, guard.first);
        }
        if (!guard.last || (guard.first <= inner && inner <= guard.last))
            return guard.last && guard.opening ? guard : (struct guard){0};
    }
    return (struct guard){0};
}

// Counts how many of the guards, from the outermost inwards, the failing case comes to. They are
// listed from the innermost. The program itself prints nothing on that case.
static bool count_reached(const struct subject *subject, const struct guard guards[], size_t count,
                          size_t *reached, struct error *error) {
    const struct code *code = &subject->code;
    size_t outermost = guards[count - 1].keyword;
    *reached = count == 1 && code_is(code, code_function(code, outermost), "main") &&
               !code_has(code, code->tokens[outermost].body, outermost, JUMPS) &&
               !code_has(code, code->tokens[outermost].body, outermost - 1, BRANCHES);
    if (*reached)
        return true;
    AUTO_PATCH struct patch patch = {0};
    for (size_t depth = 1; depth <= count; depth++) {
        AUTO_FREE char *call = xformat("__judge_reach(%zu), ", depth);
        patch_after(&patch, code, guards[count - depth].opening, call);
    }
    AUTO_COMPILATION struct compilation build = {0};
    if (!subject_build(subject, BUILD_PLAIN, &patch, REACH_FUNCTION, &build, error))
        return false;
    struct solution solution = subject->solution;
    solution.program = &build.executable;
    AUTO_JUDGEMENT struct judgement judgement = {0};
    if (build.built && !judge_case(&solution, subject->failing_case, NULL, &judgement, error))
        return false;
    if (judgement.verdict == VERDICT_WA && (size_t)judgement.response.run.output.length <= count)
        *reached = judgement.response.run.output.length;
    return true;
}

// Sets `condition` to the last guard that the failing case comes to on its way to a printing, or to
// 0 if a jump may be what turned it away.
static bool find_obstacle(const struct subject *subject, size_t printing, size_t *condition,
                          struct error *error) {
    const struct code *code = &subject->code;
    struct guard guards[MAX_GUARDS];
    size_t count = 0, reached;
    for (size_t at = printing; count < MAX_GUARDS && (guards[count] = guard_of(code, at)).keyword;)
        at = guards[count++].keyword;
    *condition = 0;
    if (!count || code_has(code, 1, code->count - 1, EXITS))
        return true;
    if (!count_reached(subject, guards, count, &reached, error))
        return false;
    size_t index = count - reached, missed = index ? guards[index - 1].keyword : printing;
    if (reached && !code_has(code, guards[index].first, missed, JUMPS))
        *condition = guards[index].keyword;
    return true;
}

// A call that is given an empty string prints nothing, and so is not seen, even if it is reached.
static bool surely_prints(const struct code *code, size_t call) {
    if (code_is_any(code, call, WORDS("puts", "putchar")))
        return true;
    AUTO_FREE char *text = literal_text(code, call + 2);
    if (!code_is(code, call, "cout"))
        return text && *text && !(*text == '%' && ends_with(text, "s"));
    return (text && *text) ||
           code_has(code, call, printer_end(code, call), WORDS("endl", "'\\n'", "\"\\n\""));
}

static bool prints_start_of(const struct code *code, size_t call, const char *answer) {
    for (size_t at = call; at <= printer_end(code, call); at++) {
        AUTO_FREE char *text = literal_text(code, at);
        size_t length = text ? strcspn(text, "%\n") : 0;
        if (length > 1 && !strncasecmp(text, answer, length))
            return true;
    }
    return false;
}

bool find_unreached(const struct subject *subject, const char *answer, struct findings *found,
                    struct error *error) {
    const struct code *code = &subject->code;
    struct candidates all = {0}, fitting = {0};
    bool is_sure = true;
    for (size_t at = 1; at < code->count; at++) {
        if (!code_is_any(code, at, PRINTERS) || !code->tokens[at].body)
            continue;
        is_sure &= surely_prints(code, at) || !subject_may_run(subject, at);
        candidates_add(&all, subject, at);
        if (prints_start_of(code, at, answer))
            candidates_add(&fitting, subject, at);
    }
    size_t at = all.only ? all.only : fitting.only, condition = 0;
    if (!all.count || !is_sure)
        return true;
    if (at && !find_obstacle(subject, at, &condition, error))
        return false;
    if (cannot_print(subject, answer))
        finding_add(found, code, condition, FINDING_MISSING_ANSWER, CONFIDENCE_CERTAIN,
                    "The program printed nothing, and the expected output has a word that none of "
                    "its lines can print. A branch, such as an `else`, "
                    "may be missing.");
    else if (condition)
        finding_add(found, code, condition, FINDING_NEVER_PRINTS, CONFIDENCE_CERTAIN,
                    "The program printed nothing: on this input, this condition kept it from the "
                    "printing on line %d. Check the condition and the values that it tests%s.",
                    code->tokens[at].token.line,
                    code_is(code, condition, "if") ? ", and whether an `else` is missing" : "");
    else
        finding_add(found, code, at, FINDING_NEVER_PRINTS, CONFIDENCE_CERTAIN,
                    "The program printed nothing, because on this input it never reached %s. Check "
                    "the conditions of the loops and `if`s that lead there.",
                    at ? "this line" : "a line that prints");
    return true;
}

void add_second_answer(const struct code *code, size_t extra, size_t right,
                       struct findings *found) {
    struct guard guard = guard_of(code, extra);
    // A condition that also leads to the right answer is not what let the other one through.
    if (code_is(code, guard.keyword, "if") && (right < guard.first || right > guard.last))
        finding_add(found, code, guard.keyword, FINDING_SECOND_ANSWER, CONFIDENCE_CERTAIN,
                    "The program prints the right answer, but this `if` lets line %d print another "
                    "one as well. Check its condition, and whether an `else`, a `break` or a "
                    "`return` is missing.",
                    code->tokens[extra].token.line);
    else
        finding_add(found, code, extra, FINDING_SECOND_ANSWER, CONFIDENCE_CERTAIN,
                    "The program prints the right answer, but this line prints another one as "
                    "well. Check the conditions that lead here: an `else`, a `break` or a `return` "
                    "may be missing.");
}

// Adds a call's literal, unless the call may print letters that are not in it.
static bool add_fixed_text(const struct code *code, size_t call, struct buffer *text) {
    AUTO_FREE char *literal = literal_text(code, call + 2);
    if (!literal || !code_is_any(code, call, WORDS("printf", "puts")) ||
        !code_is_any(code, call + 3, WORDS(",", ")")))
        return false;
    for (const char *at = literal; (at = strchr(at, '%')); at++) {
        at += 1 + strspn(at + 1, "-+ #.*hlLzjt" DIGIT_SET);
        if (!*at || !strchr("diuf%", *at))
            return false;
    }
    buffer_add(text, literal);
    return true;
}

bool cannot_print(const struct subject *subject, const char *line) {
    const struct code *code = &subject->code;
    // On a terminal, what is typed is a part of the output.
    bool is_all_seen =
        !code->is_partial && !subject->solution.problem->echoes &&
        !recipe_provided(&subject->solution.problem->build, code->source->language)->other_count;
    for (const char *const *name = PRINTERS; *name; name++)
        is_all_seen &= !strings_contain(&code->hidden_words, *name);
    // A double may be printed as one of these.
    AUTO_BUFFER struct buffer text = {0};
    buffer_add(&text, "nan inf ");
    struct code_probes probes = probes_find(code);
    for (size_t i = 0; is_all_seen && i < probes.count; i++)
        is_all_seen =
            probes.items[i].kind != PROBE_PRINT || add_fixed_text(code, probes.items[i].at, &text);
    free(probes.items);
    for (size_t at = 0, end = strlen(line); is_all_seen && at < end;) {
        struct part part = part_at(line, at, end);
        AUTO_FREE char *word = xstrndup(part.text, part.length);
        if (part.kind == PART_WORD && part.length > 1 && !strcasestr(text.data, word))
            return true;
        at += part.length;
    }
    return false;
}
