// Findings from the way that a run took through the code: its reads, its loops and its exit. Their
// messages quote the code, and nothing of the run.
#include "explain/findings/observation.h"

enum {
    COMPARED_CASES = 3,
};

static bool is_scanf(const struct code *code, size_t call) {
    return code_is_any(code, call, WORDS("scanf", "fscanf"));
}

// Whether the call is a statement of its own, so that nothing looks at its result.
static bool is_unchecked(const struct code *code, size_t call) {
    return code_is(code, code_skip(code, call + 1), ";") &&
           code_is(code, code->tokens[call].parent, "{") &&
           code_is_any(code, call - 1, WORDS(";", "{", "}", ")", ":", "else", "do"));
}

static struct finding *add_failed_read(const struct code *code, const struct failed_read *read,
                                       const char *target, struct findings *findings) {
    AUTO_FREE char *name = code_text(code, read->at, read->at);
    if (read->met_end)
        return finding_add(findings, code, read->at, FINDING_FAILED_READ, CONFIDENCE_CERTAIN,
                           "This `%s` stored nothing in `%s`, because the input had ended. Its "
                           "result, which tells you so, is not checked, and the program goes on "
                           "with whatever was there before.",
                           name, target);
    return finding_add(findings, code, read->at, FINDING_FAILED_READ, CONFIDENCE_CERTAIN,
                       "This `%s` stored nothing in `%s`, because what came next in the input did "
                       "not fit its format. Compare the format with the input, and with what was "
                       "read before it. `%s` returns how many items it stored.",
                       name, target, name);
}

// The first token of the argument into which a read would have stored its item of that number.
static size_t target_of(const struct code *code, size_t call, size_t item) {
    if (!is_scanf(code, call))
        return item ? 0 : code_argument(code, call, 0);
    size_t first = code_argument(code, call, item + 1 + code_is(code, call, "fscanf"));
    return first + code_is(code, first, "&");
}

bool blame_read_for_unset(struct subject *subject, const struct testcase *testcase,
                          const struct variable *variable, struct findings *findings,
                          struct finding **finding, struct error *error) {
    const struct code *code = &subject->code;
    size_t use = variable_first_use(code, variable), bracket = code->tokens[use].parent;
    *finding = NULL;
    if (!bracket || !code_calls(code, bracket - 1, WORDS("scanf", "fscanf", "fgets", "gets")) ||
        !is_unchecked(code, bracket - 1) || code_expression_end(code, use) != use)
        return true;
    AUTO_OBSERVATION struct observation own = {0};
    const struct observation *seen = &own;
    if (!(testcase == subject->failing_case ? observe_failure(subject, &seen, error)
                                            : observe(subject, testcase, &own, error)))
        return false;
    for (size_t i = 0; i < seen->failed_read_count; i++) {
        const struct failed_read *read = &seen->failed_reads[i];
        size_t missed = read->at == bracket - 1 ? target_of(code, read->at, read->stored) : 0;
        if (!missed || missed > use || read->has_read)
            continue;
        AUTO_FREE char *name = code_text(code, use, use);
        *finding = add_failed_read(code, read, name, findings);
        (*finding)->leaves_unset = true;
    }
    return true;
}

static bool has_failed(const struct observation *seen, size_t read) {
    for (size_t i = 0; i < seen->failed_read_count; i++)
        if (seen->failed_reads[i].at == read && !seen->failed_reads[i].met_end)
            return true;
    return false;
}

// What also happens on a case that passes is not why another fails. `at` is a read that did not fit
// its format, or a loop that used up the steps.
static bool happens_when_passing(struct subject *subject, size_t at, bool *happens,
                                 struct error *error) {
    const struct result *result = subject->result;
    size_t tried = 0;
    *happens = false;
    for (size_t i = 0; i < result->suite->problem->case_count; i++) {
        if (result->cases[i].verdict != VERDICT_AC || *happens || tried++ >= COMPARED_CASES)
            continue;
        AUTO_OBSERVATION struct observation seen = {0};
        if (!observe(subject, &result->suite->cases[i], &seen, error))
            return false;
        *happens = has_failed(&seen, at) || (seen.was_stopped && seen.busy.at == at);
    }
    return true;
}

