#include "explain/findings/observation.h"

void find_suspicions(const struct subject *subject, struct findings *findings) {
    find_patterns(&subject->code, findings);
    find_in_warnings(&subject->code, &subject->warnings, findings);
}

static bool line_uses(const struct code *code, size_t line, const struct variable *variable) {
    for (size_t at = line; line && code_same_line(code, line, at); at++)
        if (variable_is_at(code, at, variable))
            return true;
    return false;
}

static void check_terminator(const struct code *code, size_t line, const struct fault *fault,
                             struct findings *findings) {
    if (!fault->is_in_library || !fault_is_overrun(fault))
        return;
    for (size_t at = line; line && code_same_line(code, line, at); at++) {
        AUTO_FREE char *format =
            code_is_string(code, at + 2) ? code_text(code, at + 2, at + 2) : NULL;
        bool stores = code_calls(code, at, WORDS("gets", "strcpy", "strcat")) ||
                      (code_calls(code, at, WORDS("scanf")) && format && strstr(format, "%s"));
        if (!stores && !code_is_any(code, at,
                                    WORDS("printf", "puts", "fputs", "strlen", "strcmp", "strchr",
                                          "strstr", "cout")))
            continue;
        struct finding *finding = finding_add(
            findings, code, at, FINDING_TERMINATOR, CONFIDENCE_CERTAIN,
            "A string runs past the end of its array here. It needs room for all its characters "
            "and one more, the `'\\0'` that ends it%s.",
            stores ? "" : ", and that must be stored");
        finding->evidence = fault->is_incidental ? EVIDENCE_NONE : EVIDENCE_SEEN;
        return;
    }
}

static bool is_wild_pointer(const struct fault *fault) {
    return fault->kind == FAULT_SEGV || fault->kind == FAULT_NULL_POINTER ||
           fault->kind == FAULT_USE_AFTER_SCOPE;
}

static bool is_ever_set(const struct code *code, const struct variable *variable) {
    for (size_t at = variable->last + 1; at < code->tokens[variable->scope].partner; at++) {
        bool is_stored_into = code_is(code, at + 1, "=") && !code_is(code, at - 1, "*");
        if (variable_is_at(code, at, variable) && (is_stored_into || code_is(code, at - 1, "&")))
            return true;
    }
    return false;
}

// Such a pointer crashes whatever it holds, so the traced build sees no difference.
static void check_unset_pointer(const struct code *code, size_t line, struct findings *findings) {
    for (size_t i = 0; i < code->variable_count; i++) {
        const struct variable *variable = &code->variables[i];
        if (!variable->is_unset || !variable->pointers || variable->dimensions ||
            !line_uses(code, line, variable) || is_ever_set(code, variable))
            continue;
        AUTO_FREE char *name = code_text(code, variable->name, variable->name);
        finding_add_cause(
            findings, code, variable->name, FINDING_UNSET, EVIDENCE_SEEN,
            "The pointer `%s` is used before it points to anything. Declaring a pointer "
            "makes no room for what it points to.",
            name);
    }
}

static bool accounts_for(const struct code *code, const struct finding *finding, size_t line,
                         const struct fault *fault) {
    switch (finding->kind) {
    case FINDING_MISSING_ADDRESS:
    case FINDING_SCANF_FORMAT:
    case FINDING_PRINTF_FORMAT:
    case FINDING_POINTER_SIZE:
        return line && code_same_line(code, line, finding->at);
    case FINDING_LOCAL_ADDRESS:
    case FINDING_VALUE_FOR_POINTER:
        return is_wild_pointer(fault);
    case FINDING_UNSET: // Only the size of an array is found between brackets.
        return code_is(code, code->tokens[finding->at].parent, "[") &&
               (fault->kind == FAULT_DYNAMIC_OVERRUN || fault->kind == FAULT_INDEX ||
                fault->kind == FAULT_ARRAY_SIZE || fault->kind == FAULT_STACK_OVERFLOW);
    default:
        return false;
    }
}

// Beside a fault, a change in behaviour may be the fault's doing. And a read outside one array
// lands in another variable, which is not to blame.
static void doubt(const struct code *code, struct finding *finding, size_t line) {
    const struct variable *variable = variable_at(code, finding->at);
    if (finding->kind == FINDING_UNSET &&
        (!variable || variable->dimensions || !line_uses(code, line, variable))) {
        finding->confidence = CONFIDENCE_GUESS;
        finding->evidence = EVIDENCE_NONE;
    } else if (finding->evidence == EVIDENCE_CHANGES) {
        finding->evidence = EVIDENCE_NONE;
    }
}

