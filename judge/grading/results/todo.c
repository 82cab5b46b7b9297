#include "grading/results/results.h"

#include "base/json.h"

// Returns the item's list of lines.
static json_t *add_item(struct todo *todo, enum todo_kind kind, const json_t *student,
                        const char *problem, const char *reason) {
    if (!todo->lists[kind])
        todo->lists[kind] = json_array();
    json_t *lines = json_array();
    json_array_append_new(todo->lists[kind],
                          json_pack("{ss ss ss ss* so so}", "id", member_string(student, "id"),
                                    "name", member_string(student, "name"), "href",
                                    member_string(student, "href"), "problem", problem, "reason",
                                    string_to_json(reason), "lines", lines));
    return lines;
}

static void suggest(const struct todo *todo, json_t *lines, struct suggestion suggestion) {
    json_array_append_new(lines, adjustments_suggest(todo->adjustments, suggestion));
}

static void suggest_files(const struct todo *todo, json_t *lines, const char *id,
                          const json_t *row) {
    const char *problem = member_string(row, "problem");
    const json_t *file;
    size_t i;
    json_array_foreach(json_object_get(row, "candidates"), i, file) {
        suggest(todo, lines,
                (struct suggestion){
                    .student = id, .problem = problem, .file = json_string_value(file)});
    }
}

// Appends each on a line of its own.
static void add_reviews(const json_t *row, struct buffer *reasons) {
    const json_t *reason;
    size_t i;
    json_array_foreach(json_object_get(row, "review"), i, reason) {
        buffer_printf(reasons, "%s%s", reasons->length ? "\n" : "", json_string_value(reason));
    }
}

static void add_held(struct todo *todo, const json_t *student, const json_t *row) {
    const char *id = member_string(student, "id"), *problem = member_string(row, "problem");
    AUTO_BUFFER struct buffer reasons = {0};
    buffer_add(&reasons, member_string(row, "message"));
    add_reviews(row, &reasons);
    json_t *lines = add_item(todo, TODO_HELD, student, problem, reasons.data);
    suggest_files(todo, lines, id, row);
    if (json_array_size(lines) < 2)
        suggest(todo, lines,
                (struct suggestion){.student = id, .problem = problem, .score = "POINTS"});
}

static void add_review(struct todo *todo, const json_t *student, const json_t *row) {
    AUTO_BUFFER struct buffer reasons = {0};
    add_reviews(row, &reasons);
    if (!reasons.length)
        return;
    const char *problem = member_string(row, "problem");
    AUTO_FREE char *score = score_to_text(row_parse(row).score);
    const char *id = member_string(student, "id");
    json_t *lines = add_item(todo, TODO_REVIEW, student, problem, reasons.data);
    suggest_files(todo, lines, id, row);
    suggest(todo, lines, (struct suggestion){.student = id, .problem = problem, .score = score});
}

// Whether the work of someone who is not on the roster was given to a student, or dismissed.
static bool stranger_is_settled(const struct adjustments *adjustments, const char *id) {
    for (size_t i = 0; i < adjustments->count; i++) {
        const struct adjustment *item = &adjustments->items[i];
        const char *alias = adjustment_alias(item);
        bool dismisses = equal(item->student, id) && item->problem == WHOLE_ASSIGNMENT &&
                         item->has_score && item->score == 0;
        if (dismisses || (alias && equal(alias, id) && (item->has_score || item->has_add)))
            return true;
    }
    return false;
}

static void add_unlisted(struct todo *todo, const json_t *student, const struct total *total) {
    const char *id = member_string(student, "id");
    AUTO_FREE char *score = score_to_text(total->score);
    AUTO_FREE char *comment = xformat(HANDED_IN_AS "%s", id);
    const char *doubt = member_string(student, "doubt");
    AUTO_FREE char *standing =
        xformat("%s%s", *doubt ? "left unlisted: " : "not on the roster", doubt);
    summary_warn(todo->summary, "%s (%s) is %s", member_string(student, "name"), id, standing);
    AUTO_FREE char *reason =
        xformat("%s, so no grade is uploaded; if this is the work of someone on "
                "the roster, give them its points, and if not, give it 0",
                standing);
    json_t *lines = add_item(todo, TODO_UNLISTED, student, NULL, reason);
    suggest(todo, lines,
            (struct suggestion){.student = "STUDENT",
                                .score = total->status == ROW_GRADED ? score : "POINTS",
                                .comment = comment});
    suggest(todo, lines,
            (struct suggestion){.student = id, .score = "0", .comment = "Not in this class"});
}

void todo_add_student(struct todo *todo, const json_t *student, const struct total *total,
                      bool is_unlisted) {
    const json_t *row;
    size_t i;
    json_array_foreach(json_object_get(student, "rows"), i, row) {
        if (total_is_settled(total, i))
            continue;
        if (row_is_held(row_parse(row)))
            add_held(todo, student, row);
        else
            add_review(todo, student, row);
    }
    const json_t *question;
    json_array_foreach(total->questions, i, question) {
        const char *problem = json_string_value(json_object_get(question, "problem"));
        json_array_extend(
            add_item(todo, TODO_HELD, student, problem, member_string(question, "message")),
            json_object_get(question, "lines"));
    }
    if (is_unlisted && !stranger_is_settled(todo->adjustments, member_string(student, "id")))
        add_unlisted(todo, student, total);
    if (!is_unlisted && total->status == ROW_MISSING)
        suggest(todo, add_item(todo, TODO_MISSING, student, NULL, "nothing was handed in"),
                (struct suggestion){.student = member_string(student, "id"), .score = "0"});
}

void todo_add_kept(struct todo *todo, const json_t *student, const struct total *total,
                   const char *cell, double maximum) {
    double grade;
    bool is_number = sheet_number(cell, &grade);
    AUTO_FREE char *score = score_to_text(maximum > 0 ? grade * total->max_score / maximum : grade);
    AUTO_FREE char *reason =
        xformat("the gradebook has %s, which the judge did not write. It stays, unless you empty "
                "that cell or pass --overwrite; this line makes the student's page agree with it",
                cell);
    suggest(todo, add_item(todo, TODO_KEPT, student, NULL, reason),
            (struct suggestion){.student = member_string(student, "id"),
                                .score = is_number ? score : "POINTS"});
}

json_t *todo_to_json(const struct todo *todo) {
    static const char *const titles[TODO_KIND_COUNT] = {
        [TODO_HELD] = "No grade until you have looked",
        [TODO_UNLISTED] = "Not on the roster",
        [TODO_KEPT] = "The gradebook has another grade",
        [TODO_REVIEW] = "Worth a look",
        [TODO_MISSING] = "Nothing handed in",
    };
    json_t *sections = json_array();
    for (enum todo_kind kind = 0; kind < TODO_KIND_COUNT; kind++)
        if (todo->lists[kind])
            json_array_append_new(sections,
                                  json_pack("{ss sI sO}", "title", titles[kind], "count",
                                            (json_int_t)json_array_size(todo->lists[kind]), "items",
                                            todo->lists[kind]));
    return sections;
}

void todo_free(struct todo *todo) {
    for (enum todo_kind kind = 0; kind < TODO_KIND_COUNT; kind++)
        json_decref(todo->lists[kind]);
}
