#include "report/advice.h"

#include "report/cases.h"

static char *place_of(const json_t *item) {
    int line = (int)member_number(item, "line");
    const char *file = member_string(item, "file");
    if (!line)
        return NULL;
    return *file ? xformat("%s, line %d", file, line) : xformat("Line %d", line);
}

static void add_item(json_t *advice, const char *role, const char *title, const char *text,
                     const json_t *origin) {
    json_t *item = json_pack("{ss so so}", "role", role, "title", string_to_json(title), "text",
                             string_to_json(text));
    for (const char *const *key = WORDS("file", "line", "source"); *key; key++)
        put(item, *key, json_incref(json_object_get(origin, *key)));
    json_array_append_new(advice, item);
}

static void add_fault(json_t *advice, const json_t *fault) {
    AUTO_FREE char *place = place_of(fault);
    AUTO_FREE char *text =
        xformat("%s: %s", member_string(fault, "kind"), member_string(fault, "detail"));
    add_item(advice, "cause", place ? place : "Fault", text, fault);
}

static void add_warning(json_t *advice, const json_t *finding) {
    AUTO_FREE char *place = place_of(finding);
    AUTO_FREE char *title = xformat("%s%swarning", place ? place : "", place ? ", " : "");
    add_item(advice, "warning", title, member_string(finding, "message"), finding);
}

json_t *advice_of(const json_t *explanation) {
    json_t *advice = json_array();
    const json_t *findings = json_object_get(explanation, "findings");
    const json_t *first = json_array_get(findings, 0);
    const json_t *cause = json_object_get(first, "is_cause") ? first : NULL;
    // Beside its cause, a fault is only a symptom.
    if (cause) {
        AUTO_FREE char *place = place_of(cause);
        add_item(advice, "cause", place ? place : "Cause", member_string(cause, "message"), cause);
    } else if (json_object_get(explanation, "fault")) {
        add_fault(advice, json_object_get(explanation, "fault"));
    }
    const char *hint = member_string(explanation, "hint");
    if (*hint && !equal(hint, member_string(cause, "message")))
        add_item(advice, "hint", "Hint", hint, NULL);
    for (size_t i = cause != NULL; i < json_array_size(findings); i++)
        add_warning(advice, json_array_get(findings, i));
    return advice;
}

char *headline_of(const json_t *report) {
    const json_t *explanation = json_object_get(report, "explanation");
    const char *message = member_string(report, "message"), *held = member_string(report, "held");
    bool is_shrunk =
        json_object_get(explanation, "input") || json_object_get(explanation, "description");
    const char *colon = strstr(message, ": ");
    if (!is_shrunk || !colon || verdict_in(report) != VERDICT_WA)
        return xstrdup(message);
    return xformat("%.*s: wrong answer%s%s", (int)(colon - message), message, *held ? ". " : "",
                   held);
}