// A set of characters is often meant to match nothing, as on an empty line.
static bool reads_a_set(const struct code *code, size_t call) {
    size_t format = code_argument(code, call, code_is(code, call, "fscanf"));
    AUTO_FREE char *text = code_text(code, format, code_expression_end(code, format));
    return !code_is_string(code, format) || strchr(text, '[');
}

// Only the first read that fails counts, since the others meet what it left.
static bool check_misfit(struct subject *subject, const struct observation *seen,
                         struct findings *findings, struct error *error) {
    const struct code *code = &subject->code;
    const struct failed_read *read = seen->failed_reads;
    if (!read || read->met_end || !is_scanf(code, read->at) || !is_unchecked(code, read->at) ||
        reads_a_set(code, read->at))
        return true;
    size_t target = target_of(code, read->at, read->stored);
    bool is_harmless;
    if (!target)
        return true;
    if (!happens_when_passing(subject, read->at, &is_harmless, error))
        return false;
    if (is_harmless)
        return true;
    struct finding *finding = NULL;
    for (size_t i = 0; i < findings->count; i++)
        if (findings->items[i].kind == FINDING_FAILED_READ && findings->items[i].at == read->at)
            finding = &findings->items[i];
    AUTO_FREE char *name = code_text(code, target, code_expression_end(code, target));
    (finding ? finding : add_failed_read(code, read, name, findings))->evidence = EVIDENCE_SEEN;
    return true;
}

// The bracket that opens a loop's heading.
static size_t heading_of(const struct code *code, struct code_probe loop) {
    return code_is(code, loop.at, "do") ? code->tokens[loop.last - 1].partner : loop.at + 1;
}

// Whether the loop compares variables that the read does not set, as "i < n" does. Such a loop is
// not waiting for any input.
static bool only_counts(const struct code *code, struct code_probe loop,
                        const struct failed_read *read) {
    size_t first = heading_of(code, loop), last = code->tokens[first].partner;
    if (read->at > first && read->at < last)
        return false;
    size_t start = code_is(code, read->at - 1, "=") ? read->at - 2 : read->at;
    for (size_t at = start; at <= read->last; at++) {
        const struct variable *variable = variable_at(code, at);
        bool is_index = code_is(code, code->tokens[at].parent, "[");
        for (size_t use = first; variable && !is_index && use < last; use++)
            if (variable_is_at(code, use, variable))
                return false;
    }
    return code_has(code, first, last, WORDS("<", "<=", ">", ">=")) &&
           !code_has(code, first, last, WORDS("!=", "==", "!"));
}

static bool add_endless_read(const struct code *code, const struct observation *seen,
                             struct findings *findings) {
    const struct failed_read *read = NULL;
    for (size_t i = seen->failed_read_count; i--;)
        if (seen->failed_reads[i].is_repeated)
            read = &seen->failed_reads[i];
    if (!read || seen->busy.kind != PROBE_LOOP || only_counts(code, seen->busy, read))
        return false;
    AUTO_FREE char *name = code_text(code, read->at, read->at);
    AUTO_FREE char *loop =
        code_same_line(code, read->at, seen->busy.at) ||
                code->tokens[read->at].file != code->tokens[seen->busy.at].file
            ? xstrdup("its loop")
            : xformat("the loop on line %d", code->tokens[seen->busy.at].token.line);
    bool is_stream = code_is(code, read->at, "cin");
    if (!read->left_at_end)
        finding_add_cause(
            findings, code, read->at, FINDING_ENDLESS_READ, EVIDENCE_SEEN,
            "This `%s` fails over and over, and %s does not stop for that. What "
            "comes next in the input does not fit %s.",
            name, loop,
            is_stream ? "the variable's type, and after one failure `cin` reads nothing more"
                      : "its format, so it stays unread, and the next try meets it again");
    else
        finding_add_cause(
            findings, code, read->at, FINDING_ENDLESS_READ, EVIDENCE_SEEN,
            "This `%s` goes on reading after the input has ended, and %s does not stop for that. "
            "From then on it %s. Check what is meant to end the loop: what it waits for may have "
            "been read already, or may not be in the input at all.",
            name, loop,
            is_stream                  ? "stores nothing"
            : is_scanf(code, read->at) ? "stores nothing and returns `EOF`"
            : code_is_any(code, read->at, WORDS("fgets", "gets"))
                ? "stores nothing and returns `NULL`"
                : "returns `EOF` every time");
    return true;
}

