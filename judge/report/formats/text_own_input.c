#include "report/formats/formats.h"

#include "base/utf8.h"
#include "lang/diagnostic.h"
#include "report/report.h"

static void write_whole(const struct terminal *terminal, const char *title, const char *text) {
    if (!*text)
        return;
    AUTO_FREE char *printable = utf8_printable(text, true);
    terminal_newline(terminal);
    terminal_paragraph(terminal, title, "");
    buffer_printf(terminal->out, "%s%s", printable, ends_with(printable, "\n") ? "" : "\n");
}

void render_own_input(const json_t *report, bool colour, struct buffer *out) {
    const struct terminal terminal = {.out = out, .colour = colour};
    bool has_verdict = json_is_string(json_object_get(report, "verdict"));
    AUTO_FREE char *label =
        xformat("%s:", has_verdict ? verdict_title(verdict_in(report)) : "Not judged");
    terminal_paragraph(&terminal, label, member_string(report, "message"));
    const json_t *beside = json_object_get(report, "beside");
    for (size_t i = 0; i < json_array_size(beside); i++)
        terminal_paragraph(&terminal, "With:", json_string_value(json_array_get(beside, i)));
    write_whole(&terminal, "Output:", member_string(report, "output"));
    write_whole(&terminal, "Output when the input's line ends are left as they were saved:",
                member_string(report, "output_as_saved"));
    if (verdict_in(report) == VERDICT_WA)
        write_whole(&terminal, "Expected:", member_string(report, "expected"));
    write_whole(&terminal, "Debug output:", member_string(report, "debug_output"));
    AUTO_FREE char *log =
        without_flag_advice(member_string(json_object_get(report, "compile"), "log"));
    write_whole(&terminal, "The compiler says:", log);
}
