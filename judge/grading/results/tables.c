#include "grading/results/results.h"

#include "base/score.h"

void grades_add_heading(const json_t *problems, struct buffer *out) {
    // Without the mark, Excel reads the names in the local code page.
    buffer_add(out, BYTE_ORDER_MARK "id,name,total,max_total,status,late");
    for (size_t i = 0; i < json_array_size(problems); i++) {
        for (const char *const *column = WORDS("score", "verdict"); *column; column++) {
            AUTO_FREE char *heading =
                xformat("%s %s", member_string(json_array_get(problems, i), "id"), *column);
            buffer_add(out, ",");
            sheet_add_cell(out, heading);
        }
    }
    buffer_add(out, "\r\n");
}

static void add_score(enum row_status status, double score, struct buffer *out) {
    AUTO_FREE char *text = score_to_text(score);
    buffer_printf(out, ",%s", status == ROW_GRADED ? text : "");
}

void grades_add_student(const json_t *record, const struct total *total, struct buffer *out) {
    sheet_add_cell(out, member_string(record, "id"));
    buffer_add(out, ",");
    sheet_add_cell(out, member_string(record, "name"));
    add_score(total->status, total->score, out);
    add_score(ROW_GRADED, total->max_score, out);
    buffer_printf(out, ",%s,%s", row_status_name(total->status), total->late ? "late" : "");
    const json_t *json;
    size_t i;
    json_array_foreach(json_object_get(record, "rows"), i, json) {
        const struct row row = row_parse(json);
        const char *verdict = member_string(json, "verdict");
        add_score(row.status, row.score, out);
        buffer_printf(out, ",%s",
                      row.status == ROW_GRADED && *verdict ? verdict : row_status_name(row.status));
    }
    buffer_add(out, "\r\n");
}

void similar_render(const json_t *problems, const json_t *similar, struct buffer *out) {
    buffer_add(out, "problem,student_a,student_b,percent\n");
    // Each problem's pairs are in order already, so this merges the lists.
    AUTO_FREE size_t *done = xcalloc(json_array_size(problems), sizeof *done);
    for (int percent = 100; percent > 0; percent--) {
        for (size_t i = 0; i < json_array_size(problems); i++) {
            const json_t *pairs = json_object_get(json_array_get(similar, i), "pairs");
            for (; member_number(json_array_get(pairs, done[i]), "percent") >= percent; done[i]++) {
                sheet_add_plain_cell(out, member_string(json_array_get(problems, i), "id"));
                for (const char *const *side = WORDS("a", "b"); *side; side++) {
                    buffer_add(out, ",");
                    sheet_add_plain_cell(out, member_string(json_array_get(pairs, done[i]), *side));
                }
                buffer_printf(out, ",%d\n", percent);
            }
        }
    }
}
