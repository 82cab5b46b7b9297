#include "grading/results/results.h"

#include "base/json.h"
#include "base/utf8.h"

#define MAX_LINES_SHOWN 15

json_t *summary_begin(const char *folder) {
    json_t *statuses = json_object();
    for (enum row_status status = ROW_GRADED; status <= ROW_JUDGE_ERROR; status++)
        put(statuses, row_status_name(status), json_integer(0));
    return json_pack("{so si si si so si si si s[] s[] s[] s[] s[] s[] s[] s[]}", "out",
                     string_to_json(folder), "students", 0, "judged", 0, "reused", 0, "statuses",
                     statuses, "accepted", 0, "partial", 0, "late", 0, "attention", "unmarked",
                     "review", "kept", "moved", "totals_moved", "warnings", "files");
}

static int number_of(const json_t *object, const char *key) {
    return (int)member_number(object, key);
}

static void count(json_t *object, const char *key, int more) {
    put(object, key, json_integer(number_of(object, key) + more));
}

// Takes `more`, which has the item's other keys.
static void add_item(json_t *summary, const char *list, const struct transcript *student,
                     json_t *more) {
    json_t *item = json_pack("{ss ss}", "id", student->id, "name", student->name);
    json_object_update_new(item, more);
    json_array_append_new(json_object_get(summary, list), item);
}

// `problem` and `review` may be NULL.
static void add_attention(json_t *summary, const struct transcript *student, const char *problem,
                          enum row_status status, const char *message, json_t *review) {
    add_item(summary, "attention", student,
             json_pack("{ss? ss ss sO*}", "problem", problem, "status", row_status_name(status),
                       "message", message, "review", review));
}

static void add_reviews(json_t *summary, const struct transcript *student, const struct row *row) {
    for (size_t i = 0; i < json_array_size(row->review); i++)
        add_item(summary, "review", student,
                 json_pack("{ss sO}", "problem", row->problem, "reason",
                           json_array_get(row->review, i)));
}

// A package's rules may accept a submission that solves only some subtasks, and a broken rule costs
// points too. The judge's own score counts here, and not an adjusted one.
static bool is_partial(const struct row *row) {
    return row->verdict == VERDICT_AC && row->judged.score < row->judged.max_score;
}

static void add_unmarked(json_t *summary, const struct transcript *student) {
    json_t *names = json_array();
    for (size_t i = 0; i < student->mark_count; i++)
        if (!student->marks[i].is_given)
            json_array_append_new(names, json_string(student->marks[i].name));
    add_item(summary, "unmarked", student, json_pack("{so}", "marks", names));
}

static bool warn_of_excess(json_t *summary, const struct transcript *student, const char *subject,
                           double score, double max_score) {
    if (score <= max_score + 0.001 || student->max_score <= 0)
        return false;
    AUTO_FREE char *label = transcript_label(student);
    AUTO_FREE char *given = score_to_text(score), *most = score_to_text(max_score);
    summary_warn(summary,
                 ADJUSTMENTS_FILE " gives %s more points than the maximum: %s of %s for %s", label,
                 given, most, subject);
    return true;
}

static void warn_of_excesses(json_t *summary, const struct transcript *student) {
    bool has_warned = false;
    for (const struct row *row = student->rows; row < student->rows + student->count; row++)
        has_warned |= warn_of_excess(summary, student, row->problem, row->score, row->max_score);
    for (size_t i = 0; i < student->mark_count; i++) {
        const struct hand_mark *mark = &student->marks[i];
        has_warned |= warn_of_excess(summary, student, mark->name, mark->score, mark->max_score);
    }
    if (!has_warned)
        warn_of_excess(summary, student, "the assignment", student->score, student->max_score);
}

void summary_add_student(json_t *summary, const struct transcript *student,
                         const struct total *total, const json_t *before) {
    count(summary, "students", 1);
    count(summary, "late", total->late);
    for (size_t i = 0; i < student->count; i++) {
        const struct row *row = &student->rows[i];
        count(json_object_get(summary, "statuses"), row_status_name(row->status), 1);
        count(summary, "accepted", row->verdict == VERDICT_AC);
        count(summary, "partial", is_partial(row));
        if (!total_is_settled(total, i) && row_is_held(row))
            add_attention(summary, student, row->problem, row->status, row->message, row->review);
        else if (!total_is_settled(total, i))
            add_reviews(summary, student, row);
        json_t *old = json_object_get(before, row->problem);
        json_auto_t *new = outcome_to_json(row->status, row->score);
        if (old && !json_equal(old, new))
            add_item(summary, "moved", student,
                     json_pack("{ss sO sO}", "problem", row->problem, "from", old, "to", new));
    }
    for (size_t i = 0; i < total->question_count; i++)
        add_attention(summary, student, total->questions[i].problem, ROW_AMBIGUOUS,
                      total->questions[i].message, NULL);
    if (total->awaits_marks)
        add_unmarked(summary, student);
    warn_of_excesses(summary, student);
    for (size_t i = 0; i < total->slips.count; i++)
        summary_warn(summary, "%s", total->slips.items[i]);
}