// In another function, the block may go by another name.
static bool may_overrun_block(const struct code *code, size_t line, size_t allocation) {
    const struct variable *target = allocated_variable(code, allocation);
    return !target || !line || code->tokens[line].body != code->tokens[allocation].body ||
           line_uses(code, line, target);
}

static void weigh_fault(const struct code *code, const struct fault *fault,
                        struct findings *findings) {
    if (!fault->kind || fault->severity < SEVERITY_GRAVE)
        return;
    size_t line = code_line_start(code, fault->place.file, fault->place.line);
    bool is_explained = false;
    for (size_t i = 0; i < findings->count; i++) {
        struct finding *finding = &findings->items[i];
        if (finding->kind == FINDING_ALLOCATION_SIZE && fault->kind == FAULT_HEAP_OVERRUN &&
            may_overrun_block(code, line, finding->at))
            finding->confidence = MAX(finding->confidence, CONFIDENCE_LIKELY);
        if (fault->is_incidental)
            continue;
        if (accounts_for(code, finding, line, fault))
            finding->evidence = MAX(finding->evidence, EVIDENCE_SEEN);
        else if (finding->evidence != EVIDENCE_REPAIRS)
            doubt(code, finding, line);
        is_explained |= finding->evidence != EVIDENCE_NONE;
    }
    if (is_explained)
        return;
    check_terminator(code, line, fault, findings);
    if (is_wild_pointer(fault))
        check_unset_pointer(code, line, findings);
}

// A format that stores nothing, or too little, is why a variable stays unset.
static void prefer_format_to_unset(const struct code *code, struct findings *findings) {
    for (size_t i = 0; i < findings->count; i++) {
        const struct finding *unset = &findings->items[i];
        const struct variable *variable = variable_at(code, unset->at);
        for (size_t j = 0; unset->kind == FINDING_UNSET && variable && j < findings->count; j++) {
            struct finding *format = &findings->items[j];
            bool reads =
                format->kind == FINDING_SCANF_FORMAT || format->kind == FINDING_MISSING_ADDRESS;
            if (!reads || !line_uses(code, format->at, variable))
                continue;
            format->evidence = MAX(format->evidence, unset->evidence);
            findings->items[i].confidence = CONFIDENCE_GUESS;
            findings->items[i].evidence = EVIDENCE_NONE;
        }
    }
}

// Whether some statement builds on the variable's old value, as `n++` and `n = 2 * n` do.
static bool is_accumulated(const struct code *code, const struct variable *variable) {
    for (size_t at = variable->last + 1; at < code->tokens[variable->scope].partner; at++) {
        if (!variable_is_at(code, at, variable))
            continue;
        if (code_is_any(code, at - 1, WORDS("++", "--", ">>")) ||
            code_is_any(code, at + 1, WORDS("++", "--", "+=", "-=", "*=", "/=", "%=", "|=", "^=")))
            return true;
        size_t end = code_is(code, at + 1, "=") ? code_expression_end(code, at) : at;
        for (size_t use = at + 2; use <= end; use++)
            if (variable_is_at(code, use, variable))
                return true;
    }
    return false;
}

// The traced build has shown that the failing run depends on these. A counter, a flag or a maximum
// may be meant to start as 0, and then something else is wrong. That is not so for a number that
// nothing sets, a result that only some inputs set, or one that keeps the program from printing.
static void blame_unset_numbers(const struct subject *subject, struct findings *findings) {
    const struct code *code = &subject->code;
    bool is_silent =
        !subject->solution.problem->returns_values && !subject->failure->response.run.output.length;
    for (size_t i = 0; i < findings->count; i++) {
        struct finding *finding = &findings->items[i];
        const struct variable *variable = variable_at(code, finding->at);
        if (finding->kind != FINDING_UNSET || finding->confidence != CONFIDENCE_CERTAIN ||
            !variable || variable->name != finding->at || variable->dimensions ||
            variable->pointers || is_accumulated(code, variable) ||
            !code_is_any(code, variable->type, WORDS("int", "long", "char", "float", "double")))
            continue;
        size_t use = variable_first_use(code, variable);
        if (!is_ever_set(code, variable)) {
            finding->evidence = MAX(finding->evidence, EVIDENCE_SEEN);
        } else if (!finding->evidence && code_is(code, use + 1, "=") &&
                   (is_silent || code->tokens[use + 2].token.kind != TOKEN_NUMBER)) {
            AUTO_FREE char *name = code_text(code, use, use);
            finding->evidence = EVIDENCE_SEEN;
            free(finding->message);
            finding->message = xformat(
                "`%.80s` is used before it has a value: on some inputs, no line that sets it has "
                "run by then. Check the conditions that lead to those lines, and what it should be "
                "when none of them holds.",
                name);
        }
    }
}

