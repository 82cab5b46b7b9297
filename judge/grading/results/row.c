#include "grading/results/row.h"

const char *row_status_name(enum row_status status) {
    static const char *const names[] = {"graded", "missing", "ambiguous", "unreadable",
                                        "judge_error"};
    return names[status];
}

enum row_status row_status_of(const json_t *row) {
    enum row_status status = ROW_GRADED;
    while (status < ROW_JUDGE_ERROR &&
           !equal(member_string(row, "status"), row_status_name(status)))
        status++;
    return status;
}

const char *rows_student(const json_t *rows, const char *field) {
    return member_string(json_object_get(json_array_get(rows, 0), "student"), field);
}

struct total rows_total(const json_t *rows) {
    struct total total = {.status = ROW_MISSING};
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        enum row_status status = row_status_of(row);
        if (status != ROW_MISSING)
            total.status = total.status == ROW_MISSING ? status : MAX(total.status, status);
        total.score += member_number(row, "score");
        total.max_score += member_number(row, "max_score");
        total.late |= json_is_true(json_object_get(row, "late"));
    }
    return total;
}
