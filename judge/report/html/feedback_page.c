// One student's page. feedback.html reads each row as it is, beside what is worked out here.
#include "base/embed.h"
#include "base/json.h"
#include "base/template.h"
#include "report/html/html.h"
#include "report/report.h"

EMBED(feedback_html, "judge/report/html/templates/feedback.html");
EMBED(feedback_css, "judge/report/html/templates/feedback.css");

// A group that is scored case by case may have hundreds.
#define MAX_FAILURES_SHOWN 20

static json_t *failures_in(const json_t *row, const json_t *group) {
    AUTO_FREE char *prefix = xformat("%s/", member_string(group, "name"));
    json_t *failures = json_array(), *item;
    size_t i;
    json_array_foreach(json_object_get(row, "cases"), i, item) {
        if (verdict_is_rejection(verdict_in(item)) &&
            starts_with(member_string(item, "name"), prefix) &&
            json_array_size(failures) < MAX_FAILURES_SHOWN)
            json_array_append(failures, item);
    }
    return failures;
}

static json_t *groups_to_json(const json_t *row) {
    if (!json_array_size(json_object_get(row, "cases")))
        return NULL;
    json_t *groups = json_deep_copy(json_object_get(row, "groups"));
    bool any_by_case = false, any_whole = false;
    for (size_t i = 0; i < json_array_size(groups); i++) {
        json_t *group = json_array_get(groups, i);
        struct group_cases cases = cases_of_group(row, group);
        bool by_case = equal(member_string(group, "scoring"), "each");
        any_by_case |= by_case;
        any_whole |= !by_case && member_number(group, "max_score") > 0;
        json_object_update_new(group, json_pack("{so sb sb si si so}", "standing",
                                                standing_to_json(standing_of(group)), "scored",
                                                member_number(group, "max_score") > 0,
                                                "shows_count", by_case || !cases.first_failure,
                                                "count", cases.count, "passed", cases.passed,
                                                "failures", failures_in(row, group)));
    }
    const char *rule = "each earns its points only if all its cases pass";
    if (any_by_case)
        rule = any_whole
                   ? "some earn their points case by case, and the others only if all cases pass"
                   : "each case that passes earns its share";
    return json_pack("{so ss}", "list", groups, "rule", rule);
}

static json_t *listings_to_json(const json_t *row, const json_t *files) {
    json_t *listings = json_array(), *file;
    size_t i;
    json_array_foreach(files, i, file) {
        if (*member_string(file, "text"))
            json_array_append_new(listings, listing_to_json(row, member_string(file, "name"),
                                                            member_string(file, "text")));
    }
    return listings;
}

// What the tests gave, if the page's score is another.
static json_t *judged_to_json(const json_t *row) {
    const json_t *judged = json_object_get(row, "judged");
    if (!row_is_graded(judged))
        return NULL;
    json_t *view = json_deep_copy(judged);
    if (member_number(judged, "max_score") != member_number(row, "max_score"))
        json_object_set(view, "worth", json_object_get(row, "max_score"));
    return view;
}

static json_t *section_to_json(const json_t *problem, const json_t *row, const json_t *files) {
    const json_t *explanation = json_object_get(row, "explanation");
    // What was printed on the small counterexample says more than what was printed on a case.
    const json_t *printer = shows_failing_input(explanation) ? explanation : row;
    AUTO_FREE char *headline = headline_of(row);
    return json_pack("{ss sO sO so sb so* so* so* ss so}", "headline", headline, "problem", problem,
                     "row", row, "standing", standing_to_json(standing_of(row)), "late",
                     row_is_late(row), "judged", judged_to_json(row), "explanation",
                     explanation_to_html(explanation), "groups", groups_to_json(row), "printed",
                     member_string(printer, "debug_output"), "listings",
                     listings_to_json(row, files));
}

void render_feedback_page(const json_t *about, const json_t *student, struct buffer *out) {
    json_t *sections = json_array(), *problem;
    size_t i;
    json_array_foreach(json_object_get(about, "problems"), i, problem) {
        json_array_append_new(
            sections, section_to_json(problem, json_array_get(json_object_get(student, "rows"), i),
                                      json_array_get(json_object_get(student, "listings"), i)));
    }
    json_t *changes = json_object_get(student, "changes");
    bool several = json_array_size(sections) > 1;
    json_auto_t *view = student_label(student);
    json_object_update_new(
        view, json_pack("{ss so sO so sb sb}", "title", member_string(about, "title"), "total",
                        total_to_view(student), "changes", changes, "sections", sections, "several",
                        several, "shows_total", several || json_array_size(changes)));
    AUTO_FREE char *title = xformat("Feedback for %s", member_string(view, "name"));
    AUTO_FREE char *style = xformat("%s%s", feedback_css, explanation_style());
    const struct page frame = {.title = title, .style = style};
    page_open(&frame, out);
    template_fill(feedback_html, view, out);
    page_close(&frame, out);
}

static void add_changes(const json_t *holder, struct strings *sentences) {
    const json_t *change;
    size_t i;
    json_array_foreach(json_object_get(holder, "changes"), i, change) {
        for (const char *const *key = WORDS("change", "comment"); *key; key++)
            if (*member_string(change, *key))
                strings_add(sentences, member_string(change, *key));
    }
}

char *feedback_in_one_line(const json_t *about, const json_t *student) {
    AUTO_STRINGS struct strings sentences = {0};
    const json_t *row;
    size_t i;
    json_array_foreach(json_object_get(student, "rows"), i, row) {
        const char *title =
            member_string(json_array_get(json_object_get(about, "problems"), i), "title");
        AUTO_FREE char *score = score_to_text(member_number(row, "score"));
        AUTO_FREE char *most = score_to_text(member_number(row, "max_score"));
        AUTO_FREE char *points =
            row_is_graded(row) ? xformat(", %s of %s", score, most) : xstrdup("");
        strings_take(&sentences, xformat("%s: %s%s.", title, standing_of(row).title, points));
        add_changes(row, &sentences);
    }
    add_changes(student, &sentences);
    return join(strings_words(&sentences), " ");
}
