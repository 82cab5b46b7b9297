#include "explain/findings/findings.h"

#include "explain/findings/output.h"
#include "explain/findings/patterns.h"
#include "explain/findings/repairs.h"
#include "explain/findings/resources.h"
#include "explain/findings/trace.h"

void find_suspicions(const struct subject *subject, struct findings *findings) {
    find_patterns(&subject->code, findings);
    find_in_warnings(&subject->code, &subject->warnings, findings);
}

static bool line_uses(const struct code *code, size_t line, const struct variable *variable) {
    for (size_t at = line; line && code_same_line(code, line, at); at++)
        if (variable_at(code, at) == variable)
            return true;
    return false;
}

static void check_terminator(const struct code *code, size_t line, const struct fault *fault,
                             struct findings *findings) {
    if (!fault->is_library_read || !ends_with(fault->kind, "-buffer-overflow"))
        return;
    for (size_t at = line; line && code_same_line(code, line, at); at++) {
        if (!code_is_any(code, at, WORDS("printf", "puts", "fputs", "strlen", "strcpy", "strcat",
                                         "strcmp", "strchr", "strstr", "cout")))
            continue;
        struct finding *finding =
            finding_add(findings, code, at, FINDING_TERMINATOR, CONFIDENCE_CERTAIN,
                        "A string is read here past the end of its array, since no `'\\0'` ends "
                        "it. A string needs room for one more character than it shows.");
        finding->evidence = EVIDENCE_SEEN;
        return;
    }
}

// Whether a mistake of this kind can be what a sanitizer stops at on the same line.
static bool can_fault(enum finding_kind kind) {
    return kind == FINDING_MISSING_ADDRESS || kind == FINDING_SCANF_FORMAT ||
           kind == FINDING_PRINTF_FORMAT || kind == FINDING_POINTER_SIZE;
}

void weigh_fault(const struct code *code, const struct fault *fault, struct findings *findings) {
    if (!fault->kind || fault->severity < SEVERITY_GRAVE)
        return;
    size_t line = code_line_start(code, fault->place.file, fault->place.line);
    bool is_explained = false;
    for (size_t i = 0; i < findings->count; i++) {
        struct finding *finding = &findings->items[i];
        const struct variable *variable = variable_at(code, finding->at);
        if (finding->evidence == EVIDENCE_REPAIRS)
            continue;
        if (line && can_fault(finding->kind) && code_same_line(code, line, finding->at)) {
            finding->evidence = EVIDENCE_SEEN;
            is_explained = true;
        } else if (finding->kind == FINDING_UNSET) {
            // A read outside one array lands in another variable, which is not to blame.
            if (!variable || variable->dimensions || !line_uses(code, line, variable)) {
                finding->confidence = CONFIDENCE_GUESS;
                finding->evidence = EVIDENCE_NONE;
            }
        } else if (finding->kind == FINDING_ALLOCATION_SIZE) {
            if (equal(fault->kind, "heap-buffer-overflow"))
                finding->confidence = CONFIDENCE_LIKELY;
        } else if (finding->evidence == EVIDENCE_CHANGES) {
            finding->evidence = EVIDENCE_NONE; // the fault may have changed it instead
        }
    }
    if (!is_explained)
        check_terminator(code, line, fault, findings);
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

static bool is_settled(const struct findings *findings) {
    for (size_t i = 0; i < findings->count; i++)
        if (findings->items[i].evidence == EVIDENCE_REPAIRS)
            return true;
    return false;
}

// The cheap questions come first, and the first sure answer ends the search.
static bool gather_evidence(struct subject *subject, struct fault *fault, struct findings *findings,
                            struct error *error) {
    if (!find_in_resources(subject, fault, findings, error))
        return false;
    if (!find_in_delivery(subject, findings, error))
        return false;
    if (!is_settled(findings) && !find_in_printed_text(subject, findings, error))
        return false;
    if (!try_repairs(subject, findings, error))
        return false;
    if (is_settled(findings))
        return true;
    struct behaviour judged;
    return behaviour_of(subject->solution.problem, subject->failure, &judged, error) &&
           trace_unset(subject, subject->failing_case, judged, findings, error);
}

bool find_causes(struct subject *subject, struct fault *fault, bool is_form_known,
                 struct findings *findings, struct error *error) {
    find_suspicions(subject, findings);
    bool ran = is_form_known || gather_evidence(subject, fault, findings, error);
    prefer_format_to_unset(&subject->code, findings);
    weigh_fault(&subject->code, fault, findings);
    findings_rank(findings);
    for (size_t i = 0; i < findings->count; i++) {
        struct finding *finding = &findings->items[i];
        if (finding->file)
            finding->source = source_line_in(subject->code.source, finding->file, finding->line);
    }
    return ran;
}
