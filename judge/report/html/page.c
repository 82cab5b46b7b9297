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

struct standing standing_of_verdict(enum verdict verdict) {
    static const char *const tones[VERDICT_COUNT] = {
        [VERDICT_SKIPPED] = "none", [VERDICT_AC] = "good",   [VERDICT_WA] = "bad",
        [VERDICT_RTE] = "crash",    [VERDICT_TLE] = "limit", [VERDICT_OLE] = "limit",
        [VERDICT_MLE] = "limit",    [VERDICT_SV] = "crash",  [VERDICT_CE] = "build",
        [VERDICT_JE] = "open"};
    return (struct standing){verdict_title(verdict), tones[verdict]};
}

struct standing standing_of(const struct row *row) {
    if (row->status == ROW_MISSING)
        return (struct standing){"Missing", "none"};
    if (row->status == ROW_AMBIGUOUS)
        return (struct standing){"Ambiguous", "open"};
    if (row->status == ROW_UNREADABLE)
        return (struct standing){"Unreadable", "open"};
    if (row->status == ROW_GRADED && row->judged.status != ROW_GRADED)
        return (struct standing){"Graded by hand", "build"};
    return standing_of_verdict(row->verdict);
}

json_t *standing_to_json(struct standing standing) {
    return json_pack("{ss ss}", "title", standing.title, "tone", standing.tone);
}

json_t *student_label(const char *id, const char *name, const char *href) {
    return json_pack("{ss ss* ss}", "name", *name ? name : id, "id",
                     *name && !equal(id, name) ? id : NULL, "href", href);
}

// From the first quotation mark on, a backquote may be one that the program printed.
json_t *message_to_html(const char *message) {
    AUTO_BUFFER struct buffer markup = {0};
    const char *end = strchrnul(message, '"');
    for (const char *open, *close; (open = memchr(message, '`', end - message)) &&
                                   (close = memchr(open + 1, '`', end - open - 1));
         message = close + 1) {
        AUTO_FREE char *before = xstrndup(message, open - message);
        AUTO_FREE char *code = xstrndup(open + 1, close - open - 1);
        html_escape(before, &markup);
        buffer_add(&markup, "<code>");
        html_escape(code, &markup);
        buffer_add(&markup, "</code>");
    }
    html_escape(message, &markup);
    return json_string(buffer_string(&markup));
}

json_t *case_to_view(const json_t *item) {
    json_t *view = case_with_label(item);
    put(view, "markup", message_to_html(member_string(item, "message")));
    return view;
}
