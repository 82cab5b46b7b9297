#include "report/mistakes.h"

#include "base/memory.h"
#include "report/report.h"

#define OVERRUN "went outside an array"
#define BAD_POINTER "followed a null or stray pointer"

// One slip gets different names from the sanitizers, by where the memory lay.
static const struct {
    const char *part_of_name, *mistake;
} fault_mistakes[] = {
    {"index-out-of-bounds", OVERRUN},
    {"-buffer-", OVERRUN},
    {"null-pointer", BAD_POINTER},
    {"SEGV", BAD_POINTER},
    {"use-after-free", "used memory after freeing it"},
    {"use-after-scope", "used a local variable after its block"},
    {"double-free", "freed a block twice"},
    {"bad-free", "freed what malloc had not returned"},
    {"signed-integer-overflow", "overflowed an integer"},
    {"division-by-zero", "divided by zero"},
    {"FPE", "divided by zero"},
    {"stack-overflow", "ran out of stack"},
    {"missing-return", "returned no value"},
    {"uninitialised-memory", "used a variable before it had a value"},
    {"ABRT", "aborted"},
    {"data-race", "had a data race"},
    {"deadlock", "had a deadlock"},
};

// Takes the phrase.
static void add_once(json_t *mistakes, json_t *phrase) {
    if (!list_holds(mistakes, phrase))
        json_array_append(mistakes, phrase);
    json_decref(phrase);
}

static json_t *fault_to_phrase(const char *name) {
    for (size_t i = 0; i < COUNT(fault_mistakes); i++)
        if (strstr(name, fault_mistakes[i].part_of_name))
            return json_string(fault_mistakes[i].mistake);
    return json_sprintf("ran into %s", name);
}

json_t *mistakes_of(const json_t *report) {
    const json_t *explanation = json_object_get(report, "explanation");
    const json_t *fault = json_object_get(explanation, "fault");
    const json_t *deductions = json_object_get(report, "deductions");
    const char *named = member_string(explanation, "mistake");
    json_t *mistakes = json_array();
    if (*named)
        add_once(mistakes, json_string(named));
    else if (equal(member_string(json_object_get(explanation, "timing"), "growth"), "exponential"))
        add_once(mistakes, json_string("took exponential time"));
    // Beside its cause, a fault is only a symptom.
    const json_t *finding = json_array_get(json_object_get(explanation, "findings"), 0);
    bool is_symptom = *named && json_object_get(finding, "is_cause");
    if (fault && !is_symptom && !json_object_get(fault, "is_incidental"))
        add_once(mistakes, fault_to_phrase(member_string(fault, "kind")));
    for (size_t i = 0; i < json_array_size(deductions); i++)
        add_once(mistakes, json_sprintf("broke the rule %s",
                                        member_string(json_array_get(deductions, i), "rule")));
    return mistakes;
}

char *mistakes_joined(const json_t *mistakes) {
    struct buffer text = {0};
    for (size_t i = 0, count = json_array_size(mistakes); i < count; i++) {
        if (i)
            buffer_add(&text, i + 1 < count ? ", " : " and ");
        buffer_add(&text, json_string_value(json_array_get(mistakes, i)));
    }
    return buffer_take(&text);
}
