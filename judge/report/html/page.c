#include "report/html/html.h"

#include "base/digest.h"
#include "base/embed.h"
#include "base/template.h"
#include "report/report.h"

EMBED(page_head_html, "judge/report/html/templates/head.html");
EMBED(page_foot_html, "judge/report/html/templates/foot.html");
EMBED(page_css, "judge/report/html/templates/page.css");

// The page's policy admits one script by its hash, so even a slip in escaping could run nothing.
static json_t *script_hash(const char *script) {
    AUTO_FREE char *hash = sha256_in_base64(script, strlen(script));
    return json_string(hash);
}

void page_open(const struct page *page, struct buffer *out) {
    json_auto_t *view =
        json_pack("{so ss+ so*}", "title", string_to_json(page->title), "style", page_css,
                  page->style, "script_hash", page->script ? script_hash(page->script) : NULL);
    template_fill(page_head_html, view, out);
}

void page_close(const struct page *page, struct buffer *out) {
    json_auto_t *view = json_pack("{ss*}", "script", page->script);
    template_fill(page_foot_html, view, out);
}

struct standing standing_of(const json_t *row) {
    const char *status = member_string(row, "status");
    if (equal(status, "missing"))
        return (struct standing){"Missing", "none"};
    if (equal(status, "ambiguous"))
        return (struct standing){"Ambiguous", "open"};
    if (equal(status, "unreadable"))
        return (struct standing){"Unreadable", "open"};
    if (json_object_get(row, "judged") && row_is_graded(row) &&
        !row_is_graded(json_object_get(row, "judged")))
        return (struct standing){"Graded by hand", "build"};
    static const char *const tones[VERDICT_COUNT] = {
        [VERDICT_SKIPPED] = "none", [VERDICT_AC] = "good",   [VERDICT_WA] = "bad",
        [VERDICT_RTE] = "crash",    [VERDICT_TLE] = "limit", [VERDICT_OLE] = "limit",
        [VERDICT_MLE] = "limit",    [VERDICT_SV] = "crash",  [VERDICT_CE] = "build",
        [VERDICT_JE] = "open"};
    enum verdict verdict = verdict_in(row);
    return (struct standing){verdict_title(verdict), tones[verdict]};
}

json_t *standing_to_json(struct standing standing) {
    return json_pack("{ss ss}", "title", standing.title, "tone", standing.tone);
}

bool row_is_graded(const json_t *row) {
    return json_is_number(json_object_get(row, "score"));
}

bool row_is_late(const json_t *row) {
    const json_t *judged = json_object_get(row, "judged");
    return json_is_true(json_object_get(row, "late")) &&
           !equal(member_string(judged ? judged : row, "status"), "missing");
}

json_t *student_label(const json_t *student) {
    const char *id = member_string(student, "id"), *name = member_string(student, "name");
    return json_pack("{ss ss* ss}", "name", *name ? name : id, "id",
                     *name && !equal(id, name) ? id : NULL, "href", member_string(student, "href"));
}

json_t *total_to_view(const json_t *student) {
    const json_t *rows = json_object_get(student, "rows");
    json_t *total = json_deep_copy(json_object_get(student, "total"));
    json_int_t ungraded = 0;
    for (size_t i = 0; i < json_array_size(rows); i++)
        ungraded += !row_is_graded(json_array_get(rows, i));
    if (ungraded)
        json_object_set_new(total, "ungraded", json_integer(ungraded));
    return total;
}
