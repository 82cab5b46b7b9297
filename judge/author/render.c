// The reports of `verify` and `stress`, for a terminal.
#include "author/stress/stress.h"
#include "author/verify/verify.h"
#include "base/terminal.h"
#include "report/formats/formats.h"
#include "report/report.h"

#define VERDICT_WIDTH 3

static void write_check(const struct terminal *terminal, const json_t *check) {
    bool passed = json_is_true(json_object_get(check, "passed"));
    terminal_write(terminal, passed ? STYLE_GOOD : STYLE_BAD, "  %-6s", passed ? "ok" : "FAIL");
    terminal_write(terminal, STYLE_BOLD, "%-13s", member_string(check, "name"));
    terminal_write(terminal, STYLE_PLAIN, "%s", member_string(check, "summary"));
    terminal_newline(terminal);
    const json_t *faults = json_object_get(check, "faults");
    for (size_t i = 0; i < json_array_size(faults); i++)
        terminal_paragraph(terminal, "        -", json_string_value(json_array_get(faults, i)));
}

static void write_mutant(const struct terminal *terminal, const json_t *mutant) {
    const char *to = member_string(mutant, "to");
    terminal_write(terminal, STYLE_PLAIN, "%s:%.0f:%.0f: %s %s%s", member_string(mutant, "file"),
                   member_number(mutant, "line"), member_number(mutant, "column"),
                   member_string(mutant, "from"), *to ? "becomes " : "is dropped", to);
    terminal_newline(terminal);
}

// render_explanation knows of wrong answers and crashes, not of a limit that was passed.
static void write_failure(const struct terminal *terminal, const json_t *finding) {
    const json_t *explanation = json_object_get(finding, "explanation");
    enum verdict verdict = verdict_in(finding);
    if (verdict == VERDICT_WA || verdict == VERDICT_RTE) {
        render_explanation(explanation, terminal->colour, terminal->out);
    } else {
        AUTO_FREE char *input = failure_spell_input(finding);
        terminal_newline(terminal);
        terminal_paragraph(terminal, "It fails on", input);
    }
    if (verdict != VERDICT_WA)
        terminal_paragraph(terminal, " ", member_string(finding, "message"));
}

static void write_hole(const struct terminal *terminal, const json_t *hole) {
    terminal_newline(terminal);
    terminal_write(terminal, STYLE_BAD, "Hole: ");
    write_mutant(terminal, hole);
    terminal_quote(terminal, member_string(hole, "source"), 1);
    write_failure(terminal, hole);
    const json_t *input = json_object_get(json_object_get(hole, "explanation"), "input");
    if (!input)
        return;
    buffer_add(terminal->out, "  To close it, pin: \"input\": ");
    buffer_add_json(terminal->out, input);
    terminal_newline(terminal);
}

static void write_survivors(const struct terminal *terminal, const char *title,
                            const json_t *mutants) {
    for (size_t i = 0; i < json_array_size(mutants); i++) {
        if (i == 0) {
            terminal_newline(terminal);
            terminal_paragraph(terminal, title, "");
        }
        terminal_write(terminal, STYLE_PLAIN, "  ");
        write_mutant(terminal, json_array_get(mutants, i));
    }
}

static int column_width(const json_t *group) {
    return MAX((int)strlen(member_string(group, "name")), VERDICT_WIDTH);
}

static void write_submission(const struct terminal *terminal, const json_t *row,
                             const json_t *groups, int name_width) {
    bool passed = equal(member_string(row, "status"), "passed");
    terminal_write(terminal, passed ? STYLE_GOOD : STYLE_BAD, "  %-6s", passed ? "ok" : "FAIL");
    terminal_write(terminal, STYLE_PLAIN, "%-*s", name_width, member_string(row, "name"));
    for (size_t i = 0; i < json_array_size(groups); i++) {
        const json_t *group = json_array_get(json_object_get(row, "groups"), i);
        bool ran = group && verdict_in(group) != VERDICT_SKIPPED;
        terminal_write(terminal, STYLE_PLAIN, "  %-*s", column_width(json_array_get(groups, i)),
                       ran ? member_string(group, "verdict") : "-");
    }
    terminal_write(terminal, STYLE_BOLD, "  %-7s", member_string(row, "verdict"));
    if (json_object_get(row, "score"))
        terminal_write(terminal, STYLE_PLAIN, "  %6g  %5.0f ms", member_number(row, "score"),
                       member_number(row, "time_ms"));
    terminal_newline(terminal);
}

