#include "author/render.h"

#include "author/hunt.h"
#include "report/cases.h"
#include "report/pen.h"
#include "report/text.h"

static void write_check(const struct pen *pen, const json_t *check) {
    bool passed = json_is_true(json_object_get(check, "passed"));
    pen_write(pen, passed ? INK_GOOD : INK_BAD, "  %-6s", passed ? "ok" : "FAIL");
    pen_write(pen, INK_BOLD, "%-13s", json_get_string(check, "name"));
    pen_write(pen, INK_PLAIN, "%s", json_get_string(check, "summary"));
    pen_newline(pen);
    const json_t *faults = json_object_get(check, "faults");
    for (size_t i = 0; i < json_array_size(faults); i++)
        pen_paragraph(pen, "        -", json_string_value(json_array_get(faults, i)));
}

static void write_mutant(const struct pen *pen, const json_t *mutant) {
    const char *to = json_get_string(mutant, "to");
    pen_write(pen, INK_PLAIN, "%s:%.0f:%.0f: %s %s%s", json_get_string(mutant, "file"),
              json_get_number(mutant, "line"), json_get_number(mutant, "column"),
              json_get_string(mutant, "from"), *to ? "becomes " : "is dropped", to);
    pen_newline(pen);
}

// render_explanation knows of wrong answers and crashes, not of a limit that was passed.
static void write_failure(const struct pen *pen, const json_t *finding) {
    const json_t *explanation = json_object_get(finding, "explanation");
    enum verdict verdict = verdict_in(finding);
    if (verdict == VERDICT_WA || verdict == VERDICT_RTE) {
        render_explanation(explanation, pen->colour, pen->out);
    } else {
        AUTO_FREE char *input = hunt_spell_input(finding);
        pen_newline(pen);
        pen_paragraph(pen, "It fails on", input);
    }
    if (verdict != VERDICT_WA)
        pen_paragraph(pen, " ", json_get_string(finding, "message"));
}

static void write_hole(const struct pen *pen, const json_t *hole) {
    pen_newline(pen);
    pen_write(pen, INK_BAD, "Hole: ");
    write_mutant(pen, hole);
    pen_quote(pen, json_get_string(hole, "source"), 1);
    write_failure(pen, hole);
    const json_t *input = json_object_get(json_object_get(hole, "explanation"), "input");
    if (!input)
        return;
    text_add(pen->out, "  To close it, pin: \"input\": ");
    json_add_line(pen->out, input);
    pen_newline(pen);
}

static void write_survivors(const struct pen *pen, const char *title, const json_t *mutants) {
    for (size_t i = 0; i < json_array_size(mutants); i++) {
        if (i == 0) {
            pen_newline(pen);
            pen_paragraph(pen, title, "");
        }
        pen_write(pen, INK_PLAIN, "  ");
        write_mutant(pen, json_array_get(mutants, i));
    }
}

void render_verification(const json_t *report, bool colour, struct text *out) {
    const struct pen pen = {out, colour};
    const json_t *checks = json_object_get(report, "checks");
    const json_t *mutants = json_object_get(report, "mutants");
    const json_t *holes = json_object_get(mutants, "holes");
    for (size_t i = 0; i < json_array_size(checks); i++)
        write_check(&pen, json_array_get(checks, i));
    write_survivors(&pen, "Not told apart from the reference, so probably still right:",
                    json_object_get(mutants, "not_told_apart"));
    write_survivors(&pen, "Told apart only through undefined behaviour:",
                    json_object_get(mutants, "undefined"));
    for (size_t i = 0; i < json_array_size(holes); i++)
        write_hole(&pen, json_array_get(holes, i));
    bool passed = json_is_true(json_object_get(report, "passed"));
    pen_newline(&pen);
    pen_write(&pen, passed ? INK_GOOD : INK_BAD, "Problem %s %s.",
              json_get_string(report, "problem"), passed ? "passes every check" : "fails a check");
    pen_newline(&pen);
}

static void write_if_set(const struct pen *pen, const char *label, const char *value) {
    if (*value)
        pen_paragraph(pen, label, value);
}

void render_stress(const json_t *report, bool colour, struct text *out) {
    const struct pen pen = {out, colour};
    bool found = json_is_true(json_object_get(report, "found"));
    pen_write(&pen, found ? INK_BAD : INK_GOOD, "%s",
              found ? verdict_title(verdict_in(report)) : "No failing input found");
    pen_write(&pen, INK_FAINT, "  %s on problem %s, after %.0f inputs",
              json_get_string(report, "submission"), json_get_string(report, "problem"),
              json_get_number(report, "inputs_tried"));
    pen_newline(&pen);
    if (!found)
        return;
    write_failure(&pen, report);
    pen_newline(&pen);
    const char *caught_by = json_get_string(report, "caught_by");
    write_if_set(&pen, "The suite catches it too, with", caught_by);
    if (!*caught_by)
        pen_paragraph(&pen, "The suite accepted this submission.", "");
    write_if_set(&pen, "Pinned as", json_get_string(report, "saved"));
    write_if_set(&pen, "Already pinned as", json_get_string(report, "already_pinned"));
}
