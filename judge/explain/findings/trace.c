#include "explain/findings/observation.h"

#include "base/embed.h"
#include "problem/declared/answer.h"

EMBED(runtime_trace, "judge/runtime/trace.h");

// What a program takes before it asks for anything.
#define STARTUP_BYTES (2 * MIB)

// A site's number is the index of its token: a variable's name, or the word malloc.
static bool is_allocation(const struct code *code, size_t at) {
    return code_calls(code, at, WORDS("malloc", "calloc")) &&
           !code_is_any(code, at - 1, WORDS("::", "*"));
}

static struct patch trace_patch(const struct code *code) {
    struct patch patch = {0};
    for (size_t i = 0; i < code->variable_count; i++) {
        const struct variable *variable = &code->variables[i];
        if (!variable->is_unset)
            continue;
        AUTO_FREE char *name = code_text(code, variable->name, variable->name);
        AUTO_FREE char *fill = xformat(" __JUDGE_UNSET(%zu, %s)", variable->name, name);
        patch_after(&patch, code, variable->last, fill);
    }
    for (size_t at = 1; at < code->count; at++) {
        // Filling a variable takes its address.
        if (code_is(code, at, "register"))
            patch_replace(&patch, code, at, "");
        if (!is_allocation(code, at))
            continue;
        AUTO_FREE char *site = xformat("%zu, ", at);
        patch_before(&patch, code, at, "__judge_");
        patch_after(&patch, code, at + 1, site);
    }
    return patch;
}

// `patch` gets the sites too.
static bool build_traced(struct subject *subject, struct patch *patch, const char *prefix,
                         struct error *error) {
    AUTO_PATCH struct patch sites = trace_patch(&subject->code);
    patch_add_all(patch, &sites);
    if (!subject_build(subject, BUILD_PLAIN, patch, prefix, &subject->traced, error))
        return false;
    if (subject->traced.built) {
        free(subject->warnings.items);
        subject->warnings = warnings_place(&subject->code, &subject->traced.diagnostics);
    }
    return true;
}

bool trace_build_unprobed(struct subject *subject, struct error *error) {
    AUTO_PATCH struct patch patch = {0};
    return build_traced(subject, &patch, runtime_trace, error);
}

bool trace_build(struct subject *subject, struct error *error) {
    AUTO_PATCH struct patch patch = probes_patch(&subject->code);
    AUTO_FREE char *probes = probes_runtime();
    AUTO_FREE char *prefix = xformat("%s%s", runtime_trace, probes);
    if (!build_traced(subject, &patch, prefix, error))
        return false;
    subject->has_probes = subject->traced.built;
    if (subject->has_probes)
        return true;
    // A macro can make the code mean something else than its tokens say.
    compilation_free(&subject->traced);
    return trace_build_unprobed(subject, error);
}

// The sites from `first` up to `end`.
struct sites {
    size_t first, end;
};

static struct program with_junk_in(const struct program *program, struct sites junk) {
    return program_with_variables(program, "JUDGE_FIRST=%zu JUDGE_END=%zu", junk.first, junk.end);
}

static bool run_with_junk(struct subject *subject, const struct testcase *testcase,
                          struct sites junk, struct behaviour *behaviour, struct error *error) {
    AUTO_PROGRAM_COPY struct program program = with_junk_in(&subject->traced.executable, junk);
    return subject_run(subject, &program, testcase, behaviour, error);
}

// Narrows `junk`, which changes the behaviour, to one site that does so alone; or to none.
static bool bisect(struct subject *subject, const struct testcase *testcase,
                   struct behaviour with_zeros, struct sites *junk, struct error *error) {
    struct behaviour seen;
    while (junk->end - junk->first > 1) {
        struct sites half = {junk->first, junk->first + (junk->end - junk->first) / 2};
        if (!run_with_junk(subject, testcase, half, &seen, error))
            return false;
        *junk = behaviour_differs(seen, with_zeros) ? half : (struct sites){half.end, junk->end};
    }
    if (!run_with_junk(subject, testcase, *junk, &seen, error))
        return false;
    if (seen.verdict == VERDICT_SKIPPED || !behaviour_differs(seen, with_zeros))
        *junk = (struct sites){0};
    return true;
}

