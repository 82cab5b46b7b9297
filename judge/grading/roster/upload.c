#include "grading/roster/upload.h"

#include <math.h>
#include <strings.h>

#include "base/score.h"
#include "base/template.h"
#include "base/utf8.h"

static json_t *history_of(json_t *history, const struct member *member) {
    if (!json_object_get(history, member->id))
        json_object_set_new(history, member->id, json_pack("{s{} s{}}", "grades", "comments"));
    return json_object_get(history, member->id);
}

static char *grade_text(double grade) {
    return xformat("%.2f", grade);
}

// A gradebook may show fewer decimals than it was given.
static bool is_same_grade(const char *cell, double shown, double grade) {
    const char *mark = strpbrk(cell, ".,");
    double scale = mark && strspn(mark + 1, DIGIT_SET) == 1 ? 10 : 100;
    return fabs(round(grade * scale) / scale - shown) < 0.001;
}

// Blackboard writes a word in the cell while an attempt waits: "Needs Grading(12.00)".
static char *grade_in(const struct roster *roster, const struct member *member) {
    const char *cell = roster_cell(roster, member, roster->columns.grade);
    if (roster->columns.kind != ROSTER_BLACKBOARD || strcasestr(cell, "Exempt"))
        return xstrdup(equal(cell, "-") ? "" : cell);
    cell += strcspn(cell, DIGIT_SET);
    return xstrndup(cell, strspn(cell, DIGIT_SET ".,"));
}

static bool may_replace(const char *cell, const json_t *history, double grade) {
    double shown;
    if (!*cell)
        return true;
    if (!sheet_number(cell, &shown))
        return false;
    if (shown == 0 && json_is_true(json_object_get(history, "was_missing")))
        return true;
    const char *written;
    const json_t *unused;
    json_object_foreach(json_object_get(history, "grades"), written, unused) {
        if (is_same_grade(cell, shown, strtod(written, NULL)))
            return true;
    }
    return shown == grade;
}

double upload_scale(const struct member *member, struct upload_grade grade) {
    if (member->maximum <= 0 || grade.max_score <= 0)
        return grade.score;
    return score_round(grade.score * member->maximum / grade.max_score);
}

// Moodle stores a comment as HTML. Entities keep it ASCII, which suits any encoding of the rest.
static char *comment_html(const char *comment) {
    AUTO_BUFFER struct buffer escaped = {0};
    html_escape(comment, &escaped);
    struct buffer html = {0};
    for (size_t at = 0; at < escaped.length;) {
        uint32_t code;
        at += utf8_next(escaped.data + at, escaped.length - at, &code);
        if (code >= 0x80)
            buffer_printf(&html, "&#%u;", code);
        else
            buffer_printf(&html, "%c", code < ' ' ? ' ' : (char)code);
    }
    return buffer_take(&html);
}

// A comment that the teacher wrote stays.
static void set_comment(const struct roster *roster, const struct member *member,
                        const char *comment, json_t *history, struct new_cells *cells) {
    json_t *written = json_object_get(history, "comments");
    const char *cell = roster_cell(roster, member, roster->columns.comment);
    // Moodle's editor puts a comment in a paragraph whenever the grading form is saved.
    bool is_wrapped = starts_with(cell, "<p>") && ends_with(cell, "</p>");
    AUTO_FREE char *bare = is_wrapped
                               ? xstrndup(cell + strlen("<p>"), strlen(cell) - strlen("<p></p>"))
                               : xstrdup(cell);
    if (roster->columns.comment == NO_COLUMN || (*bare && !json_object_get(written, bare)))
        return;
    AUTO_FREE char *html = comment_html(comment);
    json_object_set_new(written, html, json_true());
    cells->comment = xformat("\"%s\"", html); // which has no quotation mark left
}

static char separator_of(const struct roster *roster) {
    // Canvas imports only commas and semicolons.
    bool must_change = roster->columns.kind == ROSTER_CANVAS && roster->table.separator != ';';
    return must_change ? ',' : roster->table.separator;
}

static char *grade_cell(const struct roster *roster, double grade) {
    AUTO_FREE char *number = grade_text(grade);
    if (roster->decimal_comma)
        *strchr(number, '.') = ',';
    return strchr(number, separator_of(roster)) ? xformat("\"%s\"", number) : xstrdup(number);
}

