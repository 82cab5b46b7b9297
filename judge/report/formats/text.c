#include "report/formats/formats.h"

#include "base/json.h"
#include "base/terminal.h"
#include "evaluate/verdict.h"
#include "lang/diagnostic.h"
#include "report/report.h"

enum {
    LOG_LINES = 16,
    WARNING_LINES = 5,
    DEBUG_LINES = 5,
    OUTPUT_LINES = 22, // all of an excerpt
};

static enum style style_of(enum verdict verdict) {
    if (verdict == VERDICT_SKIPPED)
        return STYLE_FAINT;
    return verdict == VERDICT_AC ? STYLE_GOOD : STYLE_BAD;
}

static void write_advice(const struct terminal *terminal, const json_t *explanation) {
    json_auto_t *advice = advice_of(explanation);
    for (size_t i = 0; i < json_array_size(advice); i++) {
        const json_t *item = json_array_get(advice, i);
        AUTO_FREE char *label = xformat("%s:", member_string(item, "title"));
        terminal_newline(terminal);
        terminal_paragraph(terminal, label, member_string(item, "text"));
        terminal_quote(terminal, member_string(item, "source"), 1);
    }
}

static void write_quoted(const struct terminal *terminal, const char *title, const char *log,
                         size_t lines) {
    if (!*log)
        return;
    terminal_newline(terminal);
    terminal_paragraph(terminal, title, "");
    terminal_quote(terminal, log, lines);
}

static void write_output(const struct terminal *terminal, const json_t *explanation) {
    const json_t *not_found = json_object_get(explanation, "not_found");
    const char *file = member_string(not_found, "file");
    bool is_errors = json_object_get(not_found, "stream");
    AUTO_FREE char *title = *file ? xformat("It wrote in %s:", file)
                                  : xformat("It printed%s:", is_errors ? " on standard error" : "");
    write_quoted(terminal,
                 "The pattern asks for text such as:", member_string(not_found, "example"),
                 OUTPUT_LINES);
    write_quoted(terminal, title, member_string(explanation, "got_text"), OUTPUT_LINES);
}

static void write_timings(const struct terminal *terminal, const json_t *timings) {
    for (size_t i = 0; i < json_array_size(timings); i++) {
        const json_t *timing = json_array_get(timings, i);
        terminal_write(terminal, STYLE_PLAIN, "  %14s %8.1f ms", member_string(timing, "size"),
                       member_number(timing, "time_ms"));
        terminal_newline(terminal);
    }
}

void render_explanation(const json_t *explanation, bool colour, struct buffer *out) {
    const struct terminal terminal = {out, colour};
    if (json_object_get(explanation, "expected"))
        write_counterexample(&terminal, explanation);
    else if (json_object_get(explanation, "input_text"))
        write_text_input(&terminal, explanation);
    write_text_difference(&terminal, explanation);
    if (!json_object_get(explanation, "difference"))
        write_output(&terminal, explanation);
    render_dialogue(&terminal, explanation);
    if (json_object_get(explanation, "whole_input"))
        terminal_paragraph(&terminal, "To try it:",
                           "add --save-input FILE to this command to get the whole input, and "
                           "--input FILE to run on it.");
    write_advice(&terminal, explanation);
    write_timings(&terminal, json_object_get(json_object_get(explanation, "timing"), "measured"));
    bool is_errors = json_object_get(json_object_get(explanation, "difference"), "stream") ||
                     json_object_get(json_object_get(explanation, "not_found"), "stream");
    write_quoted(&terminal,
                 is_errors ? "On standard output it printed:" : "What it printed on that input:",
                 member_string(explanation, "debug_output"), DEBUG_LINES);
}

static void write_score(const struct terminal *terminal, enum style style, int width,
                        const json_t *scored) {
    AUTO_FREE char *score = score_to_text(member_number(scored, "score"));
    AUTO_FREE char *max_score = score_to_text(member_number(scored, "max_score"));
    terminal_write(terminal, style, " %*s/%s", width, score, max_score);
}

