#include "explain/findings/findings.h"

struct array {
    size_t at; // its name
    int64_t bytes;
    int64_t total_bytes; // of all the large arrays like it
};

// Whether the function that declares this local variable was running when the program crashed.
static bool may_be_on_stack(const struct subject *subject, size_t at, const struct fault *fault) {
    const struct code *code = &subject->code;
    size_t name = code_function(code, at);
    // The sanitized build has a larger stack, so it may not crash at all.
    if (!fault->place.file || !name || code_is(code, name, "main"))
        return subject_may_run(subject, at);
    const struct code_token *end = &code->tokens[code->tokens[code->tokens[at].body].partner];
    return equal(source_file(code->source, end->file)->name, fault->place.file) &&
           fault->place.line >= code->tokens[name].token.line &&
           fault->place.line <= end->token.line;
}

// Looks among the local arrays that may have caused `crash`, or without one among the others.
// gcc says "size of 'table' 400000000 bytes exceeds maximum object size".
static struct array largest_array(const struct subject *subject, const struct fault *crash) {
    const struct code *code = &subject->code;
    bool is_local = crash;
    struct array largest = {0};
    for (size_t i = 0; i < subject->warnings.count; i++) {
        const struct warning *warning = &subject->warnings.items[i];
        if (!starts_with(warning->text, "size of '") ||
            !starts_with(warning->option, "-Wlarger-than"))
            continue;
        AUTO_FREE char *name = diagnostic_quote(warning->text, 0);
        int64_t bytes = strtoll(strrchr(warning->text, '\'') + 1, NULL, 10);
        size_t at = warning->at;
        while (!code_is(code, at, name) && code_same_line(code, at, at + 1))
            at++;
        const struct variable *variable = variable_at(code, at);
        if (!code_is(code, at, name) || (variable && variable->is_local) != is_local)
            continue;
        if (is_local && !may_be_on_stack(subject, at, crash))
            continue;
        largest.total_bytes += bytes;
        if (bytes > largest.bytes) {
            largest.at = at;
            largest.bytes = bytes;
        }
    }
    return largest;
}

// A local array whose size is known only when it is declared, on the line where the stack ran out.
static size_t variable_length_array(const struct code *code, const struct fault *fault) {
    size_t line = code_line_start(code, fault->place.file, fault->place.line);
    if (!line || fault->kind != FAULT_STACK_OVERFLOW || fault_is_deep(fault))
        return 0;
    for (size_t i = 0; i < code->variable_count; i++) {
        const struct variable *variable = &code->variables[i];
        if (variable->is_local && variable->dimensions &&
            code_same_line(code, line, variable->name))
            return variable->name;
    }
    return 0;
}

static void check_stack(const struct subject *subject, struct fault *fault,
                        struct findings *findings) {
    const struct code *code = &subject->code;
    int64_t stack_bytes = subject->solution.limits.stack_bytes;
    struct array array = largest_array(subject, fault);
    if (array.total_bytes < stack_bytes)
        array = (struct array){.at = variable_length_array(code, fault)};
    if (!array.at)
        return;
    // A size that was never set is huge only because the sanitizer's build starts with junk.
    for (size_t i = 0; i < findings->count; i++)
        if (findings->items[i].kind == FINDING_UNSET &&
            code_same_line(code, array.at, findings->items[i].at))
            return;
    AUTO_FREE char *name = code_text(code, array.at, array.at);
    AUTO_FREE char *size = array.bytes ? xformat("takes %lld MiB", (long long)(array.bytes / MIB))
                                       : xstrdup("is huge");
    struct finding *finding =
        finding_add(findings, code, array.at, FINDING_LARGE_LOCAL, CONFIDENCE_CERTAIN,
                    "The local array `%s` %s, and all local variables must fit in a stack of %lld "
                    "MiB. Make it only as large as the problem needs, or take it from `malloc`.",
                    name, size, (long long)(stack_bytes / MIB));
    finding->evidence = EVIDENCE_REPAIRS;
    fault_free(fault);
    AUTO_FREE char *detail = xformat("the local array %s does not fit on the stack", name);
    *fault = fault_make(FAULT_STACK_OVERFLOW, detail);
    fault->place = (struct place){xstrdup(finding->file), finding->line};
}

