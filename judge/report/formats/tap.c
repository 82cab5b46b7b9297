// A student's text appears only in a quoted YAML string or behind "# ", so it is never read as TAP.
#include "base/utf8.h"
#include "report/formats/formats.h"
#include "report/report.h"

static void write_step(size_t number, const json_t *step, struct buffer *out) {
    enum verdict verdict = verdict_in(step);
    bool failed = verdict_is_rejection(verdict);
    // A teacher's file name may hold a "#", which would start a directive such as SKIP.
    AUTO_FREE char *label = case_label(step);
    AUTO_FREE char *slashed = replace_all(label, "\\", "\\\\");
    AUTO_FREE char *name = replace_all(slashed, "#", "\\#");
    buffer_printf(out, "%sok %zu - %s%s\n", failed ? "not " : "", number, name,
                  verdict == VERDICT_SKIPPED ? " # SKIP an earlier case of its group failed" : "");
    if (!failed)
        return;
    // Without control characters, a JSON string needs only the escapes that every reader knows.
    AUTO_FREE char *printable = utf8_printable(member_string(step, "message"), false);
    json_auto_t *message = json_string(printable);
    buffer_printf(out, "  ---\n  verdict: %s\n  message: ", verdict_id(verdict));
    buffer_add_json(out, message);
    buffer_add(out, "\n  ...\n");
}

void render_tap(const struct printout *printout, struct buffer *out) {
    const json_t *report = printout->report;
    buffer_add(out, "TAP version 13\n");
    if (verdict_in(report) == VERDICT_JE) {
        AUTO_FREE char *message = utf8_printable(member_string(report, "message"), false);
        buffer_printf(out, "Bail out! %s: %s\n", verdict_title(VERDICT_JE), message);
        return;
    }
    json_auto_t *steps = steps_of(report);
    buffer_printf(out, "1..%zu\n", json_array_size(steps));
    for (size_t i = 0; i < json_array_size(steps); i++)
        write_step(i + 1, json_array_get(steps, i), out);
    AUTO_BUFFER struct buffer feedback = {0};
    render_text(report, false, &feedback);
    buffer_add_commented(out, "#", feedback.data);
}