// Whether the variable is first used as a place for scanf to store into.
static bool is_read_into(const struct code *code, const struct variable *variable) {
    size_t use = variable_first_use(code, variable), bracket = code->tokens[use].parent;
    return bracket && code_is(code, bracket - 1, "scanf") && code_is(code, use - 1, "&");
}

static struct finding *add_unset(const struct code *code, size_t site, struct findings *findings) {
    const struct variable *variable = variable_at(code, site);
    if (!variable)
        return finding_add(findings, code, site, FINDING_UNSET, CONFIDENCE_CERTAIN,
                           "A part of the block from this `malloc` is used before it has a value. "
                           "`malloc` does not clear memory, and puts no `'\\0'` in a string.");
    AUTO_FREE char *name = code_text(code, site, site);
    if (variable->dimensions && !variable->pointers && code_is(code, variable->type, "char"))
        return finding_add(findings, code, site, FINDING_UNSET, CONFIDENCE_CERTAIN,
                           "A character of `%s` is used before it has a value. If it is a string, "
                           "check that a `'\\0'` ends it, and that no loop reads past that.",
                           name);
    if (variable->dimensions)
        return finding_add(findings, code, site, FINDING_UNSET, CONFIDENCE_CERTAIN,
                           "An element of `%s` is used before it has a value. A local array does "
                           "not start as zeros; check which elements are set, and which are read.",
                           name);
    return finding_add(findings, code, site, FINDING_UNSET, CONFIDENCE_CERTAIN,
                       "`%s` is used before it has a value. %s", name,
                       is_read_into(code, variable)
                           ? "`scanf` stores nothing when the input has ended, or does not fit "
                             "the format."
                           : "A local variable does not start as 0: it holds whatever was there.");
}

bool trace_unset(struct subject *subject, const struct testcase *testcase, struct behaviour judged,
                 struct findings *findings, struct error *error) {
    AUTO_PATCH struct patch sites = trace_patch(&subject->code);
    if (!subject->traced.built || !sites.count)
        return true;
    struct sites junk = {.end = subject->code.count};
    struct behaviour with_zeros, with_junk, again;
    if (!run_with_junk(subject, testcase, junk, &with_junk, error))
        return false;
    if (judged.verdict == VERDICT_AC && with_junk.verdict == VERDICT_AC)
        return true;
    if (!run_with_junk(subject, testcase, (struct sites){0}, &with_zeros, error))
        return false;
    if (!behaviour_differs(with_zeros, with_junk))
        return true;
    // A program that prints an address or the time differs from run to run by itself.
    if (!run_with_junk(subject, testcase, (struct sites){0}, &again, error))
        return false;
    if (!behaviour_equal(with_zeros, again))
        return true;
    if (!bisect(subject, testcase, with_zeros, &junk, error))
        return false;
    if (!junk.first)
        return true;
    const struct variable *variable = variable_at(&subject->code, junk.first);
    struct finding *finding = NULL;
    if (variable && !blame_read_for_unset(subject, testcase, variable, findings, &finding, error))
        return false;
    // The text may have shown the use itself, as it does for the size of an array.
    for (size_t i = 0; variable && !finding && i < findings->count; i++)
        if (findings->items[i].kind == FINDING_UNSET &&
            findings->items[i].at == variable_first_use(&subject->code, variable))
            finding = &findings->items[i];
    if (!finding)
        finding = add_unset(&subject->code, junk.first, findings);
    if (with_zeros.verdict == VERDICT_AC || with_junk.verdict == VERDICT_AC ||
        behaviour_differs(with_zeros, judged))
        finding->evidence = EVIDENCE_SEEN;
    else if (finding->at == junk.first && variable && !variable->dimensions && !variable->pointers)
        patch_after(&finding->repair, &subject->code, junk.first, " = 1"); // as a product starts
    return true;
}