static bool check_memory(struct subject *subject, struct findings *findings, struct error *error) {
    const struct code *code = &subject->code;
    long long limit_mib = subject->solution.limits.memory_bytes / MIB;
    struct array array = largest_array(subject, NULL);
    size_t request = 0;
    if (!trace_heap(subject, &request, error))
        return false;
    struct finding *finding;
    if (request) {
        finding =
            finding_add(findings, code, request, FINDING_MEMORY, CONFIDENCE_CERTAIN,
                        "The memory that is asked for here fills the limit of %lld MiB. Check "
                        "how much is asked for, how often, and whether it is freed.",
                        limit_mib);
    } else if (2 * array.total_bytes > subject->solution.limits.memory_bytes) {
        AUTO_FREE char *name = code_text(code, array.at, array.at);
        finding = finding_add(findings, code, array.at, FINDING_MEMORY, CONFIDENCE_CERTAIN,
                              "The array `%s` takes %lld MiB, and the memory limit is %lld MiB. "
                              "Make it only as large as the problem needs.",
                              name, (long long)(array.bytes / MIB), limit_mib);
    } else {
        return true;
    }
    finding->evidence = EVIDENCE_SEEN;
    return true;
}

static const struct blocked_call {
    const char *const *system_calls, *const *words;
    const char *advice;
} blocked_calls[] = {
    {WORDS("open", "openat", "creat"), WORDS("fopen", "freopen", "ifstream", "ofstream", "fstream"),
     "opens a file, and this problem has none. Read standard input and print to standard output."},
    {WORDS("clone"), WORDS("pthread_create", "thrd_create", "jthread", "async"),
     "starts a thread, and this problem does not allow threads. Call the function instead."},
    {WORDS("clone", "vfork", "fork", "execve", "pipe2"), WORDS("system", "popen", "fork"),
     "starts another program, which is not possible here. If it only keeps a window open, as "
     "`system(\"pause\")` does, remove it."},
};

static void add_blocked_call(const struct subject *subject, const struct blocked_call *blocked,
                             struct findings *findings) {
    const struct code *code = &subject->code;
    struct candidates calls = {0};
    for (size_t at = 1; at < code->count; at++)
        if (code->tokens[at].body && code_is_any(code, at, blocked->words) &&
            !variable_at(code, at))
            candidates_add(&calls, subject, at);
    if (!calls.count)
        return;
    AUTO_FREE char *word = code_text(code, calls.only, calls.only);
    AUTO_FREE char *culprit = calls.only ? xformat("`%s`", word) : xstrdup("The program");
    finding_add(findings, code, calls.only, FINDING_BLOCKED_CALL, CONFIDENCE_CERTAIN, "%s %s",
                culprit, blocked->advice);
}

static void check_blocked_call(const struct subject *subject, struct findings *findings) {
    const char *call = subject->failure->response.run.outcome.call;
    size_t before = findings->count;
    for (size_t i = 0; i < COUNT(blocked_calls); i++)
        if (!*call || is_one_of(call, blocked_calls[i].system_calls))
            add_blocked_call(subject, &blocked_calls[i], findings);
    // Where the kernel does not name the call, either of two kinds may have been the one.
    if (findings->count == before + 1)
        findings->items[before].evidence = EVIDENCE_SEEN;
}

bool find_in_resources(struct subject *subject, struct fault *fault, struct findings *findings,
                       struct error *error) {
    enum verdict verdict = subject->failure->verdict;
    if (verdict == VERDICT_SV)
        check_blocked_call(subject, findings);
    bool may_be_stack =
        !fault->kind || fault->kind == FAULT_STACK_OVERFLOW || fault->kind == FAULT_SEGV;
    if (verdict == VERDICT_RTE && subject->failure->response.run.outcome.ending == ENDED_SIGNAL &&
        may_be_stack)
        check_stack(subject, fault, findings);
    return verdict != VERDICT_MLE || check_memory(subject, findings, error);
}