const char *upload_set(struct upload *upload, const struct member *member,
                       struct upload_grade grade) {
    const struct roster *roster = upload->roster;
    AUTO_FREE char *cell = grade_in(roster, member);
    if (!strcasecmp(cell, "EX") || strcasestr(cell, "Exempt"))
        return NULL;
    double scaled = upload_scale(member, grade);
    // Moodle drops a grade above the maximum.
    if (roster->columns.kind == ROSTER_MOODLE && member->maximum > 0)
        scaled = MIN(scaled, floor(member->maximum * 100 + 1e-6) / 100);
    // Late work was missing at the deadline, even if no run saw that.
    if (grade.late && !json_object_get(upload->history, member->id))
        upload_note_missing(upload, member);
    json_t *history = history_of(upload->history, member);
    if (!upload->overwrite && !may_replace(cell, history, scaled))
        return roster_cell(roster, member, roster->columns.grade);
    if (!*cell || cell[strspn(cell, "0.,")])
        json_object_del(history, "was_missing");
    AUTO_FREE char *text = grade_text(scaled);
    json_object_set_new(json_object_get(history, "grades"), text, json_true());
    if (!upload->cells)
        upload->cells = xcalloc(roster->count, sizeof *upload->cells);
    struct new_cells *cells = &upload->cells[member - roster->members];
    cells->grade = grade_cell(roster, scaled);
    if (roster->columns.kind == ROSTER_MOODLE)
        set_comment(roster, member, grade.comment, history, cells);
    return NULL;
}

void upload_note_missing(struct upload *upload, const struct member *member) {
    // Work that once had a grade is only absent from this download.
    json_t *history = history_of(upload->history, member);
    if (!json_object_size(json_object_get(history, "grades")))
        json_object_set_new(history, "was_missing", json_true());
}

void upload_recall(json_t *history, const struct roster *export, const struct roster *filled) {
    for (const struct member *member = filled->members; member < filled->members + filled->count;
         member++) {
        const struct member *before = roster_find(export, member->id);
        const char *cell = roster_cell(filled, member, filled->columns.grade);
        double grade;
        if (!before || equal(cell, roster_cell(export, before, export->columns.grade)) ||
            !sheet_number(cell, &grade))
            continue;
        AUTO_FREE char *text = grade_text(grade);
        json_object_set_new(json_object_get(history_of(history, member), "grades"), text,
                            json_true());
    }
}

static bool is_wanted(const struct columns *columns, size_t column) {
    return columns->kind == ROSTER_MOODLE || column <= columns->last_identity ||
           column == columns->grade;
}

// Copies the row's cells byte for byte, apart from the new ones.
static void add_row(const struct roster *roster, size_t row, struct new_cells cells,
                    struct buffer *out) {
    const struct sheet *table = &roster->table;
    const struct columns *columns = &roster->columns;
    char separator = separator_of(roster);
    // A spreadsheet may have dropped the empty cells at the end of the row.
    for (size_t column = 0; column < sheet_width(table, columns->header_row); column++) {
        if (!is_wanted(columns, column))
            continue;
        if (column)
            buffer_add_bytes(out, &separator, 1);
        if (column == columns->grade && cells.grade)
            buffer_add(out, cells.grade);
        else if (column == columns->comment && cells.comment)
            buffer_add(out, cells.comment);
        else
            sheet_copy_cell(table, row, column, separator, out);
    }
    buffer_add(out, table->line_end);
}

void upload_render(const struct upload *upload, struct buffer *out) {
    const struct roster *roster = upload->roster;
    buffer_add(out, roster->table.decoding.had_mark ? BYTE_ORDER_MARK : "");
    add_row(roster, roster->columns.header_row, (struct new_cells){0}, out);
    if (roster->points_row)
        add_row(roster, roster->points_row, (struct new_cells){0}, out);
    for (size_t i = 0; i < roster->count; i++) {
        const struct new_cells cells = upload->cells ? upload->cells[i] : (struct new_cells){0};
        if (cells.grade || roster->columns.kind == ROSTER_MOODLE)
            add_row(roster, roster->members[i].row, cells, out);
    }
}

void upload_free(struct upload *upload) {
    for (size_t i = 0; upload->cells && i < upload->roster->count; i++) {
        free(upload->cells[i].grade);
        free(upload->cells[i].comment);
    }
    free(upload->cells);
    json_decref(upload->history);
}
