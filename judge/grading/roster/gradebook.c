#include "grading/roster/gradebook.h"

#include <math.h>
#include <strings.h>

#include "base/score.h"
#include "grading/results/row.h"

void grades_add_heading(const json_t *problems, struct buffer *out) {
    // Without the mark, Excel reads the names in the local code page.
    buffer_add(out, BYTE_ORDER_MARK "id,name,total,max_total,status,late");
    for (size_t i = 0; i < json_array_size(problems); i++) {
        static const char *const columns[] = {"score", "verdict"};
        for (size_t j = 0; j < COUNT(columns); j++) {
            AUTO_FREE char *heading =
                xformat("%s %s", member_string(json_array_get(problems, i), "id"), columns[j]);
            buffer_add(out, ",");
            sheet_add_cell(out, heading);
        }
    }
    buffer_add(out, "\r\n");
}

static void add_score(enum row_status status, double score, struct buffer *out) {
    buffer_add(out, ",");
    AUTO_FREE char *text = score_to_text(score);
    if (status == ROW_GRADED)
        buffer_add(out, text);
}

void grades_add_student(const json_t *rows, struct buffer *out) {
    const struct total total = rows_total(rows);
    sheet_add_cell(out, rows_student(rows, "id"));
    buffer_add(out, ",");
    sheet_add_cell(out, rows_student(rows, "name"));
    add_score(total.status, total.score, out);
    add_score(ROW_GRADED, total.max_score, out);
    buffer_printf(out, ",%s,%s", row_status_name(total.status), total.late ? "late" : "");
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        enum row_status status = row_status_of(row);
        add_score(status, member_number(row, "score"), out);
        buffer_printf(out, ",%s",
                      status == ROW_GRADED ? member_string(row, "verdict")
                                           : row_status_name(status));
    }
    buffer_add(out, "\r\n");
}

void upload_note_student(struct roster *roster, const json_t *rows) {
    struct member *member = (struct member *)roster_find(roster, rows_student(rows, "id"));
    const struct total total = rows_total(rows);
    if (!member || total.status != ROW_GRADED || total.max_score <= 0)
        return;
    bool excused =
        !strcasecmp(sheet_value(&roster->table, member->row, roster->columns.grade), "EX");
    double maximum = member->maximum > 0 ? member->maximum : total.max_score;
    member->has_grade = !excused;
    // Moodle drops a grade that rounding has put above the maximum.
    member->grade =
        MIN(round(total.score * maximum * 100 / total.max_score), floor(maximum * 100 + 1e-6)) /
        100;
}

static void add_grade(const struct roster *roster, double grade, struct buffer *out) {
    AUTO_FREE char *number = xformat("%.2f", grade);
    if (roster->decimal_comma)
        number[strlen(number) - 3] = ',';
    const char *quote = roster->decimal_comma && roster->table.separator == ',' ? "\"" : "";
    buffer_printf(out, "%s%s%s", quote, number, quote);
}

void upload_render(const struct roster *roster, struct buffer *out) {
    const struct sheet *table = &roster->table;
    size_t copied = table->cells[table->rows[roster->columns.header_row].first_cell].start;
    buffer_add(out, table->decoding.had_mark ? BYTE_ORDER_MARK : "");
    for (size_t i = 0; i < roster->count; i++) {
        const struct member *member = &roster->members[i];
        if (!member->has_grade)
            continue;
        // A spreadsheet may have dropped the empty cells at the end of the row.
        const struct sheet_row *row = &table->rows[member->row];
        size_t last = MIN(roster->columns.grade, row->cell_count - 1);
        const struct sheet_cell *cell = &table->cells[row->first_cell + last];
        size_t start = last == roster->columns.grade ? cell->start : cell->end;
        buffer_add_bytes(out, table->text.data + copied, start - copied);
        for (; last < roster->columns.grade; last++)
            buffer_add_bytes(out, &table->separator, 1);
        add_grade(roster, member->grade, out);
        copied = cell->end;
    }
    buffer_add_bytes(out, table->text.data + copied, table->text.length - copied);
}
