#include "report/html/html.h"

#include "base/terminal.h"
#include "report/formats/formats.h"

static void add_changes(const json_t *changes, bool has_lines, struct strings *sentences) {
    const json_t *change;
    size_t i;
    json_array_foreach(changes, i, change) {
        const char *done = member_string(change, "change");
        const char *comment = member_string(change, "comment");
        AUTO_FREE char *place = change_place(change);
        if (*done)
            strings_add(sentences, done);
        if (!*comment || (place && !has_lines))
            continue;
        if (place)
            strings_take(sentences, xformat("Your teacher's comment on %s:", place));
        else if (!*done)
            strings_add(sentences, "Your teacher's comment:");
        strings_add(sentences, comment);
    }
}

static char *points_of(double score, double max_score) {
    AUTO_FREE char *earned = score_to_text(score), *most = score_to_text(max_score);
    return xformat("%s of %s", earned, most);
}

// Without `has_lines`, the problems' comments on lines are left out.
static char *summarise(const struct outline *outline, const struct transcript *student,
                       bool has_lines) {
    AUTO_STRINGS struct strings sentences = {0};
    for (size_t i = 0; i < student->count; i++) {
        const struct row *row = &student->rows[i];
        AUTO_FREE char *points = points_of(row->score, row->max_score);
        bool is_graded = row->status == ROW_GRADED;
        strings_take(&sentences,
                     xformat("%s: %s%s%s.", outline->problems[i].title, standing_of(row).title,
                             is_graded ? ", " : "", is_graded ? points : ""));
        add_changes(row->changes, has_lines, &sentences);
    }
    for (size_t i = 0; i < student->mark_count; i++) {
        const struct hand_mark *mark = &student->marks[i];
        AUTO_FREE char *points = points_of(mark->score, mark->max_score);
        if (mark->is_given || student->awaits_marks)
            strings_take(&sentences, xformat("%s: %s.", mark->name,
                                             mark->is_given ? points : "not marked yet"));
        add_changes(mark->changes, true, &sentences);
    }
    add_changes(student->changes, true, &sentences);
    return join(strings_words(&sentences), " ");
}

char *feedback_in_one_line(const struct outline *outline, const struct transcript *student) {
    return summarise(outline, student, true);
}

// A spreadsheet's cell may have several lines.
static void write_lines(const struct terminal *terminal, const char *label, const char *text) {
    AUTO_STRINGS struct strings lines = {0};
    strings_split(&lines, text, "\r\n");
    for (size_t i = 0; i < lines.count; i++)
        terminal_paragraph(terminal, label, lines.items[i]);
}

static void write_line_comments(const struct terminal *terminal, const struct transcript *student,
                                size_t problem) {
    const json_t *change;
    size_t i;
    json_array_foreach(student->rows[problem].changes, i, change) {
        AUTO_FREE char *place = change_place(change);
        if (!place || !*member_string(change, "comment"))
            continue;
        AUTO_FREE char *title = xformat("Your teacher's comment on %s:", place);
        AUTO_FREE char *source =
            change_source(change, json_array_get(student->listings, problem), student->handins);
        terminal_newline(terminal);
        terminal_paragraph(terminal, title, "");
        terminal_quote(terminal, source ? source : "", 1);
        write_lines(terminal, " ", member_string(change, "comment"));
    }
}

void render_feedback_text(const struct outline *outline, const struct transcript *student,
                          struct buffer *out) {
    const struct terminal terminal = {.out = out};
    AUTO_FREE char *points = points_of(student->score, student->max_score);
    AUTO_FREE char *title = xformat("Feedback for %s: %s", student->name,
                                    student->has_total      ? points
                                    : student->awaits_marks ? "no total yet"
                                                            : "no grade yet");
    AUTO_FREE char *summary = summarise(outline, student, false);
    terminal_paragraph(&terminal, "", title);
    terminal_newline(&terminal);
    write_lines(&terminal, "", summary);
    for (size_t i = 0; i < student->count; i++) {
        const struct row *row = &student->rows[i];
        terminal_newline(&terminal);
        AUTO_FREE char *label = xformat("Problem %s:", row->problem);
        json_auto_t *report = report_on_one_scale(row);
        if (row->has_verdict)
            render_text(report, false, out);
        else
            terminal_paragraph(&terminal, label, row->message);
        write_line_comments(&terminal, student, i);
    }
}