// The sanitized build has junk where the judged one had 0, so an index that was never set is wild
// there alone. Had the judged run gone wrong by it, its finding would have evidence.
static void excuse_junk_fault(const struct subject *subject, const struct findings *findings,
                              struct fault *fault) {
    const struct code *code = &subject->code;
    if (subject->judged.verdict != VERDICT_WA || fault->severity < SEVERITY_GRAVE)
        return;
    size_t line = code_line_start(code, fault->place.file, fault->place.line);
    for (size_t i = 0; i < findings->count; i++) {
        const struct finding *finding = &findings->items[i];
        const struct variable *variable = variable_at(code, finding->at);
        fault->is_incidental |= finding->kind == FINDING_UNSET && !finding->evidence &&
                                finding->confidence == CONFIDENCE_CERTAIN && variable &&
                                !variable->dimensions && line_uses(code, line, variable);
    }
}

// Repairs of one kind are tried together, so one that never ran may have shared in a success.
static void clear_unused_code(const struct subject *subject, struct findings *findings) {
    for (size_t i = 0; i < findings->count; i++)
        if (findings->items[i].evidence && !subject_may_run(subject, findings->items[i].at))
            findings->items[i].evidence = EVIDENCE_NONE;
}

// The cheap questions come first, and the first sure answer ends the search.
static bool gather_evidence(struct subject *subject, struct fault *fault, struct findings *findings,
                            struct error *error) {
    if (!behaviour_of(subject->solution.problem, subject->failure, &subject->judged, error))
        return false;
    if (!find_in_resources(subject, fault, findings, error))
        return false;
    if (!find_in_delivery(subject, findings, error))
        return false;
    if (!try_repairs(subject, findings, error))
        return false;
    if (findings_have(findings, EVIDENCE_REPAIRS))
        return true;
    if (!trace_overrun(subject, fault, error))
        return false;
    if (!trace_unset(subject, subject->failing_case, subject->judged, findings, error))
        return false;
    if (subject->form != FORM_DIFFERS_ONLY)
        blame_unset_numbers(subject, findings);
    if (!try_repairs(subject, findings, error))
        return false;
    excuse_junk_fault(subject, findings, fault);
    if (!findings_have(findings, EVIDENCE_REPAIRS) &&
        !find_in_control_flow(subject, findings, error))
        return false;
    return findings_have(findings, EVIDENCE_CHANGES) || trace_overflow(subject, fault, error);
}

void conclude_findings(const struct subject *subject, const struct fault *fault,
                       struct findings *findings) {
    prefer_format_to_unset(&subject->code, findings);
    weigh_fault(&subject->code, fault, findings);
    clear_unused_code(subject, findings);
    findings_rank(findings);
    for (size_t i = 0; i < findings->count; i++) {
        struct finding *finding = &findings->items[i];
        if (finding->file)
            finding->source = source_line_in(subject->code.source, finding->file, finding->line);
    }
}

bool find_causes(struct subject *subject, struct fault *fault, struct findings *findings,
                 struct error *error) {
    find_suspicions(subject, findings);
    // Where every value is right, a fault is innocent until a run shows otherwise. So is an array
    // of no size, since any use of it would be the graver fault.
    fault->is_incidental = subject->form == FORM_DIFFERS_ONLY || fault->kind == FAULT_ARRAY_SIZE;
    bool ran = gather_evidence(subject, fault, findings, error);
    if (ran && !findings_have(findings, EVIDENCE_REPAIRS))
        ran = find_in_printed_text(subject, fault, findings, error);
    conclude_findings(subject, fault, findings);
    return ran;
}
