#include "explain/findings/findings.h"

#include "runtime/wire.h"

enum {
    QUICK_CASE_MS = 100,
    // One run reaches a large local table. Filling so much for each would cost more than the cases.
    DEEP_JUNK = 8 << 20,
    SHALLOW_JUNK = 128 << 10,
};

// A program that also changes with zeros varies for another reason, such as the clock.
static bool try_on_junk(struct subject *subject, size_t index, int64_t stack_bytes,
                        struct error *error) {
    const struct suite *suite = subject->result->suite;
    stack_bytes = MIN(stack_bytes, subject->solution.limits.stack_bytes / 2);
    AUTO_PROGRAM_COPY struct program on_junk = program_with_variables(
        subject->solution.program, WIRE_JUNK_VARIABLE "=%lld", (long long)stack_bytes);
    struct behaviour seen;
    if (!subject_run(subject, &on_junk, &suite->cases[index], &seen, error))
        return false;
    const struct case_result *judged = &subject->result->cases[index];
    bool passed = judged->verdict == VERDICT_AC;
    // Junk takes memory and a little time, so going over those limits may prove nothing.
    if (seen.verdict == VERDICT_SKIPPED || (seen.verdict == VERDICT_AC) == passed ||
        seen.verdict == VERDICT_MLE ||
        (seen.verdict == VERDICT_TLE && judged->time_ms > QUICK_CASE_MS))
        return true;
    if (!subject_run(subject, subject->solution.program, &suite->cases[index], &seen, error))
        return false;
    if (seen.verdict == judged->verdict)
        subject->unstable_case = &suite->cases[index];
    return true;
}

// It tries a few passed cases, from the last back, and then the first failure.
bool find_unstable_case(struct subject *subject, struct error *error) {
    const struct result *result = subject->result;
    AUTO_FREE size_t *passed = NULL;
    size_t count = 0;
    for (size_t i = result->suite->problem->case_count; i--;)
        if (result->cases[i].verdict == VERDICT_AC)
            *PUSH(passed, count) = i;
    size_t tries = MIN(count, JUNK_CASES);
    bool has_run = false;
    for (size_t i = 0; i < tries && !subject->unstable_case; i++) {
        size_t index = passed[i * (count - 1) / MAX(tries - 1, 1)];
        // A slow case is passed over, unless no other is left.
        bool is_slow = result->cases[index].time_ms > QUICK_CASE_MS;
        if (is_slow && (i + 1 < tries || has_run))
            continue;
        if (!try_on_junk(subject, index, has_run ? SHALLOW_JUNK : DEEP_JUNK, error))
            return false;
        has_run = true;
    }
    if (subject->unstable_case || result->first_failure == result->suite->problem->case_count)
        return true;
    const struct case_result *failed = &result->cases[result->first_failure];
    return (failed->verdict != VERDICT_WA && failed->verdict != VERDICT_RTE) ||
           failed->sanitizer_objected || failed->time_ms > QUICK_CASE_MS ||
           try_on_junk(subject, result->first_failure, SHALLOW_JUNK, error);
}

// The compiler may put a constant in the place of such a variable, which no junk can change.
static bool is_read_before_set(const struct code *code, const struct variable *variable) {
    size_t at =
        variable->is_unset && !variable->dimensions ? variable_first_use(code, variable) : 0;
    const char *const *readers = WORDS("++", "--", "<", ">", "<=", ">=");
    return at && (code_is_any(code, at - 1, readers) || code_is_any(code, at + 1, readers) ||
                  code_is_any(code, at + 1, WORDS("+=", "-=", "*=", "|=", "^=")) ||
                  (code_is(code, at + 1, "=") && variable_is_at(code, at + 2, variable)));
}

bool reads_before_setting(const struct code *code) {
    for (size_t i = 0; i < code->variable_count; i++)
        if (is_read_before_set(code, &code->variables[i]))
            return true;
    return false;
}

bool name_unset(struct subject *subject, size_t most_cases, struct findings *findings,
                struct error *error) {
    const struct result *result = subject->result;
    const struct behaviour accepted = {.verdict = VERDICT_AC};
    if (!trace_build(subject, error))
        return false;
    if (subject->unstable_case)
        return trace_unset(subject, subject->unstable_case, accepted, findings, error);
    for (size_t i = 0; i < result->suite->problem->case_count && !findings->count;
         i += subject_stride(subject, most_cases))
        if (result->cases[i].verdict == VERDICT_AC &&
            !trace_unset(subject, &result->suite->cases[i], accepted, findings, error))
            return false;
    return true;
}