void render_headline(const json_t *report, bool colour, struct buffer *out) {
    const struct terminal terminal = {out, colour};
    enum verdict verdict = verdict_in(report);
    terminal_write(&terminal, style_of(verdict), "%s (%s)", verdict_title(verdict),
                   verdict_id(verdict));
    if (report_has_grade(report) && member_number(report, "max_score") > 0) {
        terminal_write(&terminal, STYLE_PLAIN, " ");
        write_score(&terminal, STYLE_BOLD, 0, report);
    }
    terminal_write(&terminal, STYLE_FAINT, "  %s on problem %s",
                   member_string(report, "submission"), member_string(report, "problem"));
    terminal_newline(&terminal);
}

static void write_groups(const struct terminal *terminal, const json_t *report) {
    const json_t *groups = json_object_get(report, "groups");
    int width = 0;
    for (size_t i = 0; i < json_array_size(groups); i++)
        width = MAX(width, (int)strlen(member_string(json_array_get(groups, i), "name")));
    terminal_newline(terminal);
    for (size_t i = 0; i < json_array_size(groups); i++) {
        const json_t *group = json_array_get(groups, i);
        const char *id = member_string(group, "verdict");
        double points = member_number(group, "max_score");
        terminal_write(terminal, STYLE_PLAIN, "  %-*s  ", width, member_string(group, "name"));
        terminal_write(terminal, style_of(verdict_from_id(id)), "%-*s", points > 0 ? 3 : 0, id);
        if (points > 0)
            write_score(terminal, STYLE_PLAIN, 3, group);
        struct group_cases cases = cases_of_group(report, group);
        if (json_object_get(group, "scoring") && cases.first_failure)
            terminal_write(terminal, STYLE_FAINT, "  %d of %d cases passed", cases.passed,
                           cases.count);
        terminal_newline(terminal);
    }
}

static void write_deductions(const struct terminal *terminal, const json_t *deductions) {
    for (size_t i = 0; i < json_array_size(deductions); i++) {
        const json_t *deduction = json_array_get(deductions, i);
        AUTO_FREE char *points = score_to_text(member_number(deduction, "points"));
        AUTO_FREE char *label = xformat("-%s for %s:", points, member_string(deduction, "rule"));
        if (i == 0)
            terminal_newline(terminal);
        terminal_paragraph(terminal, label, member_string(deduction, "message"));
        // It is bounded already.
        terminal_quote(terminal, member_string(deduction, "diff"), SIZE_MAX);
    }
}

// Only a teacher's report has these, and some of them are notes as well.
static void write_review(const struct terminal *terminal, const json_t *review,
                         const json_t *notes) {
    for (size_t i = 0; i < json_array_size(review); i++) {
        const json_t *item = json_array_get(review, i);
        if (!json_is_string(item) || list_holds(notes, item))
            continue;
        terminal_newline(terminal);
        terminal_paragraph(terminal, "For review:", json_string_value(item));
    }
}

void render_text(const json_t *report, bool colour, struct buffer *out) {
    const struct terminal terminal = {out, colour};
    const json_t *explanation = json_object_get(report, "explanation");
    const json_t *notes = json_object_get(report, "notes");
    bool ran = json_array_size(json_object_get(report, "cases"));
    render_headline(report, colour, out);
    AUTO_FREE char *message = headline_of(report);
    terminal_paragraph(&terminal, "", message);
    if (ran)
        write_groups(&terminal, report);
    write_deductions(&terminal, json_object_get(report, "deductions"));
    render_explanation(explanation, colour, out);
    if (!shows_failing_input(explanation))
        write_quoted(&terminal, "Debug output:", member_string(report, "debug_output"),
                     DEBUG_LINES);
    AUTO_FREE char *log =
        without_flag_advice(member_string(json_object_get(report, "compile"), "log"));
    write_quoted(&terminal, "The compiler says:", log, ran ? WARNING_LINES : LOG_LINES);
    for (size_t i = 0; i < json_array_size(notes); i++) {
        if (i == 0)
            terminal_newline(&terminal);
        const char *note = json_string_value(json_array_get(notes, i));
        terminal_paragraph(&terminal, "Note:", note ? note : "");
    }
    write_review(&terminal, json_object_get(report, "review"), notes);
}
