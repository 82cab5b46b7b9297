#include "explain/findings/findings.h"

enum {
    CHECKED_CASES = 12,
    // If the budget ends before this many were checked, nothing is proven.
    FEWEST_CASES = 4,
};

// These runs have less time than the judged ones had, so a case that was slow then tells nothing.
static bool was_slow(const struct subject *subject, const struct case_result *judged) {
    if (judged->verdict == VERDICT_TLE)
        return subject->failure->verdict != VERDICT_TLE;
    return 3 * judged->time_ms > subject->solution.limits.cpu_ms;
}

// Where the answer is yes or no, a wrong repair passes one case as often as not. So it must also
// keep the passing cases, and cure at least half of the others.
static bool holds_elsewhere(struct subject *subject, const struct program *repaired, bool *holds,
                            struct error *error) {
    const struct result *result = subject->result;
    size_t cured = 0, failing = 0, checked = 0;
    *holds = false;
    for (size_t i = 0; i < result->suite->problem->case_count;
         i += subject_stride(subject, CHECKED_CASES)) {
        const struct case_result *judged = &result->cases[i];
        if (judged->verdict == VERDICT_SKIPPED || was_slow(subject, judged))
            continue;
        struct behaviour seen;
        if (!subject_run(subject, repaired, &result->suite->cases[i], &seen, error))
            return false;
        if (seen.verdict == VERDICT_SKIPPED && checked < FEWEST_CASES)
            return true;
        if (seen.verdict == VERDICT_SKIPPED)
            break;
        if (judged->verdict == VERDICT_AC && seen.verdict != VERDICT_AC)
            return true;
        checked++;
        failing += judged->verdict != VERDICT_AC;
        cured += judged->verdict != VERDICT_AC && seen.verdict == VERDICT_AC;
    }
    *holds = 2 * cured >= failing;
    return true;
}

static bool try_patch(struct subject *subject, const struct patch *patch, enum evidence *evidence,
                      struct error *error) {
    AUTO_COMPILATION struct compilation repaired = {0};
    *evidence = EVIDENCE_NONE;
    if (!subject_build(subject, BUILD_PLAIN, patch, NULL, &repaired, error))
        return false;
    if (!repaired.built)
        return true;
    struct behaviour after;
    if (!subject_run(subject, &repaired.executable, subject->failing_case, &after, error))
        return false;
    bool holds = false;
    if (after.verdict == VERDICT_AC &&
        !holds_elsewhere(subject, &repaired.executable, &holds, error))
        return false;
    if (holds)
        *evidence = EVIDENCE_REPAIRS;
    // Where every value is right already, a change that cures nothing is no sign of the cause.
    else if (after.verdict && after.verdict != VERDICT_TLE && subject->form != FORM_DIFFERS_ONLY &&
             behaviour_differs(subject->judged, after))
        *evidence = EVIDENCE_CHANGES;
    return true;
}

// Sure mistakes of one kind tend to come together, and all must go before a case passes. A guess
// shares a trial only with those on its line.
static bool share_a_trial(const struct code *code, const struct finding *a,
                          const struct finding *b) {
    if (a->kind != b->kind || a->confidence != b->confidence)
        return false;
    // Variables that are declared together are not unset together.
    if (a->kind == FINDING_UNSET && a->confidence == CONFIDENCE_GUESS)
        return a->at == b->at;
    return a->confidence == CONFIDENCE_CERTAIN || code_same_line(code, a->at, b->at);
}

// Almost any edit changes something, so that counts only where the code is wrong whenever it runs.
static void credit(struct finding *finding, enum evidence evidence, enum verdict verdict) {
    bool is_wrong_if_run = finding->confidence == CONFIDENCE_CERTAIN ||
                           (finding->kind == FINDING_MISSING_RETURN && verdict == VERDICT_WA);
    is_wrong_if_run &= finding->kind != FINDING_UNSET;        // it was found by changing something
    is_wrong_if_run &= finding->kind != FINDING_POINTER_SIZE; // the new size is no more right
    if (evidence == EVIDENCE_REPAIRS || (evidence == EVIDENCE_CHANGES && is_wrong_if_run)) {
        finding->evidence = MAX(finding->evidence, evidence);
        finding->confidence = CONFIDENCE_CERTAIN;
    }
}

static bool try_group(struct subject *subject, struct findings *findings, struct finding leader,
                      struct error *error) {
    AUTO_PATCH struct patch patch = {0};
    AUTO_FREE bool *is_member = xcalloc(findings->count, sizeof *is_member);
    for (size_t i = 0; i < findings->count; i++) {
        struct finding *finding = &findings->items[i];
        is_member[i] = finding->repair.count && share_a_trial(&subject->code, &leader, finding);
        if (is_member[i]) {
            patch_add_all(&patch, &finding->repair);
            patch_free(&finding->repair);
        }
    }
    enum evidence evidence;
    if (!try_patch(subject, &patch, &evidence, error))
        return false;
    for (size_t i = 0; i < findings->count; i++)
        if (is_member[i])
            credit(&findings->items[i], evidence, subject->failure->verdict);
    return true;
}

// The surest finding whose repair is still to be tried; or NULL.
static const struct finding *next_to_try(const struct findings *findings) {
    const struct finding *best = NULL;
    for (size_t i = 0; i < findings->count; i++) {
        const struct finding *finding = &findings->items[i];
        if (finding->evidence == EVIDENCE_REPAIRS)
            return NULL;
        if (finding->repair.count && (!best || finding->confidence > best->confidence))
            best = finding;
    }
    return best;
}

bool try_repairs(struct subject *subject, struct findings *findings, struct error *error) {
    for (; subject->repair_builds > 0 && !budget_is_spent(&subject->budget);
         subject->repair_builds--) {
        const struct finding *leader = next_to_try(findings);
        if (!leader)
            break;
        if (!try_group(subject, findings, *leader, error))
            return false;
    }
    return true;
}