// A package's submissions, by its groups.
static void write_submissions(const struct terminal *terminal, const json_t *rows) {
    const json_t *groups = NULL;
    int name_width = 0;
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        if (json_object_get(row, "groups"))
            groups = json_object_get(row, "groups");
        if (json_object_get(row, "verdict"))
            name_width = MAX(name_width, (int)strlen(member_string(row, "name")));
    }
    if (!name_width)
        return;
    terminal_newline(terminal);
    terminal_write(terminal, STYLE_FAINT, "        %-*s", name_width, "submission");
    for (size_t i = 0; i < json_array_size(groups); i++)
        terminal_write(terminal, STYLE_FAINT, "  %-*s", column_width(json_array_get(groups, i)),
                       member_string(json_array_get(groups, i), "name"));
    terminal_write(terminal, STYLE_FAINT, "  verdict   score   slowest");
    terminal_newline(terminal);
    for (size_t i = 0; i < json_array_size(rows); i++)
        if (json_object_get(json_array_get(rows, i), "verdict"))
            write_submission(terminal, json_array_get(rows, i), groups, name_width);
}

static void write_skipped(const struct terminal *terminal, const json_t *skipped) {
    for (size_t i = 0; i < json_array_size(skipped); i++) {
        const json_t *item = json_array_get(skipped, i);
        if (i == 0)
            terminal_newline(terminal);
        terminal_write(terminal, STYLE_FAINT, "  skipped ");
        terminal_write(terminal, STYLE_PLAIN, "%s: %s", member_string(item, "name"),
                       member_string(item, "reason"));
        terminal_newline(terminal);
    }
}

void render_verification(const json_t *report, bool colour, struct buffer *out) {
    const struct terminal terminal = {out, colour};
    const json_t *checks = json_object_get(report, "checks");
    const json_t *mutants = json_object_get(report, "mutants");
    const json_t *holes = json_object_get(mutants, "holes");
    for (size_t i = 0; i < json_array_size(checks); i++)
        write_check(&terminal, json_array_get(checks, i));
    const json_t *skipped = json_object_get(report, "skipped");
    write_submissions(&terminal, json_object_get(report, "submissions"));
    write_skipped(&terminal, skipped);
    write_survivors(&terminal,
                    json_is_true(json_object_get(mutants, "searched"))
                        ? "Not told apart from the reference, so probably still right:"
                        : "These pass every case; add a case for each that is a real mistake:",
                    json_object_get(mutants, "not_told_apart"));
    write_survivors(&terminal, "Told apart only through undefined behaviour:",
                    json_object_get(mutants, "undefined"));
    for (size_t i = 0; i < json_array_size(holes); i++)
        write_hole(&terminal, json_array_get(holes, i));
    bool passed = json_is_true(json_object_get(report, "passed"));
    terminal_newline(&terminal);
    terminal_write(&terminal, passed ? STYLE_GOOD : STYLE_BAD, "Problem %s %s%s.",
                   member_string(report, "problem"),
                   passed ? "passes every check" : "fails a check",
                   passed && json_array_size(skipped) ? " that could be run" : "");
    terminal_newline(&terminal);
}

static void write_if_set(const struct terminal *terminal, const char *label, const char *value) {
    if (*value)
        terminal_paragraph(terminal, label, value);
}

void render_stress(const json_t *report, bool colour, struct buffer *out) {
    const struct terminal terminal = {out, colour};
    bool found = json_is_true(json_object_get(report, "found"));
    terminal_write(&terminal, found ? STYLE_BAD : STYLE_GOOD, "%s",
                   found ? verdict_title(verdict_in(report)) : "No failing input found");
    terminal_write(&terminal, STYLE_FAINT, "  %s on problem %s, after %.0f inputs",
                   member_string(report, "submission"), member_string(report, "problem"),
                   member_number(report, "inputs_tried"));
    terminal_newline(&terminal);
    if (!found)
        return;
    write_failure(&terminal, report);
    terminal_newline(&terminal);
    const char *caught_by = member_string(report, "caught_by");
    write_if_set(&terminal, "The suite catches it too, with", caught_by);
    if (!*caught_by)
        terminal_paragraph(&terminal, "The suite accepted this submission.", "");
    write_if_set(&terminal, "Pinned as", member_string(report, "saved"));
    write_if_set(&terminal, "Already pinned as", member_string(report, "already_pinned"));
}
