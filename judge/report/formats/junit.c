#include "base/embed.h"
#include "base/template.h"
#include "report/formats/formats.h"
#include "report/report.h"

EMBED(junit_xml, "judge/report/formats/templates/junit.xml");

// The element inside <testcase>; NULL for a pass. The judge's own failure is not the student's.
static const char *element_for(enum verdict verdict) {
    if (verdict == VERDICT_AC)
        return NULL;
    if (verdict == VERDICT_SKIPPED)
        return "skipped";
    return verdict == VERDICT_JE ? "error" : "failure";
}

// GitLab shows a failure's text and not its attributes, so the text is never left empty.
static json_t *test_to_json(const json_t *report, const json_t *step, const char *detail) {
    const char *name = member_string(step, "name"), *message = member_string(step, "message");
    AUTO_FREE char *class_name =
        xformat("%s.%.*s", member_string(report, "problem"), (int)strcspn(name, "/"), name);
    AUTO_FREE char *seconds = xformat("%.4f", member_number(step, "time_ms") / 1000);
    AUTO_FREE char *label = case_label(step);
    json_t *test = json_pack("{ss ss ss}", "class", class_name, "name", label, "seconds", seconds);
    const char *element = element_for(verdict_in(step));
    if (element)
        put(test, element,
            json_pack("{ss ss ss}", "type", verdict_id(verdict_in(step)), "message", message,
                      "detail", detail ? detail : message));
    return test;
}

// Only a unit test has points of its own.
static json_t *points_to_json(const struct problem *problem, const json_t *step) {
    for (size_t i = 0; problem->kind->scores_cases && i < problem->case_count; i++) {
        if (!equal(problem->cases[i].name, member_string(step, "name")))
            continue;
        double points = problem->cases[i].points;
        return json_pack("{so so}", "score",
                         score_to_json(verdict_in(step) == VERDICT_AC ? points : 0), "max_score",
                         score_to_json(points));
    }
    return NULL;
}

void render_junit(const struct printout *printout, struct buffer *out) {
    const json_t *report = printout->report;
    AUTO_BUFFER struct buffer feedback = {0};
    render_text(report, false, &feedback);
    json_auto_t *steps = steps_of(report);
    json_t *tests = json_array();
    int failures = 0, errors = 0, skipped = 0;
    for (size_t i = 0; i < json_array_size(steps); i++) {
        const char *detail = failures ? NULL : feedback.data; // it explains the first failure
        json_t *test = test_to_json(report, json_array_get(steps, i), detail);
        put(test, "points", points_to_json(printout->problem, json_array_get(steps, i)));
        failures += json_object_get(test, "failure") != NULL;
        errors += json_object_get(test, "error") != NULL;
        skipped += json_object_get(test, "skipped") != NULL;
        json_array_append_new(tests, test);
    }
    json_auto_t *view = json_pack("{sO sb so si si si si ss}", "report", report, "has_grade",
                                  report_has_grade(report), "tests", tests, "count",
                                  (int)json_array_size(tests), "failures", failures, "errors",
                                  errors, "skipped", skipped, "feedback", feedback.data);
    template_fill(junit_xml, view, out);
}