// Whether running the tokens from `first` to `last` may change the variable.
static bool may_change(const struct code *code, size_t first, size_t last,
                       const struct variable *variable) {
    AUTO_FREE char *name = code_text(code, variable->name, variable->name);
    if (!variable->scope || variable->pointers || variable->dimensions ||
        strings_contain(&code->hidden_words, name))
        return true;
    bool has_references = code->source->language->id == LANGUAGE_CPP;
    for (size_t at = variable->name; at < code->count; at++) {
        if (!variable_is_at(code, at, variable))
            continue;
        size_t bracket = code->tokens[at].parent;
        bool is_inside = at >= first && at <= last;
        if (code_is(code, at - 1, "&") && (is_inside || !is_scanf(code, bracket - 1)))
            return true;
        // A macro, or a function that takes a reference, may change its argument.
        bool is_passed = code_is(code, bracket, "(") && code_is_word(code, bracket - 1) &&
                         !code_is_any(code, bracket - 1, WORDS("if", "for", "while", "printf"));
        if (has_references ? code_is(code, at - 1, "=") || (is_inside && is_passed)
                           : is_inside && is_passed && !names_own_function(code, bracket - 1))
            return true;
        size_t before = at - 1, after = at + 1;
        for (; code_is(code, before, "(") && code_is(code, after, ")"); after++)
            before--;
        if (is_inside && (code_is_any(code, before, WORDS("++", "--", ">>")) ||
                          code_is_any(code, after,
                                      WORDS("++", "--", "=", "+=", "-=", "*=", "/=", "%=", "<<=",
                                            ">>=", "&=", "|=", "^=", ".", "["))))
            return true;
    }
    return false;
}

// The text of a loop's condition, if it has only variables that the loop leaves alone and the loop
// has no other way out; otherwise NULL.
static char *frozen_condition(const struct code *code, struct code_probe loop) {
    size_t first = heading_of(code, loop) + 1, last = code->tokens[first - 1].partner - 1;
    bool is_for = code_is(code, loop.at, "for");
    if (is_for) {
        while (first <= last && !code_is(code, first, ";"))
            first = code_skip(code, first);
        if (first++ > last)
            return NULL;
        last = code_expression_end(code, first);
        if (!code_is(code, last + 1, ";"))
            return NULL;
    }
    if (code_has(code, loop.at, loop.last, WORDS("break", "return", "goto")) ||
        code_has(code, 0, code->count, WORDS("exit", "throw")))
        return NULL;
    bool has_variable = false;
    for (size_t at = first; at <= last; at++) {
        if (!code_is_word(code, at))
            continue;
        const struct variable *variable = variable_at(code, at);
        if (!variable || may_change(code, is_for ? first : loop.at, loop.last, variable))
            return NULL;
        has_variable = true;
    }
    return has_variable ? code_text(code, first, last) : NULL;
}

// Steps cannot tell a loop that never ends from one that is slow, so the words fit both.
static bool check_busy(struct subject *subject, const struct observation *seen,
                       struct findings *findings, struct error *error) {
    const struct code *code = &subject->code;
    bool is_harmless;
    if (!happens_when_passing(subject, seen->busy.at, &is_harmless, error))
        return false;
    if (is_harmless)
        return true;
    AUTO_FREE char *condition =
        seen->busy.kind == PROBE_LOOP ? frozen_condition(code, seen->busy) : NULL;
    if (condition) {
        finding_add_cause(findings, code, seen->busy.at, FINDING_BUSY, EVIDENCE_SEEN,
                          "This loop never ends: nothing in it changes a variable of its "
                          "condition `%s`, so once that is true it stays true.",
                          condition);
        return true;
    }
    const char *message =
        seen->busy.kind == PROBE_RECURSION
            ? "The function kept calling itself here, and had not finished after millions of "
              "steps. Either the calls never reach a case that stops them, or there are far too "
              "many of them."
        : subject->judged.verdict == VERDICT_OLE
            ? "The program was still going round this loop when it had printed far too much. "
              "Check the loop's condition, and that each turn brings it closer to its end."
            : "This loop had not ended after millions of steps. Either it never ends, or it does "
              "too much work for the time limit. Check what is meant to end it, and how each turn "
              "brings it closer to that.";
    finding_add(findings, code, seen->busy.at, FINDING_BUSY, CONFIDENCE_LIKELY, "%s", message)
        ->evidence = EVIDENCE_SEEN;
    return true;
}

