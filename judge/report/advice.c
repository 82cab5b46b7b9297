#include "report/report.h"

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

static void add_remark(json_t *advice, bool is_cause, const char *text, const json_t *origin) {
    AUTO_FREE char *place = place_of(origin);
    if (is_cause) {
        add_item(advice, "cause", place ? place : "Cause", text, origin);
        return;
    }
    AUTO_FREE char *title = place ? xformat("%s, warning", place) : xstrdup("Warning");
    add_item(advice, "warning", title, text, origin);
}

static void add_fault(json_t *advice, bool is_cause, const json_t *fault) {
    AUTO_FREE char *text =
        xformat("%s: %s", member_string(fault, "kind"), member_string(fault, "detail"));
    add_remark(advice, is_cause, text, fault);
    const json_t *sites = json_object_get(fault, "sites");
    for (size_t i = 0; i < json_array_size(sites); i++) {
        const json_t *site = json_array_get(sites, i);
        add_remark(advice, is_cause, member_string(site, "what"), site);
    }
}

static bool has_finding_at(const json_t *findings, const json_t *fault) {
    for (size_t i = 0; i < json_array_size(findings); i++)
        if (member_number(json_array_get(findings, i), "line") == member_number(fault, "line"))
            return true;
    return false;
}

json_t *advice_of(const json_t *explanation) {
    json_t *advice = json_array();
    const json_t *findings = json_object_get(explanation, "findings");
    const json_t *fault = json_object_get(explanation, "fault");
    const json_t *first = json_array_get(findings, 0);
    const json_t *cause = json_object_get(first, "is_cause") ? first : NULL;
    bool is_incidental = json_object_get(fault, "is_incidental");
    // Beside its cause, a fault is only a symptom.
    if (cause)
        add_remark(advice, true, member_string(cause, "message"), cause);
    else if (fault && !is_incidental)
        add_fault(advice, true, fault);
    const char *hint = member_string(explanation, "hint");
    if (*hint && !equal(hint, member_string(first, "message")))
        add_item(advice, "hint", "Hint", hint, NULL);
    for (size_t i = cause != NULL; i < json_array_size(findings); i++) {
        const json_t *finding = json_array_get(findings, i);
        const char *message = member_string(finding, "message");
        if (equal(member_string(finding, "kind"), "small-edit"))
            add_item(advice, "hint", "Hint", message, finding);
        else
            add_remark(advice, json_object_get(finding, "is_cause"), message, finding);
    }
    if (is_incidental && !has_finding_at(findings, fault))
        add_fault(advice, false, fault);
    return advice;
}

char *headline_of(const json_t *report) {
    const json_t *explanation = json_object_get(report, "explanation");
    const char *message = member_string(report, "message"), *held = member_string(report, "held");
    const json_t *first = json_array_get(json_object_get(explanation, "findings"), 0);
    // The finding and the compiler's log follow, and the message would only repeat them.
    if (verdict_in(report) == VERDICT_CE && first && !*held &&
        strstr(message, member_string(first, "message")))
        return xstrdup("it does not compile, so no case was run");
    bool is_shrunk =
        json_object_get(explanation, "input") || json_object_get(explanation, "description");
    const char *colon = strstr(message, ": ");
    if (!is_shrunk || !colon || verdict_in(report) != VERDICT_WA)
        return xstrdup(message);
    const char *run_end = starts_with(colon, ": on run ") ? strstr(colon, ", ") : NULL;
    return xformat("%.*s wrong answer%s%s", (int)((run_end ?: colon) + 1 - message), message,
                   *held ? ". " : "", held);
}
