#include "grading/results/results.h"

#include "base/utf8.h"

void grades_add_heading(const struct grade_rules *rules, struct buffer *out) {
    const struct outline *outline = rules->outline;
    // Without the mark, Excel reads the names in the local code page.
    buffer_add(out, BYTE_ORDER_MARK "id,name,total,max_total,status,late");
    for (size_t i = 0; i < outline->count; i++) {
        for (const char *const *column = WORDS("score", "verdict"); *column; column++) {
            AUTO_FREE char *heading = xformat("%s %s", outline->problems[i].id, *column);
            buffer_add(out, ",");
            sheet_add_cell(out, heading);
        }
    }
    for (size_t i = 0; i < outline->mark_count; i++) {
        AUTO_FREE char *heading = xformat("%s score", outline->marks[i].name);
        buffer_add(out, ",");
        sheet_add_cell(out, heading);
    }
    buffer_add(out, rules->late.percent > 0 ? ",late_penalty\r\n" : "\r\n");
}

static void add_score(enum row_status status, double score, struct buffer *out) {
    AUTO_FREE char *text = score_to_text(score);
    buffer_printf(out, ",%s", status == ROW_GRADED ? text : "");
}

void grades_add_student(const struct grade_rules *rules, const struct transcript *student,
                        const struct total *total, struct buffer *out) {
    sheet_add_cell(out, student->id);
    buffer_add(out, ",");
    sheet_add_cell(out, student->name);
    add_score(total->status, total->score, out);
    add_score(ROW_GRADED, total->max_score, out);
    buffer_printf(out, ",%s,%s", total_status_name(total), total->late ? "late" : "");
    for (const struct row *row = student->rows; row < student->rows + student->count; row++) {
        add_score(row->status, row->score, out);
        buffer_printf(out, ",%s",
                      row->status == ROW_GRADED && row->has_verdict ? verdict_id(row->verdict)
                                                                    : row_status_name(row->status));
    }
    for (size_t i = 0; i < student->mark_count; i++)
        add_score(student->marks[i].is_given ? ROW_GRADED : ROW_MISSING, student->marks[i].score,
                  out);
    if (rules->late.percent > 0)
        add_score(total->status, total->late_penalty, out);
    buffer_add(out, "\r\n");
}

void similar_render(const struct outline *outline, const json_t *similar, struct buffer *out) {
    buffer_add(out, "problem,student_a,student_b,percent\n");
    // Each problem's two lists are in order already, so this merges them all.
    AUTO_FREE size_t *done = xcalloc(2 * outline->count, sizeof *done);
    for (int percent = 100; percent > 0; percent--) {
        for (size_t i = 0; i < 2 * outline->count; i++) {
            const json_t *pairs =
                json_object_get(json_array_get(similar, i / 2), i % 2 ? "known" : "pairs");
            for (; member_number(json_array_get(pairs, done[i]), "percent") >= percent; done[i]++) {
                sheet_add_plain_cell(out, outline->problems[i / 2].id);
                for (const char *const *side = WORDS("a", "b"); *side; side++) {
                    buffer_add(out, ",");
                    sheet_add_plain_cell(out, member_string(json_array_get(pairs, done[i]), *side));
                }
                buffer_printf(out, ",%d\n", percent);
            }
        }
    }
}
