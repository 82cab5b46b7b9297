#include "grading/roster/roster.h"

#include <math.h>
#include <strings.h>

#include "base/json.h"
#include "base/template.h"
#include "base/utf8.h"

static json_t *history_of(json_t *history, const struct member *member) {
    if (!json_object_get(history, member->id))
        put(history, member->id, json_pack("{s{} s{}}", "grades", "comments"));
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

// Once an export shows one of the judge's grades, its earlier ones can only come back by hand.
static bool may_replace(const char *cell, json_t *history, double grade) {
    double shown;
    if (!*cell)
        return true;
    if (!sheet_number(cell, &shown))
        return false;
    json_t *since = json_object(), *value;
    const char *written;
    json_object_foreach(json_object_get(history, "grades"), written, value) {
        if (json_object_size(since) || is_same_grade(cell, shown, strtod(written, NULL)))
            json_object_set(since, written, value);
    }
    bool is_own = json_object_size(since);
    if (is_own)
        json_object_set(history, "grades", since);
    json_decref(since);
    return is_own || shown == grade;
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
    put(written, html, json_true());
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

// Once the work has had a grade, a 0 in any later export is the teacher's own.
static bool replaces_zero(struct upload *upload, const char *cell, json_t *history) {
    double shown;
    if (!sheet_number(cell, &shown) || shown != 0)
        return false;
    const struct buffer *text = &upload->roster->table.text;
    if (!*upload->export.hex)
        upload->export = sha256_of(text->data, text->length);
    if (json_is_true(json_object_get(history, "was_missing")) &&
        !json_object_size(json_object_get(history, "grades")))
        put(history, "zero_in", json_string(upload->export.hex));
    return equal(member_string(history, "zero_in"), upload->export.hex);
}

enum upload_outcome upload_set(struct upload *upload, const struct member *member,
                               struct upload_grade grade) {
    const struct roster *roster = upload->roster;
    AUTO_FREE char *cell = grade_in(roster, member);
    if (!strcasecmp(cell, "EX") || strcasestr(cell, "Exempt"))
        return UPLOAD_EXCUSED;
    double scaled = upload_scale(member, grade);
    // Moodle drops a grade above the maximum.
    if (roster->columns.kind == ROSTER_MOODLE && member->maximum > 0)
        scaled = MIN(scaled, floor(member->maximum * 100 + 1e-6) / 100);
    json_t *history = history_of(upload->history, member);
    bool is_foreign = !may_replace(cell, history, scaled) && !upload->overwrite;
    bool was_for_missing = replaces_zero(upload, cell, history);
    if (is_foreign && !was_for_missing)
        return UPLOAD_KEPT;
    if (!was_for_missing)
        json_object_del(history, "zero_in");
    json_object_del(history, "was_missing");
    AUTO_FREE char *text = grade_text(scaled);
    json_object_del(json_object_get(history, "grades"), text);
    put(json_object_get(history, "grades"), text, json_true());
    if (!upload->cells)
        upload->cells = xcalloc(roster->count, sizeof *upload->cells);
    struct new_cells *cells = &upload->cells[member - roster->members];
    cells->grade = grade_cell(roster, scaled);
    if (roster->columns.kind == ROSTER_MOODLE)
        set_comment(roster, member, grade.comment, history, cells);
    if (is_foreign)
        return UPLOAD_REPLACED_ZERO;
    return scaled == 0 && cell[strspn(cell, "0.,")] ? UPLOAD_SET_ZERO : UPLOAD_SET;
}

void upload_note_missing(struct upload *upload, const struct member *member) {
    // Work that once had a grade is only absent from this download.
    json_t *history = history_of(upload->history, member);
    if (!json_object_size(json_object_get(history, "grades")))
        put(history, "was_missing", json_true());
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
        put(json_object_get(history_of(history, member), "grades"), text, json_true());
    }
}

// Copies the row's cells byte for byte, apart from the new ones.
static void add_row(const struct roster *roster, const size_t *wanted, size_t row,
                    struct new_cells cells, struct buffer *out) {
    const struct sheet *table = &roster->table;
    const struct columns *columns = &roster->columns;
    char separator = separator_of(roster);
    for (size_t i = 0, column; (column = wanted[i]) != NO_COLUMN; i++) {
        if (i)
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
    AUTO_FREE size_t *wanted = columns_to_upload(&roster->table, &roster->columns);
    add_row(roster, wanted, roster->columns.header_row, (struct new_cells){0}, out);
    if (roster->has_points_row)
        add_row(roster, wanted, roster->points_row, (struct new_cells){0}, out);
    for (size_t i = 0; i < roster->count; i++) {
        const struct new_cells cells = upload->cells ? upload->cells[i] : (struct new_cells){0};
        if (cells.grade || roster->columns.kind == ROSTER_MOODLE)
            add_row(roster, wanted, roster->members[i].row, cells, out);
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
