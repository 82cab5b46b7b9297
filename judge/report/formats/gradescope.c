// Every output is declared as "text", since Gradescope would otherwise render some as HTML.
#include "base/json.h"
#include "base/utf8.h"
#include "report/formats/formats.h"
#include "report/report.h"

#define NOT_RUN "Not run: the code does not compile"

// Every test is visible, since the report has been cut down to what the problem lets students see.
static json_t *test_to_json(const char *name, enum verdict verdict, const char *output) {
    return json_pack("{ss ss so ss ss}", "name", name, "status",
                     verdict == VERDICT_AC ? "passed" : "failed", "output", string_to_json(output),
                     "output_format", "text", "visibility", "visible");
}

static char *describe_group(const json_t *report, const json_t *group) {
    struct group_cases cases = cases_of_group(report, group);
    if (!cases.first_failure)
        return cases.count ? xformat("%d of %d cases passed", cases.passed, cases.count)
                           : xstrdup(NOT_RUN);
    AUTO_FREE char *message = utf8_printable(member_string(cases.first_failure, "message"), false);
    AUTO_FREE char *share = json_object_get(group, "scoring")
                                ? xformat("%d of %d cases passed. ", cases.passed, cases.count)
                                : xstrdup("");
    AUTO_FREE char *label = case_label(cases.first_failure);
    return xformat("%s%s on %s: %s", share, verdict_title(verdict_in(group)), label, message);
}

static void add_groups(const json_t *report, json_t *tests) {
    const json_t *groups = json_object_get(report, "groups");
    for (size_t i = 0; i < json_array_size(groups); i++) {
        const json_t *group = json_array_get(groups, i);
        AUTO_FREE char *output = describe_group(report, group);
        json_t *test = test_to_json(member_string(group, "name"), verdict_in(group), output);
        json_object_set(test, "score", json_object_get(group, "score"));
        json_object_set(test, "max_score", json_object_get(group, "max_score"));
        json_array_append_new(tests, test);
    }
}

// Each is worth the step between two rounded sums, so that three thirds come to 100.
static void add_unit_tests(const struct problem *problem, const json_t *report, json_t *tests) {
    double sums[2] = {0}; // of the tests that failed, and of those that passed
    for (size_t i = 0; i < problem->case_count; i++) {
        const json_t *item = json_array_get(json_object_get(report, "cases"), i);
        enum verdict verdict = verdict_in(item ? item : report);
        bool passed = verdict == VERDICT_AC;
        double before = score_round(sums[passed]);
        sums[passed] += problem->cases[i].points;
        double points = score_round(score_round(sums[passed]) - before);
        AUTO_FREE char *output =
            utf8_printable(item ? member_string(item, "message") : NOT_RUN, false);
        json_t *test = test_to_json(problem->cases[i].name, verdict, output);
        put(test, "score", score_to_json(passed ? points : 0));
        put(test, "max_score", score_to_json(points));
        json_array_append_new(tests, test);
    }
}

// The feedback comes first, as a test without points: a test's output keeps its layout.
static json_t *tests_to_json(const struct problem *problem, const json_t *report) {
    AUTO_BUFFER struct buffer feedback = {0};
    render_text(report, false, &feedback);
    json_t *tests = json_pack("[o]", test_to_json("Feedback", verdict_in(report), feedback.data));
    if (problem->kind->scores_cases)
        add_unit_tests(problem, report, tests);
    else
        add_groups(report, tests);
    // These make the tests add up to the score.
    const json_t *deductions = json_object_get(report, "deductions");
    for (size_t i = 0; i < json_array_size(deductions); i++) {
        const json_t *deduction = json_array_get(deductions, i);
        AUTO_FREE char *name = xformat("Rule: %s", member_string(deduction, "rule"));
        AUTO_FREE char *message = utf8_printable(member_string(deduction, "message"), false);
        AUTO_FREE char *diff = utf8_printable(member_string(deduction, "diff"), true);
        AUTO_FREE char *output = xformat("%s%s%s", message, *diff ? "\n\n" : "", diff);
        json_t *test = test_to_json(name, VERDICT_WA, output);
        put(test, "score", score_to_json(-member_number(deduction, "points")));
        put(test, "max_score", json_integer(0));
        json_array_append_new(tests, test);
    }
    return tests;
}

static char *summarise(const json_t *report) {
    if (report_has_grade(report))
        return xstrdup(verdict_title(verdict_in(report)));
    if (verdict_in(report) == VERDICT_JE)
        return xformat("The judge failed, so this has no grade: %s",
                       member_string(report, "message"));
    struct buffer text = {0};
    buffer_add(&text, "This has no grade until a teacher has looked at it.\n\n");
    render_text(report, false, &text);
    return buffer_take(&text);
}

void render_gradescope(const struct printout *printout, struct buffer *out) {
    const json_t *report = printout->report;
    enum verdict verdict = verdict_in(report);
    bool graded = report_has_grade(report);
    AUTO_FREE char *summary = summarise(report);
    // With neither a score nor tests, there is nothing that could be recorded as a zero.
    json_auto_t *results = json_pack("{sO* ss ss so* s{ss}}", "score",
                                     graded ? json_object_get(report, "score") : NULL, "output",
                                     summary, "output_format", "text", "tests",
                                     graded ? tests_to_json(printout->problem, report) : NULL,
                                     "extra_data", "verdict", verdict_id(verdict));
    buffer_add_indented_json(out, results);
}
