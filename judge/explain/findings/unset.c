#include "explain/findings/findings.h"

#include "runtime/wire.h"

enum {
    QUICK_CASE_MS = 100,
    // One run reaches a large local table. Filling so much for each would cost more than the cases.
    DEEP_JUNK = 8 << 20,
    SHALLOW_JUNK = 128 << 10,
};

struct junk_run {
    size_t index;           // of its case
    struct subject subject; // a copy with a budget of its own, so that runs may go side by side
    enum {
        JUNK_NOT_TRIED,
        JUNK_CHANGES_NOTHING,
        JUNK_CHANGES_VERDICT
    } result;
};

// A program that also changes with zeros varies for another reason, such as the clock.
static bool depends_on_junk(struct subject *subject, size_t index, int64_t stack_bytes,
                            bool *depends, struct error *error) {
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
    struct behaviour on_zeros;
    if (!subject_run(subject, subject->solution.program, &suite->cases[index], &on_zeros, error))
        return false;
    *depends = on_zeros.verdict == judged->verdict && behaviour_differs(on_zeros, seen);
    return true;
}

// A finding ends the loop as an error does, and `result` tells the two apart.
static bool try_on_junk(size_t number, void *context, struct error *error) {
    struct junk_run *run = (struct junk_run *)context + number;
    bool is_deep = !number && run->subject.result->cases[run->index].verdict == VERDICT_AC;
    bool depends = false;
    if (depends_on_junk(&run->subject, run->index, is_deep ? DEEP_JUNK : SHALLOW_JUNK, &depends,
                        error))
        run->result = depends ? JUNK_CHANGES_VERDICT : JUNK_CHANGES_NOTHING;
    return run->result == JUNK_CHANGES_NOTHING;
}

// A few passed cases, from the last back, and then the first failure. Returns how many there are.
static size_t choose_junk_runs(const struct subject *subject, struct junk_run runs[]) {
    const struct result *result = subject->result;
    size_t case_count = result->suite->problem->case_count, count = 0, chosen = 0;
    AUTO_FREE size_t *passed = NULL;
    for (size_t i = case_count; i--;)
        if (result->cases[i].verdict == VERDICT_AC)
            *PUSH(passed, count) = i;
    size_t tries = MIN(count, JUNK_CASES);
    for (size_t i = 0; i < tries; i++) {
        size_t index = passed[i * (count - 1) / MAX(tries - 1, 1)];
        // A slow case is passed over, unless no other is left.
        if (result->cases[index].time_ms <= QUICK_CASE_MS || (i + 1 == tries && !chosen))
            runs[chosen++] = (struct junk_run){.index = index, .subject = *subject};
    }
    if (result->first_failure == case_count)
        return chosen;
    const struct case_result *failed = &result->cases[result->first_failure];
    if ((failed->verdict == VERDICT_WA || failed->verdict == VERDICT_RTE) &&
        !failed->sanitizer_objected && failed->time_ms <= QUICK_CASE_MS)
        runs[chosen++] = (struct junk_run){.index = result->first_failure, .subject = *subject};
    return chosen;
}

// What ran ahead of the first finding is forgotten, so that the number of jobs changes nothing.
bool find_unstable_case(struct subject *subject, int jobs, struct error *error) {
    struct junk_run runs[JUNK_CASES + 1];
    size_t count = choose_junk_runs(subject, runs);
    parallel_for(count, MAX(jobs, 1), try_on_junk, runs, error);
    const struct budget before = subject->budget;
    for (const struct junk_run *run = runs; run < runs + count && !subject->unstable_case; run++) {
        if (run->result == JUNK_NOT_TRIED)
            return false;
        subject->budget.runs -= before.runs - run->subject.budget.runs;
        subject->budget.overtime_ms -= before.overtime_ms - run->subject.budget.overtime_ms;
        if (run->result == JUNK_CHANGES_VERDICT)
            subject->unstable_case = &subject->result->suite->cases[run->index];
    }
    return true;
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
