#include "report/report.h"

bool list_holds(const json_t *list, const json_t *item) {
    for (size_t i = 0; i < json_array_size(list); i++)
        if (json_equal(json_array_get(list, i), item))
            return true;
    return false;
}

enum verdict verdict_in(const json_t *object) {
    return verdict_from_id(member_string(object, "verdict"));
}

char *case_label(const json_t *item) {
    const char *name = member_string(item, "name"), *title = member_string(item, "title");
    return *title ? xformat("%s (%s)", name, title) : xstrdup(name);
}

json_t *case_with_label(const json_t *item) {
    AUTO_FREE char *label = case_label(item);
    json_t *copy = json_deep_copy(item);
    put(copy, "name", json_string(label));
    return copy;
}

size_t first_failed_case(const json_t *report) {
    const json_t *cases = json_object_get(report, "cases");
    size_t i = 0;
    while (i < json_array_size(cases) &&
           !verdict_is_rejection(verdict_in(json_array_get(cases, i))))
        i++;
    return i;
}

bool report_has_grade(const json_t *report) {
    return json_is_number(json_object_get(report, "score")) && !json_object_get(report, "held");
}

json_t *steps_of(const json_t *report) {
    json_t *cases = json_object_get(report, "cases");
    bool ran = json_array_size(cases);
    json_t *steps =
        json_pack("[{ss ss ss*}]", "name", verdict_in(report) == VERDICT_JE ? "judge" : "compile",
                  "verdict", verdict_id(ran ? VERDICT_AC : verdict_in(report)), "message",
                  ran ? NULL : member_string(report, "message"));
    json_array_extend(steps, cases);
    const json_t *deductions = json_object_get(report, "deductions");
    for (size_t i = 0; i < json_array_size(deductions); i++) {
        const json_t *deduction = json_array_get(deductions, i);
        json_array_append_new(steps, json_pack("{ss+ ss ss}", "name", "rules/",
                                               member_string(deduction, "rule"), "verdict",
                                               verdict_id(VERDICT_WA), "message",
                                               member_string(deduction, "message")));
    }
    if (verdict_in(report) == VERDICT_AC && json_object_get(report, "held"))
        json_array_append_new(steps, json_pack("{ss ss ss}", "name", "rules/held", "verdict",
                                               verdict_id(VERDICT_WA), "message",
                                               member_string(report, "held")));
    return steps;
}

struct group_cases cases_of_group(const json_t *report, const json_t *group) {
    AUTO_FREE char *prefix = xformat("%s/", member_string(group, "name"));
    const json_t *cases = json_object_get(report, "cases");
    struct group_cases found = {0};
    for (size_t i = 0; i < json_array_size(cases); i++) {
        const json_t *item = json_array_get(cases, i);
        if (!starts_with(member_string(item, "name"), prefix))
            continue;
        found.count++;
        if (verdict_in(item) == VERDICT_AC)
            found.passed++;
        else if (!found.first_failure && verdict_in(item) != VERDICT_SKIPPED)
            found.first_failure = item;
    }
    return found;
}

bool shows_failing_input(const json_t *explanation) {
    return json_object_get(explanation, "expected") || json_object_get(explanation, "input_text") ||
           json_object_get(explanation, "dialogue");
}
