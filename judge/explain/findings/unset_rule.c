// Each case runs again with junk where the judged run had zeros: in the judged program, whose junk
// reaches all memory but no register, and in the traced one, which fills each declared variable.
// A change counts only if the junk switches it on and off many times in a row, which a clock or a
// random number does not. The two runs of a pair differ in nothing else, not even in an address.
#include "explain/findings/findings.h"

#include <math.h>

#include "evaluate/rules.h"
#include "runtime/wire.h"

enum {
    // Chance gets through so many rounds once in a million times, at the most.
    ROUNDS = 10,
    // A run that does not end is too dear to repeat so often.
    ENDLESS_ROUNDS = 2,
    STACK_JUNK = 8 << 20,
    FILLING_MS = 500,
    JUNK = 0x55,
    MAX_PADDING = 15,
};

// One program, twice.
struct twins {
    struct program on_zeros, on_junk;
    bool pays_for_junk; // filling takes time and memory in that twin alone
    bool is_in_use;
};

static void twins_free(struct twins *twins) {
    program_copy_free(&twins->on_zeros);
    program_copy_free(&twins->on_junk);
}

// The environments are of one length, since the stack starts below them.
static struct twins judged_twins(const struct solution *solution) {
    int bytes = (int)MIN(STACK_JUNK, solution->limits.stack_bytes / 2);
    return (struct twins){
        .pays_for_junk = true,
        .is_in_use = true,
        .on_zeros =
            program_with_variables(solution->program, "X%s=%d", &WIRE_JUNK_VARIABLE[1], bytes),
        .on_junk = program_with_variables(solution->program, WIRE_JUNK_VARIABLE "=%d", bytes)};
}

static struct twins traced_twins(const struct subject *subject) {
    const struct program *traced = &subject->traced.executable;
    return (struct twins){
        .is_in_use = true,
        .on_zeros = program_with_variables(traced, "JUDGE_END=%020d", 0),
        .on_junk = program_with_variables(traced, "JUDGE_END=%020zu", subject->code.count)};
}

// Whether the two are the same, but for short stretches of junk in binary data.
static bool differ_in_padding(struct blob zeros, struct blob junk, bool *has_padding) {
    if (zeros.length != junk.length)
        return false;
    bool is_binary = blob_holds(zeros, '\0');
    struct blob_reader left, right;
    reader_start(&left, zeros, 0);
    reader_start(&right, junk, 0);
    for (int byte, stretch = 0; (byte = reader_take(&right)) != EOF;) {
        stretch = byte == reader_take(&left) ? 0 : stretch + 1;
        if (stretch && (!is_binary || byte != JUNK || stretch > MAX_PADDING))
            return false;
        *has_padding |= stretch > 0;
    }
    return true;
}

// A struct that is written whole takes its padding along, and C gives no way to set that by name.
static bool writes_padding(const struct subject *subject, const struct twins *twins,
                           const struct testcase *testcase, bool *is_padding, struct error *error) {
    AUTO_RESPONSE struct response zeros = {0}, junk = {0};
    struct solution on_zeros = subject->solution, on_junk = subject->solution;
    on_zeros.program = &twins->on_zeros;
    on_junk.program = &twins->on_junk;
    if (!solution_run(&on_zeros, testcase, NULL, &zeros, error) ||
        !solution_run(&on_junk, testcase, NULL, &junk, error))
        return false;
    bool has_padding = false,
         is_alike = differ_in_padding(zeros.run.output, junk.run.output, &has_padding);
    for (size_t i = 0; is_alike && i < testcase->setup.expected_count; i++) {
        const struct expectation *expected = &testcase->setup.expected[i];
        if (expected->channel != CHANNEL_WRITTEN_FILE)
            continue;
        struct blob left = {0}, right = {0};
        bool exists;
        if (!run_open_file(&zeros.run, expected->name, &left, &exists, error) ||
            !run_open_file(&junk.run, expected->name, &right, &exists, error))
            return false;
        is_alike = differ_in_padding(left, right, &has_padding);
    }
    *is_padding = is_alike && has_padding;
    return true;
}

// Where the verdicts differ, it does not matter whether the wrong answer is always the same one.
static bool is_like(struct behaviour seen, struct behaviour first, struct behaviour other) {
    return first.verdict == other.verdict ? behaviour_equal(seen, first)
                                          : seen.verdict == first.verdict;
}

static bool repeats(struct subject *subject, const struct twins *twins,
                    const struct testcase *testcase, struct behaviour zeros, struct behaviour junk,
                    bool *is_steady, struct error *error) {
    *is_steady = true;
    for (int round = 1; *is_steady && round < ROUNDS; round++) {
        struct behaviour on_junk = junk, on_zeros;
        if ((junk.verdict != VERDICT_TLE || round < ENDLESS_ROUNDS) &&
            !subject_run(subject, &twins->on_junk, testcase, &on_junk, error))
            return false;
        if (!subject_run(subject, &twins->on_zeros, testcase, &on_zeros, error))
            return false;
        *is_steady = is_like(on_junk, junk, zeros) && is_like(on_zeros, zeros, junk);
    }
    return true;
}