static bool is_runaway(enum verdict verdict) {
    return verdict == VERDICT_TLE || verdict == VERDICT_OLE;
}

// The status that the failing run exited with, where its case wants 0; otherwise 0.
static int unwanted_status(const struct subject *subject) {
    const struct outcome *outcome = &subject->failure->response.run.outcome;
    return outcome->ending == ENDED_EXIT && !case_status(subject->failing_case) ? outcome->code : 0;
}

bool find_in_exit_status(struct subject *subject, struct findings *findings, struct error *error) {
    int status = unwanted_status(subject);
    if (!status)
        return true;
    struct testcase forgiving = *subject->failing_case;
    struct expectation *expected = case_expect_status(&forgiving, status);
    struct behaviour seen;
    bool ran = subject_run(subject, subject->solution.program, &forgiving, &seen, error);
    free(expected);
    if (!ran)
        return false;
    if (seen.verdict != VERDICT_AC)
        return true;
    const struct observation *observation;
    if (!observe_failure(subject, &observation, error))
        return false;
    size_t place = observation->exit_at;
    // The status of a provided `main` is its verdict on the student's functions.
    bool has_driver = recipe_provides_main(&subject->solution.problem->build);
    if (has_driver && !(place && code_calls(&subject->code, place, WORDS("exit"))))
        return true;
    bool was_compared = case_expectation(subject->failing_case, CHANNEL_OUTPUT);
    finding_add_cause(findings, &subject->code, place, FINDING_EXIT_STATUS, EVIDENCE_REPAIRS,
                      "%s %s. Any other exit status tells the system that the program failed.",
                      was_compared ? "The output is right, but" : "On this case,",
                      has_driver ? "the program must end with status 0" : "`main` must return 0");
    return true;
}

// The output is wrong too, or the status would have been found to be the whole cause.
static void check_exit(const struct subject *subject, const struct observation *seen,
                       struct findings *findings) {
    if (!unwanted_status(subject) || !seen->exit_at ||
        seen->behaviour.verdict != subject->judged.verdict)
        return;
    finding_add(findings, &subject->code, seen->exit_at, FINDING_EXIT_STATUS, CONFIDENCE_LIKELY,
                "The program ends here with a status other than 0, which tells the system that it "
                "failed. On this input it must end with status 0: check the value, and whether "
                "the program should get here at all.")
        ->evidence = EVIDENCE_SEEN;
}

bool find_in_control_flow(struct subject *subject, struct findings *findings, struct error *error) {
    const struct observation *seen;
    if (!observe_failure(subject, &seen, error))
        return false;
    enum verdict judged = subject->judged.verdict, copy = seen->behaviour.verdict;
    // A copy that was cut off by the clock may have been anywhere that has no probe.
    bool ran_away = seen->was_stopped || copy == VERDICT_OLE;
    // An endless read that stores what it gets may end in any of these ways.
    bool broke_down =
        judged != VERDICT_WA && (ran_away || copy == VERDICT_RTE || copy == VERDICT_MLE);
    if (broke_down && add_endless_read(&subject->code, seen, findings))
        return true;
    if (!subject->form && !findings_have(findings, EVIDENCE_CHANGES) &&
        (copy == judged || broke_down) && !check_misfit(subject, seen, findings, error))
        return false;
    check_exit(subject, seen, findings);
    if (!is_runaway(judged) || !ran_away || !seen->busy.at ||
        findings_have(findings, EVIDENCE_CHANGES))
        return true;
    return check_busy(subject, seen, findings, error);
}