// `setting` is a #define for runtime/trace.h.
static bool build_sanitized(const struct subject *subject, const struct patch *patch,
                            const char *setting, struct compilation *build, struct error *error) {
    AUTO_FREE char *prefix = xformat("%s\n%s", setting, runtime_trace);
    return subject_build(subject, BUILD_RECOVERING, patch, prefix, build, error);
}

static void pad_arrays(const struct code *code, struct patch *patch) {
    for (size_t i = 0; i < code->variable_count; i++)
        for (size_t at = code->variables[i].name + 1; code_is(code, at, "[");
             at = code_skip(code, at))
            if (!code_is(code, at + 1, "]"))
                patch_before(patch, code, code->tokens[at].partner, " + 4");
}

static bool run_padded(const struct subject *subject, const struct program *padded,
                       struct sites junk, struct behaviour *behaviour, struct fault *fault,
                       struct error *error) {
    AUTO_PROGRAM_COPY struct program program = with_junk_in(padded, junk);
    const struct solution solution = sanitized_solution(&subject->solution, &program);
    AUTO_JUDGEMENT struct judgement judgement = {0};
    if (!judge_case(&solution, subject->failing_case, NULL, &judgement, error))
        return false;
    *fault = worst_fault_of(&judgement.response.run);
    return behaviour_of(solution.problem, &judgement, behaviour, error);
}

// The blocks that the driver passes to a function get no padding, and nor does any array's start.
static bool can_pad(const struct subject *subject, const struct fault *fault) {
    if (!fault->kind || fault->is_before_start || !subject->code.source->language->builds_quickly)
        return false;
    if (fault->kind == FAULT_HEAP_OVERRUN)
        return subject->solution.program->form == FORM_PROGRAM;
    return fault_is_overrun(fault) || fault->kind == FAULT_INDEX;
}

bool trace_overrun(struct subject *subject, struct fault *fault, struct error *error) {
    if (!can_pad(subject, fault))
        return true;
    AUTO_PATCH struct patch patch = trace_patch(&subject->code);
    pad_arrays(&subject->code, &patch);
    AUTO_COMPILATION struct compilation padded = {0};
    if (!build_sanitized(subject, &patch, "#define __JUDGE_PADDING 64", &padded, error))
        return false;
    if (!padded.built)
        return true;
    struct behaviour with_zeros, with_junk;
    AUTO_FAULT struct fault next = {0};
    if (!run_padded(subject, &padded.executable, (struct sites){0}, &with_zeros, &next, error))
        return false;
    if (next.severity == SEVERITY_GRAVE) {
        if (!fault_place(&next, &padded.executable, subject->code.source, error))
            return false;
        if (next.place.line && next.place.line != fault->place.line &&
            !fault_may_be_overhead(&next)) {
            fault_free(fault);
            *fault = next;
            next = (struct fault){0};
        }
        return true;
    }
    fault_free(&next);
    const struct sites all = {.end = subject->code.count};
    if (!run_padded(subject, &padded.executable, all, &with_junk, &next, error))
        return false;
    // A string that overruns by its terminator alone seldom does harm, so only a cure blames it.
    bool is_cured = with_zeros.verdict == VERDICT_AC || with_junk.verdict == VERDICT_AC;
    bool stays_wrong = fault->is_in_library ? subject->judged.verdict == with_zeros.verdict
                                            : behaviour_equal(subject->judged, with_zeros);
    fault->is_incidental = !is_cured && (stays_wrong || subject->form == FORM_DIFFERS_ONLY);
    return true;
}