void summary_add_total(json_t *summary, const struct transcript *student, json_t *from,
                       json_t *to) {
    if (from && !json_equal(from, to))
        add_item(summary, "totals_moved", student, json_pack("{sO sO}", "from", from, "to", to));
}

void summary_add_kept(json_t *summary, const struct transcript *student, const char *cell,
                      double grade) {
    add_item(
        summary, "kept", student,
        json_pack("{so so}", "gradebook", string_to_json(cell), "judge", score_to_json(grade)));
}

void summary_warn(json_t *summary, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    AUTO_FREE char *warning = xvformat(format, arguments);
    va_end(arguments);
    json_array_append_new(json_object_get(summary, "warnings"), string_to_json(warning));
}

bool summary_has_judge_errors(const json_t *summary) {
    return number_of(json_object_get(summary, "statuses"), row_status_name(ROW_JUDGE_ERROR)) > 0;
}

static void add_plain(const json_t *value, struct buffer *out) {
    if (json_is_string(value))
        buffer_add(out, json_string_value(value));
    else
        buffer_add_json(out, value);
}

static void describe_item(const json_t *item, struct buffer *line) {
    const char *id = member_string(item, "id"), *name = member_string(item, "name");
    buffer_add(line, name);
    if (!equal(id, name))
        buffer_printf(line, " (%s)", id);
    if (*member_string(item, "problem"))
        buffer_printf(line, ", problem %s", member_string(item, "problem"));
    buffer_add(line, ": ");
    if (json_object_get(item, "from")) {
        add_plain(json_object_get(item, "from"), line);
        buffer_add(line, " -> ");
        add_plain(json_object_get(item, "to"), line);
    } else if (json_object_get(item, "reason")) {
        buffer_add(line, member_string(item, "reason"));
    } else {
        buffer_printf(line, "%s: %s", member_string(item, "status"),
                      member_string(item, "message"));
    }
}

static void render_list(const json_t *summary, const char *key, const char *title,
                        struct buffer *out) {
    const json_t *list = json_object_get(summary, key);
    size_t size = json_array_size(list);
    if (size)
        buffer_printf(out, "\n%s\n", title);
    for (size_t i = 0; i < MIN(size, MAX_LINES_SHOWN); i++) {
        const json_t *item = json_array_get(list, i);
        AUTO_BUFFER struct buffer line = {0};
        if (json_is_object(item))
            describe_item(item, &line);
        else
            add_plain(item, &line);
        AUTO_FREE char *printable = utf8_printable(buffer_string(&line), false);
        buffer_printf(out, "  %s\n", printable);
        const json_t *reasons = json_object_get(item, "review");
        for (size_t j = 0; j < json_array_size(reasons); j++) {
            AUTO_FREE char *reason =
                utf8_printable(json_string_value(json_array_get(reasons, j)), false);
            buffer_printf(out, "    %s\n", reason);
        }
    }
    if (size > MAX_LINES_SHOWN)
        buffer_printf(out, "  and %zu more; the JSON summary has them all\n",
                      size - MAX_LINES_SHOWN);
}

void summary_render(const json_t *summary, struct buffer *out) {
    const json_t *statuses = json_object_get(summary, "statuses");
    int students = number_of(summary, "students");
    buffer_printf(out, "%d student%s, %d late. Submissions: %d graded (%d accepted", students,
                  students == 1 ? "" : "s", number_of(summary, "late"),
                  number_of(statuses, row_status_name(ROW_GRADED)), number_of(summary, "accepted"));
    if (number_of(summary, "partial"))
        buffer_printf(out, ", %d of them short of full marks", number_of(summary, "partial"));
    buffer_add(out, ")");
    for (enum row_status status = ROW_MISSING; status <= ROW_JUDGE_ERROR; status++)
        if (number_of(statuses, row_status_name(status)))
            buffer_printf(out, ", %d %s", number_of(statuses, row_status_name(status)),
                          row_status_name(status));
    buffer_printf(out, ".\nJudged %d now, and reused %d.\n", number_of(summary, "judged"),
                  number_of(summary, "reused"));
    if (json_object_get(summary, "seed"))
        buffer_printf(out, "The seed is %" JSON_INTEGER_FORMAT ".\n",
                      json_integer_value(json_object_get(summary, "seed")));
    size_t unmarked = json_array_size(json_object_get(summary, "unmarked"));
    if (unmarked)
        buffer_printf(
            out, "\n%zu student%s no total until you give their marks in " ADJUSTMENTS_FILE ".\n",
            unmarked, unmarked == 1 ? " has" : "s have");
    render_list(summary, "attention", "No grade until you have looked:", out);
    render_list(summary, "review", "Worth a look:", out);
    render_list(summary, "moved", "Changed since the last run:", out);
    render_list(summary, "totals_moved", "Totals that changed:", out);
    render_list(summary, "warnings", "Warnings:", out);
    render_list(summary, "files", "Written:", out);
}
