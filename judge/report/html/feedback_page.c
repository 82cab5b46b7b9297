// One student's page. section.html reads each row as it is, beside what is worked out here.
#include "base/embed.h"
#include "base/json.h"
#include "base/template.h"
#include "report/html/html.h"
#include "report/report.h"

EMBED(feedback_html, "judge/report/html/templates/feedback.html");
EMBED(section_html, "judge/report/html/templates/section.html");
EMBED(try_html, "judge/report/html/templates/try.html");
EMBED(feedback_css, "judge/report/html/templates/feedback.css");

// A group that is scored case by case may have hundreds.
#define MAX_FAILURES_SHOWN 20

static json_t *failures_in(const struct row *row, const json_t *group) {
    AUTO_FREE char *prefix = xformat("%s/", member_string(group, "name"));
    json_t *failures = json_array(), *item;
    size_t i;
    json_array_foreach(row->cases, i, item) {
        if (verdict_is_rejection(verdict_in(item)) &&
            starts_with(member_string(item, "name"), prefix) &&
            json_array_size(failures) < MAX_FAILURES_SHOWN)
            json_array_append_new(failures, case_to_view(item));
    }
    return failures;
}

static json_t *groups_to_json(const struct row *row) {
    if (!json_array_size(row->cases))
        return NULL;
    json_t *groups = json_deep_copy(row->groups);
    bool any_by_case = false, any_whole = false;
    for (size_t i = 0; i < json_array_size(groups); i++) {
        json_t *group = json_array_get(groups, i);
        struct group_cases cases = cases_of_group(row->json, group);
        bool by_case = equal(member_string(group, "scoring"), "each");
        any_by_case |= by_case;
        any_whole |= !by_case && member_number(group, "max_score") > 0;
        json_object_update_new(
            group, json_pack("{so sb sb si si so}", "standing",
                             standing_to_json(standing_of_verdict(verdict_in(group))), "scored",
                             member_number(group, "max_score") > 0, "shows_count",
                             by_case || !cases.first_failure, "count", cases.count, "passed",
                             cases.passed, "failures", failures_in(row, group)));
    }
    const char *rule = "each earns its points only if all its cases pass";
    if (any_by_case)
        rule = any_whole
                   ? "some earn their points case by case, and the others only if all cases pass"
                   : "each case that passes earns its share";
    return json_pack("{so ss}", "list", groups, "rule", rule);
}

static json_t *listings_to_json(const struct row *row, const json_t *files) {
    json_t *listings = json_array(), *file;
    size_t i;
    json_array_foreach(files, i, file) {
        if (*member_string(file, "text"))
            json_array_append_new(listings, listing_to_json(row->json, member_string(file, "name"),
                                                            member_string(file, "text")));
    }
    return listings;
}

// White space is most of what a change of style is, so the kinds that cannot be seen get signs.
static json_t *diff_line_to_json(const char *line, size_t length) {
    bool is_change = *line == '+' || *line == '-';
    size_t end = length;
    while (is_change && strchr(" \t\r", line[end - 1]))
        end--;
    AUTO_BUFFER struct buffer text = {0};
    for (size_t i = 0; i < length; i++) {
        if (is_change && line[i] == '\t')
            buffer_add(&text, "→\t");
        else if (i >= end)
            buffer_add(&text, line[i] == ' ' ? "·" : "␍");
        else
            buffer_add_bytes(&text, line + i, 1);
    }
    return json_pack("{ss ss}", "tone",
                     !is_change     ? ""
                     : *line == '+' ? "good"
                                    : "bad",
                     "text", buffer_string(&text));
}

static json_t *deductions_with_diffs(const struct row *row) {
    json_t *deductions = deductions_to_view(row), *deduction;
    size_t i;
    json_array_foreach(deductions, i, deduction) {
        json_t *lines = json_array();
        for (const char *line = member_string(deduction, "diff"); *line;) {
            size_t length = strcspn(line, "\n");
            json_array_append_new(lines, diff_line_to_json(line, length));
            line += length + (line[length] == '\n');
        }
        put(deduction, "diff_lines", lines);
    }
    return deductions;
}

// What the tests gave, if the page's score is another.
static json_t *judged_to_json(const struct row *row) {
    if (!row->is_rescored || row->judged.status != ROW_GRADED)
        return NULL;
    return json_pack("{sb sf sf so*}", "has_deductions", json_array_size(row->deductions) > 0,
                     "score", row->judged.score, "max_score", row->judged.max_score, "worth",
                     row->judged.max_score != row->max_score ? json_real(row->max_score) : NULL);
}