static bool is_over_limit(struct behaviour run) {
    return run.verdict == VERDICT_TLE || run.verdict == VERDICT_MLE;
}

// Sets the outcome's case if the junk changes the result on this one.
static bool try_case(struct subject *subject, struct twins *twins, size_t index,
                     struct rule_outcome *outcome, struct error *error) {
    const struct suite *suite = subject->result->suite;
    const struct testcase *testcase = &suite->cases[index];
    bool passed = subject->result->cases[index].verdict == VERDICT_AC;
    struct behaviour zeros, junk;
    if (!subject_run(subject, &twins->on_junk, testcase, &junk, error))
        return false;
    if (passed && junk.verdict == VERDICT_AC)
        return true;
    if (!subject_run(subject, &twins->on_zeros, testcase, &zeros, error))
        return false;
    if (is_over_limit(junk) && (twins->pays_for_junk || is_over_limit(zeros))) {
        rule_doubt(outcome, junk.verdict == VERDICT_TLE
                                ? "the build that it needs ran too long"
                                : "the build that it needs ran out of memory");
        // Every further case could take as long.
        twins->is_in_use = junk.verdict != VERDICT_TLE;
        return true;
    }
    if (behaviour_equal(zeros, junk)) {
        rule_doubt(outcome, passed
                                ? "the build that it needs fails a case that the judged one passes"
                                : NULL);
        return true;
    }
    bool is_steady, is_padding = false;
    if (!repeats(subject, twins, testcase, zeros, junk, &is_steady, error) ||
        (is_steady && junk.verdict == VERDICT_WA &&
         !writes_padding(subject, twins, testcase, &is_padding, error)))
        return false;
    if (is_padding)
        rule_doubt(outcome, "the binary data that it writes has a few bytes that were never set, "
                            "which may be a struct's padding");
    else if (is_steady)
        outcome->case_name = suite->problem->cases[index].name;
    return true;
}

static bool add_breach(struct subject *subject, const struct testcase *testcase,
                       struct rule_outcome *outcome, struct error *error) {
    AUTO_FINDINGS struct findings findings = {0};
    if (!trace_unset(subject, testcase, (struct behaviour){0}, &findings, error))
        return false;
    const struct finding *site = findings.items;
    if (!findings.count || !site->file) {
        strings_add(&outcome->breaches, "a result depends on memory that was never set");
        return true;
    }
    AUTO_FREE char *name = code_text(&subject->code, site->at, site->at);
    strings_take(&outcome->breaches,
                 variable_at(&subject->code, site->at)
                     ? xformat("%s, which is declared at %s:%d, is read before it is set", name,
                               site->file, site->line)
                     : xformat("memory that is allocated at %s:%d is read before it is set",
                               site->file, site->line));
    return true;
}

static bool check_rule(const struct source *source, const struct result *result,
                       struct rule_outcome *outcome, struct error *error) {
    AUTO(subject_free) struct subject subject = subject_make(source, result);
    subject.budget = (struct budget){.runs = INFINITY, .overtime_ms = INFINITY};
    AUTO(twins_free) struct twins judged = judged_twins(&subject.solution), traced = {0};
    // Filling needs some room, though less time than a sanitizer does.
    subject.solution = sanitized_solution(&subject.solution, subject.solution.program);
    subject.solution.limits.cpu_ms = 2 * result->limits.cpu_ms + FILLING_MS;
    if (!trace_build_unprobed(&subject, error))
        return false;
    if (subject.traced.built)
        traced = traced_twins(&subject);
    else
        rule_hold(outcome, RULE_NOT_BUILT);
    for (size_t i = 0; i < result->suite->problem->case_count; i++) {
        if (!case_ended_by_itself(&result->cases[i]))
            continue;
        if ((judged.is_in_use && !try_case(&subject, &judged, i, outcome, error)) ||
            (!outcome->case_name && traced.is_in_use &&
             !try_case(&subject, &traced, i, outcome, error)))
            return false;
        if (outcome->case_name)
            return add_breach(&subject, &result->suite->cases[i], outcome, error);
    }
    return true;
}

bool check_unset_rules(const struct source *source, struct result *result, struct error *error) {
    const struct rules *rules = &result->suite->problem->rules;
    for (size_t i = 0; result->cases && i < rules->count; i++) {
        if (rules->items[i].kind != RULE_NO_UNSET_READS)
            continue;
        AUTO_RULE_OUTCOME struct rule_outcome outcome = {0};
        if (!check_rule(source, result, &outcome, error))
            return false;
        rule_record(&rules->items[i], &outcome, result, &result->deductions);
    }
    return true;
}
