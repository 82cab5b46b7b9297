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
    json_t *deductions = json_deep_copy(row->deductions), *deduction;
    size_t i;
    json_array_foreach(deductions, i, deduction) {
        json_t *lines = json_array();
        for (const char *line = member_string(deduction, "diff"); *line;) {
            size_t length = strcspn(line, "\n");
            json_array_append_new(lines, diff_line_to_json(line, length));
            line += length + (line[length] == '\n');
        }
        put(deduction, "diff_lines", lines);
        put(deduction, "markup", message_to_html(member_string(deduction, "message")));
    }
    return deductions;
}

static void scale_member(json_t *object, const char *key, const struct row *row) {
    if (json_is_number(json_object_get(object, key)))
        put(object, key,
            score_to_json(member_number(object, key) * row->max_score / row->judged.max_score));
}

json_t *report_on_one_scale(const struct row *row) {
    json_t *report = json_deep_copy(row->json), *item;
    if (row->judged.max_score == row->max_score || row->judged.max_score <= 0)
        return report;
    size_t i;
    json_array_foreach(json_object_get(report, "groups"), i, item) {
        scale_member(item, "score", row);
        scale_member(item, "max_score", row);
    }
    json_array_foreach(json_object_get(report, "deductions"), i, item) {
        scale_member(item, "points", row);
    }
    scale_member(json_object_get(report, "judged"), "score", row);
    scale_member(json_object_get(report, "judged"), "max_score", row);
    return report;
}

// How the tests led to the score, where the rules or the teacher made it another. The groups are
// summed before they are scaled, so that their rounding does not add up.
static json_t *judged_to_json(const struct row *row) {
    bool has_deductions = json_array_size(row->deductions) > 0;
    double most = row->judged.max_score;
    double left = most > 0 ? score_round(row->judged.score * row->max_score / most) : 0;
    if (row->judged.status != ROW_GRADED || (!has_deductions && left == row->score))
        return NULL;
    double tests = has_deductions ? 0 : row->judged.score;
    for (size_t i = 0; has_deductions && i < json_array_size(row->groups); i++)
        tests += member_number(json_array_get(row->groups, i), "score");
    tests = most > 0 ? MIN(tests, most) * row->max_score / most : 0;
    return json_pack("{so so so*}", "tests", score_to_json(tests), "max_score",
                     score_to_json(row->max_score), "left",
                     has_deductions ? score_to_json(left) : NULL);
}

static json_t *notes_to_json(const struct row *row) {
    json_t *notes = json_array(), *note;
    size_t i;
    json_array_foreach(json_object_get(row->json, "notes"), i, note) {
        if (json_is_string(note))
            json_array_append_new(notes, message_to_html(json_string_value(note)));
    }
    return notes;
}

static json_t *section_to_json(const struct outline_problem *problem, const struct row *row,
                               const json_t *files, const json_t *handins) {
    // What was printed on the small counterexample says more than what was printed on a case.
    const json_t *printer = shows_failing_input(row->explanation) ? row->explanation : row->json;
    AUTO_FREE char *headline = headline_of(row->json);
    return json_pack("{so so so s{so so} sO so sb so* so* so* ss so}", "changes",
                     changes_to_html(row->changes, row->problem, files, handins), "notes",
                     notes_to_json(row), "headline", message_to_html(headline), "problem", "id",
                     string_to_json(problem->id), "title", string_to_json(problem->title), "row",
                     row->json, "standing", standing_to_json(standing_of(row)), "late",
                     row_is_late(row), "deductions", deductions_with_diffs(row), "explanation",
                     explanation_to_html(row->explanation), "groups", groups_to_json(row),
                     "printed", member_string(printer, "debug_output"), "listings",
                     listings_to_json(row, files));
}

static void render_section(const struct outline_problem *problem, const struct row *row,
                           const json_t *files, const json_t *handins, struct buffer *out) {
    json_auto_t *report = report_on_one_scale(row);
    const struct row scaled = row_parse(report);
    json_auto_t *view = section_to_json(problem, &scaled, files, handins);
    put(view, "judged", judged_to_json(row));
    template_fill(section_html, view, out);
}

void render_feedback_section(const struct outline_problem *problem, const struct row *row,
                             const json_t *files, struct buffer *out) {
    render_section(problem, row, files, NULL, out);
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

static json_t *marks_to_json(const struct transcript *student) {
    json_t *marks = json_array();
    for (size_t i = 0; i < student->mark_count; i++) {
        const struct hand_mark *mark = &student->marks[i];
        json_array_append_new(
            marks,
            json_pack("{so so* so sb so}", "name", string_to_json(mark->name), "score",
                      mark->is_given ? score_to_json(mark->score) : NULL, "max_score",
                      score_to_json(mark->max_score), "is_awaited", student->awaits_marks,
                      "changes", changes_to_html(mark->changes, "", NULL, student->handins)));
    }
    return marks;
}

// Null if there is none.
static json_t *total_to_json(const struct transcript *student) {
    if (!student->has_total)
        return json_null();
    size_t missing = 0;
    for (size_t i = 0; i < student->count; i++)
        missing += student->rows[i].status == ROW_MISSING;
    return json_pack("{so so so*}", "score", score_to_json(student->score), "max_score",
                     score_to_json(student->max_score), "missing",
                     missing ? json_sprintf("%zu problem%s", missing, missing == 1 ? "" : "s")
                             : NULL);
}

void render_feedback_page(const struct outline *outline, const struct transcript *student,
                          struct buffer *out) {
    json_t *sections = json_array();
    for (size_t i = 0; i < outline->count; i++) {
        const struct outline_problem *problem = &outline->problems[i];
        AUTO_BUFFER struct buffer markup = {0};
        render_section(problem, &student->rows[i], json_array_get(student->listings, i),
                       student->handins, &markup);
        json_array_append_new(sections, json_pack("{s{so so} so}", "problem", "id",
                                                  string_to_json(problem->id), "title",
                                                  string_to_json(problem->title), "markup",
                                                  string_to_json(markup.data)));
    }
    bool several = outline->count > 1;
    json_auto_t *view = student_label(student->id, student->name, student->href);
    bool has_marks = student->mark_count > 0;
    json_object_update_new(view,
                           json_pack("{ss so so so sb sb}", "title", outline->title, "total",
                                     total_to_json(student), "changes",
                                     changes_to_html(student->changes, "", NULL, student->handins),
                                     "sections", sections, "several", several, "shows_total",
                                     several || has_marks || json_array_size(student->changes)));
    json_object_update_new(view,
                           json_pack("{so sb sb}", "marks", marks_to_json(student), "has_marks",
                                     has_marks, "awaits_marks", student->awaits_marks));
    AUTO_FREE char *title = xformat("Feedback for %s", member_string(view, "name"));
    AUTO_FREE char *style = xformat("%s%s", feedback_css, explanation_style());
    const struct page frame = {.title = title, .style = style};
    page_open(&frame, out);
    template_fill(feedback_html, view, out);
    page_close(&frame, out);
}