static json_t *section_to_json(const struct outline_problem *problem, const struct row *row,
                               const json_t *files) {
    // What was printed on the small counterexample says more than what was printed on a case.
    const json_t *printer = shows_failing_input(row->explanation) ? row->explanation : row->json;
    AUTO_FREE char *headline = headline_of(row->json);
    return json_pack(
        "{so s{so so} sO so sb so* so* so* so* ss so}", "headline", message_to_html(headline),
        "problem", "id", string_to_json(problem->id), "title", string_to_json(problem->title),
        "row", row->json, "standing", standing_to_json(standing_of(row)), "late", row_is_late(row),
        "deductions", deductions_with_diffs(row), "judged", judged_to_json(row), "explanation",
        explanation_to_html(row->explanation), "groups", groups_to_json(row), "printed",
        member_string(printer, "debug_output"), "listings", listings_to_json(row, files));
}

void render_feedback_section(const struct outline_problem *problem, const struct row *row,
                             const json_t *files, struct buffer *out) {
    json_auto_t *view = section_to_json(problem, row, files);
    template_fill(section_html, view, out);
}

static void add_part(json_t *parts, const char *title, const char *class, const char *text) {
    if (*text)
        json_array_append_new(
            parts, json_pack("{ss ss ss}", "title", title, "class", class, "text", text));
}

void render_try_section(const json_t *report, struct buffer *out) {
    json_t *parts = json_array();
    add_part(parts, "Your output", "printed", member_string(report, "output"));
    if (verdict_in(report) == VERDICT_WA)
        add_part(parts, "Expected", "printed", member_string(report, "expected"));
    add_part(parts, "What your code printed", "printed", member_string(report, "debug_output"));
    add_part(parts, "What the compiler says", "log",
             member_string(json_object_get(report, "compile"), "log"));
    const struct standing standing = *member_string(report, "verdict")
                                         ? standing_of_verdict(verdict_in(report))
                                         : (struct standing){"Not judged", "none"};
    json_auto_t *view =
        json_pack("{so so so}", "standing", standing_to_json(standing), "headline",
                  message_to_html(member_string(report, "message")), "parts", parts);
    template_fill(try_html, view, out);
}

void render_feedback_page(const struct outline *outline, const struct transcript *student,
                          struct buffer *out) {
    json_t *sections = json_array();
    for (size_t i = 0; i < outline->count; i++) {
        const struct outline_problem *problem = &outline->problems[i];
        AUTO_BUFFER struct buffer markup = {0};
        render_feedback_section(problem, &student->rows[i], json_array_get(student->listings, i),
                                &markup);
        json_array_append_new(sections, json_pack("{s{so so} so}", "problem", "id",
                                                  string_to_json(problem->id), "title",
                                                  string_to_json(problem->title), "markup",
                                                  string_to_json(markup.data)));
    }
    bool several = outline->count > 1;
    json_auto_t *view = student_label(student->id, student->name, student->href);
    json_object_update_new(view, json_pack("{ss so sO* so sb sb}", "title", outline->title, "total",
                                           total_to_view(student), "changes", student->changes,
                                           "sections", sections, "several", several, "shows_total",
                                           several || json_array_size(student->changes)));
    AUTO_FREE char *title = xformat("Feedback for %s", member_string(view, "name"));
    AUTO_FREE char *style = xformat("%s%s", feedback_css, explanation_style());
    const struct page frame = {.title = title, .style = style};
    page_open(&frame, out);
    template_fill(feedback_html, view, out);
    page_close(&frame, out);
}

static void add_changes(const json_t *changes, struct strings *sentences) {
    const json_t *change;
    size_t i;
    json_array_foreach(changes, i, change) {
        for (const char *const *key = WORDS("change", "comment"); *key; key++)
            if (*member_string(change, *key))
                strings_add(sentences, member_string(change, *key));
    }
}

char *feedback_in_one_line(const struct outline *outline, const struct transcript *student) {
    AUTO_STRINGS struct strings sentences = {0};
    for (size_t i = 0; i < student->count; i++) {
        const struct row *row = &student->rows[i];
        AUTO_FREE char *score = score_to_text(row->score), *most = score_to_text(row->max_score);
        AUTO_FREE char *points =
            row->status == ROW_GRADED ? xformat(", %s of %s", score, most) : xstrdup("");
        strings_take(&sentences, xformat("%s: %s%s.", outline->problems[i].title,
                                         standing_of(row).title, points));
        add_changes(row->changes, &sentences);
    }
    add_changes(student->changes, &sentences);
    return join(strings_words(&sentences), " ");
}
