// A full report says for each group what it shows ("show"), and has a second message for each
// failing case that gives nothing away ("brief"). A report without them is already cut down.
#include "report/audience.h"

#include "report/cases.h"

static void delete_keys(json_t *object, const char *const keys[]) {
    for (; *keys; keys++)
        json_object_del(object, *keys);
}

static const json_t *group_of_case(const json_t *report, const char *case_name) {
    const json_t *groups = json_object_get(report, "groups");
    AUTO_FREE char *name = xstrndup(case_name, strcspn(case_name, "/"));
    for (size_t i = 0; i < json_array_size(groups); i++)
        if (equal(member_string(json_array_get(groups, i), "name"), name))
            return json_array_get(groups, i);
    return NULL;
}

static const char *show_of(const json_t *report, const char *case_name, enum audience audience) {
    if (audience == AUDIENCE_EXAM)
        return "verdicts";
    return member_string(group_of_case(report, case_name), "show");
}

static bool hides(const char *show) {
    return is_one_of(show, WORDS("verdicts", "one"));
}

// A program can name its own exception, or imitate a sanitizer's report, so any other kind may
// spell out a hidden case.
static bool is_standard_fault(const char *kind) {
    const char *const *sanitizers = WORDS(
        "signed-integer-overflow", "division-by-zero", "index-out-of-bounds", "null-pointer",
        "bad-shift", "misaligned-pointer", "bad-array-size", "missing-return",
        "undefined-behaviour", "heap-buffer-overflow", "stack-buffer-overflow",
        "stack-buffer-underflow", "dynamic-stack-buffer-overflow", "global-buffer-overflow",
        "heap-use-after-free", "stack-use-after-scope", "stack-use-after-return", "double-free",
        "bad-free", "alloc-dealloc-mismatch", "new-delete-type-mismatch", "negative-size-param",
        "memcpy-param-overlap", "strcpy-param-overlap", "strncpy-param-overlap",
        "strcat-param-overlap", "allocation-size-too-big", "calloc-overflow", "out-of-memory",
        "stack-overflow", "unknown-crash", "SEGV", "BUS", "ABRT", "FPE", "ILL");
    const char *const *exceptions = WORDS(
        "ArithmeticError", "AssertionError", "AttributeError", "BlockingIOError", "BrokenPipeError",
        "BufferError", "EOFError", "Exception", "FileExistsError", "FileNotFoundError",
        "FloatingPointError", "ImportError", "IndentationError", "IndexError", "IsADirectoryError",
        "KeyError", "KeyboardInterrupt", "LookupError", "MemoryError", "ModuleNotFoundError",
        "NameError", "NotADirectoryError", "NotImplementedError", "OSError", "OverflowError",
        "PermissionError", "RecursionError", "ReferenceError", "RuntimeError", "StopIteration",
        "SyntaxError", "SystemError", "TabError", "TimeoutError", "TypeError", "UnboundLocalError",
        "UnicodeDecodeError", "UnicodeEncodeError", "UnicodeError", "ValueError",
        "ZeroDivisionError");
    return is_one_of(kind, sanitizers) || is_one_of(kind, exceptions);
}

// All of a fault is read from the program's standard error.
static void hide_fault(json_t *fault) {
    put(fault, "detail",
        json_string("the details are withheld, since they may quote a hidden case"));
    if (!is_standard_fault(member_string(fault, "kind")))
        put(fault, "kind", json_string("error"));
    // A line that the file does not have is a number of the program's choice.
    if (!json_object_get(fault, "source"))
        delete_keys(fault, WORDS("file", "line"));
}

// What is left says where the student's code is wrong, and nothing of the case.
static void hide_failing_input(json_t *report) {
    json_t *explanation = json_object_get(report, "explanation");
    json_t *kept = json_object();
    for (const char *const *key = WORDS("mistake", "hint", "fault", "findings", "timing"); *key;
         key++)
        put(kept, *key, json_incref(json_object_get(explanation, *key)));
    json_t *fault = json_object_get(kept, "fault");
    if (fault)
        hide_fault(fault);
    json_object_set_new(report, "explanation", kept);
    if (!json_object_size(kept))
        json_object_del(report, "explanation");
}

// Under "one", the one input is the explanation's, or else that of the first failing case.
static void hide_cases(json_t *report, enum audience audience) {
    const json_t *explanation = json_object_get(report, "explanation");
    bool explains = shows_failing_input(explanation);
    bool explains_a_case =
        json_object_get(explanation, "input_text") && !json_object_get(explanation, "input");
    const char *debug_case = member_string(report, "debug_case");
    bool hides_debug = hides(show_of(report, debug_case, audience)), is_first = true;
    const json_t *cases = json_object_get(report, "cases");
    for (size_t i = 0; i < json_array_size(cases); i++) {
        json_t *item = json_array_get(cases, i);
        if (!json_object_get(item, "brief"))
            continue;
        const char *name = member_string(item, "name"), *show = show_of(report, name, audience);
        bool is_the_one = is_first && equal(show, "one") && (!explains || explains_a_case);
        hides_debug &= !is_the_one;
        if (hides(show) && !is_the_one)
            json_object_set(item, "message", json_object_get(item, "brief"));
        if (is_first) {
            const char *held = member_string(report, "held");
            AUTO_FREE char *message = xformat("%s: %s%s%s", name, member_string(item, "message"),
                                              *held ? ". " : "", held);
            put(report, "message", json_string(message));
            if (equal(show, "verdicts"))
                hide_failing_input(report);
        }
        is_first = false;
    }
    if (hides_debug)
        json_object_del(report, "debug_output");
}

static void delete_from_each(const json_t *list, const char *key) {
    for (size_t i = 0; i < json_array_size(list); i++)
        json_object_del(json_array_get(list, i), key);
}

json_t *report_for(const json_t *report, enum audience audience) {
    json_t *copy = json_deep_copy(report);
    if (audience != AUDIENCE_TEACHER) {
        hide_cases(copy, audience);
        delete_from_each(json_object_get(copy, "cases"), "judge_message");
        json_object_del(copy, "judge_message");
    }
    if (audience == AUDIENCE_EXAM)
        json_object_del(copy, "explanation");
    delete_keys(copy, WORDS("behaviour", "debug_case"));
    delete_from_each(json_object_get(copy, "cases"), "brief");
    delete_from_each(json_object_get(copy, "groups"), "show");
    return copy;
}