// Puts a factor before the right operand of each operator on the line that can overflow.
static struct patch scale_operands(const struct code *code, size_t line) {
    struct patch patch = {0};
    for (size_t at = line; line && code_same_line(code, line, at); at++) {
        bool follows_operand = variable_at(code, at - 1) ||
                               code->tokens[at - 1].token.kind == TOKEN_NUMBER ||
                               code_is_any(code, at - 1, WORDS(")", "]"));
        if (code_is_any(code, at, WORDS("+", "-", "<<", "+=", "-=", "*=", "<<=")) ||
            (code_is(code, at, "*") && follows_operand))
            patch_after(&patch, code, at, " __judge_factor() * ");
    }
    return patch;
}

// A number of nine digits in either answer is sign enough that the overflow matters.
static bool has_huge_number(const struct subject *subject, struct blob answer) {
    int64_t number;
    if (checker_of(subject->solution.problem) == CHECKER_VALUES)
        return answer_as_integer(answer, &number) && (number >= 100000000 || number <= -100000000);
    AUTO_BUFFER struct buffer text = {0};
    if (!blob_read(blob_part(answer, 0, 64 * KIB), &text))
        return false;
    for (const char *at = buffer_string(&text); *at; at++)
        if (strspn(at, DIGIT_SET) >= 9)
            return true;
    return false;
}

bool trace_overflow(struct subject *subject, struct fault *fault, struct error *error) {
    const struct judgement *failure = subject->failure;
    if (failure->verdict != VERDICT_WA ||
        (fault->kind != FAULT_INTEGER_OVERFLOW && fault->kind != FAULT_SHIFT))
        return true;
    if (has_huge_number(subject, subject->failing_case->answer) ||
        has_huge_number(subject, failure->response.answer))
        return true;
    const struct code *code = &subject->code;
    AUTO_PATCH struct patch patch =
        scale_operands(code, code_line_start(code, fault->place.file, fault->place.line));
    if (!patch.count)
        return true;
    AUTO_FREE char *prefix = xformat("#define __JUDGE_SCALES\n%s", runtime_trace);
    AUTO_COMPILATION struct compilation scaled = {0};
    if (!subject_build(subject, BUILD_PLAIN, &patch, prefix, &scaled, error))
        return false;
    // The factor is a long, so 1 gives the true result where only the type was too narrow.
    bool is_same = scaled.built;
    for (int factor = 1; is_same && factor >= -1; factor--) {
        AUTO_PROGRAM_COPY struct program program =
            program_with_variables(&scaled.executable, "JUDGE_FACTOR=%d", factor);
        struct behaviour seen;
        if (!subject_run(subject, &program, subject->failing_case, &seen, error))
            return false;
        is_same = behaviour_equal(subject->judged, seen);
    }
    fault->is_incidental = is_same;
    return true;
}

bool trace_heap(struct subject *subject, size_t *at, struct error *error) {
    *at = 0;
    const struct source *source = subject->code.source;
    AUTO_PATCH struct patch patch = trace_patch(&subject->code);
    AUTO_COMPILATION struct compilation watched = {0};
    if (!build_sanitized(subject, &patch, "#define __JUDGE_WATCH_HEAP", &watched, error))
        return false;
    if (!watched.built)
        return true;
    // Static data takes no memory until it is used, so it may count for less than its size.
    int64_t limit = subject->solution.limits.memory_bytes;
    int64_t room = limit - MIN(subject->solution.program->static_bytes + STARTUP_BYTES, limit / 2);
    strings_take(&watched.executable.environment, xformat("JUDGE_HEAP=%lld", (long long)room));
    const struct solution plain = result_solution(subject->result);
    const struct solution solution = sanitized_solution(&plain, &watched.executable);
    AUTO_RESPONSE struct response response = {0};
    if (!solution_run(&solution, subject->failing_case, NULL, &response, error))
        return false;
    AUTO_FREE char *report = report_of(&response.run);
    if (!strstr(report, "__judge_heap_is_full"))
        return true;
    AUTO_FAULT struct fault fault = fault_of(&response.run);
    if (!fault_place(&fault, solution.program, source, error))
        return false;
    *at = code_line_start(&subject->code, fault.place.file, fault.place.line);
    return true;
}
