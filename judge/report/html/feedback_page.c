// One student's page. feedback.html reads each row as it is, beside what is worked out here.
#include "base/embed.h"
#include "base/template.h"
#include "report/cases.h"
#include "report/html/explanation.h"
#include "report/html/html.h"
#include "report/html/listing.h"
#include "report/html/page.h"

EMBED(feedback_html, "judge/report/html/templates/feedback.html");
EMBED(feedback_css, "judge/report/html/templates/feedback.css");

static json_t *groups_to_json(const json_t *row) {
    if (!json_array_size(json_object_get(row, "cases")))
        return NULL;
    json_t *groups = json_deep_copy(json_object_get(row, "groups"));
    for (size_t i = 0; i < json_array_size(groups); i++) {
        json_t *group = json_array_get(groups, i);
        struct group_cases cases = cases_of_group(row, group);
        json_object_update_new(group, json_pack("{so sb sb si si sO*}", "standing",
                                                standing_to_json(standing_of(group)), "scored",
                                                member_number(group, "max_score") > 0, "by_case",
                                                equal(member_string(group, "scoring"), "each"),
                                                "count", cases.count, "passed", cases.passed,
                                                "failure", cases.first_failure));
    }
    return json_pack("{so}", "list", groups);
}

static json_t *section_to_json(const json_t *problem, const json_t *row, const char *source) {
    const json_t *explanation = json_object_get(row, "explanation");
    // What was printed on the small counterexample says more than what was printed on a case.
    const json_t *printer = shows_failing_input(explanation) ? explanation : row;
    return json_pack("{sO sO so so* so* ss so*}", "problem", problem, "row", row, "standing",
                     standing_to_json(standing_of(row)), "explanation",
                     explanation_to_html(explanation), "groups", groups_to_json(row), "printed",
                     member_string(printer, "debug_output"), "listing",
                     source && *source ? listing_to_json(row, source) : NULL);
}

void render_feedback_page(const json_t *problems, const json_t *rows, const char *const sources[],
                          struct buffer *out) {
    json_t *sections = json_array();
    for (size_t i = 0; i < json_array_size(problems); i++)
        json_array_append_new(sections, section_to_json(json_array_get(problems, i),
                                                        json_array_get(rows, i), sources[i]));
    json_auto_t *view =
        json_pack("{ss so so sb}", "name", student_name(rows), "total", total_to_json(rows),
                  "sections", sections, "several", json_array_size(sections) > 1);
    AUTO_FREE char *title = xformat("Feedback for %s", student_name(rows));
    AUTO_FREE char *style = xformat("%s%s", feedback_css, explanation_style());
    const struct page frame = {title, style, NULL};
    page_open(&frame, out);
    template_fill(feedback_html, view, out);
    page_close(&frame, out);
}
