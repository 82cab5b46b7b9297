#include "grading/results/results.h"

#include "base/json.h"

// Returns the item's list of lines.
static json_t *add_item(struct todo *todo, enum todo_kind kind, const struct transcript *student,
                        const char *problem, const char *reason) {
    if (!todo->lists[kind])
        todo->lists[kind] = json_array();
    json_t *lines = json_array();
    json_array_append_new(todo->lists[kind],
                          json_pack("{ss ss ss ss* so so}", "id", student->id, "name",
                                    student->name, "href", student->href, "problem", problem,
                                    "reason", string_to_json(reason), "lines", lines));
    return lines;
}

static void suggest(const struct todo *todo, json_t *lines, struct suggestion suggestion) {
    json_array_append_new(lines, adjustments_suggest(todo->adjustments, suggestion));
}

// A row that has no grade, or whose grade is worth a look.
static void add_row(struct todo *todo, const struct transcript *student, const struct row *row) {
    bool is_held = row_is_held(row);
    AUTO_BUFFER struct buffer reasons = {0};
    buffer_add(&reasons, is_held ? row->message : "");
    for (size_t i = 0; i < json_array_size(row->review); i++)
        buffer_printf(&reasons, "%s%s", reasons.length ? "\n" : "",
                      json_string_value(json_array_get(row->review, i)));
    if (!is_held && !reasons.length)
        return;
    json_t *lines =
        add_item(todo, is_held ? TODO_HELD : TODO_REVIEW, student, row->problem, reasons.data);
    for (size_t i = 0; i < json_array_size(row->candidates); i++)
        suggest(todo, lines,
                (struct suggestion){.student = student->id,
                                    .problem = row->problem,
                                    .file = json_string_value(json_array_get(row->candidates, i))});
    AUTO_FREE char *score = score_to_text(row->score);
    if (!is_held || json_array_size(lines) < 2)
        suggest(todo, lines,
                (struct suggestion){.student = student->id,
                                    .problem = row->problem,
                                    .score = is_held ? "POINTS" : score});
}

// A Moodle group's work is marked once. A group that is named by a number could pass for a student.
static char *owner_of_work(const struct transcript *student, const struct member *member) {
    bool is_teams = member && member->group[strspn(member->group, DIGIT_SET)] &&
                    json_array_size(student->handins);
    for (size_t i = 0; is_teams && i < json_array_size(student->handins); i++)
        is_teams = equal(member_string(json_array_get(student->handins, i), "team"), member->group);
    return is_teams ? xstrdup(member->group) : transcript_label(student);
}

static void add_marks(struct todo *todo, const struct transcript *student,
                      const struct member *member) {
    AUTO_FREE char *owner = owner_of_work(student, member);
    AUTO_STRINGS struct strings names = {0};
    for (const struct hand_mark *mark = student->marks; mark < student->marks + student->mark_count;
         mark++) {
        if (mark->is_given || mark->is_reopened)
            continue;
        strings_add(&names, mark->name);
        json_auto_t *row = adjustments_suggest(
            todo->adjustments, (struct suggestion){.student = owner, .problem = mark->name});
        if (!strings_contain(&todo->mark_rows, json_string_value(row)))
            strings_add(&todo->mark_rows, json_string_value(row));
    }
    AUTO_FREE char *reason = join(strings_words(&names), ", ");
    if (names.count)
        add_item(todo, TODO_MARKS, student, NULL, reason);
}

// Whether the work of someone who is not on the roster was given to a student, or dismissed.
static bool stranger_is_settled(const struct adjustments *adjustments, const char *id) {
    for (size_t i = 0; i < adjustments->count; i++) {
        const struct adjustment *item = &adjustments->items[i];
        if (equal(item->student, id) && item->problem == WHOLE_ASSIGNMENT && item->has_score &&
            item->score == 0)
            return true;
    }
    return adjustments_hand_over(adjustments, id);
}

static void add_unlisted(struct todo *todo, const struct transcript *student) {
    const char *id = student->id;
    AUTO_FREE char *comment = xformat(HANDED_IN_AS "%s", id);
    const char *doubt = student->doubt;
    AUTO_FREE char *standing =
        xformat("%s%s", *doubt ? "left unlisted: " : "not on the roster", doubt);
    AUTO_FREE char *label = transcript_label(student);
    strings_take(&todo->warnings, xformat("%s is %s", label, standing));
    AUTO_FREE char *reason =
        xformat("%s, so no grade is uploaded; if this is the work of someone on "
                "the roster, give them its points, and if not, give it 0",
                standing);
    json_t *lines = add_item(todo, TODO_UNLISTED, student, NULL, reason);
    suggest(todo, lines, (struct suggestion){.student = "STUDENT", .comment = comment});
    suggest(todo, lines,
            (struct suggestion){.student = id, .score = "0", .comment = "Not in this class"});
}

static void add_group_lines(struct todo *todo, const struct transcript *student) {
    for (size_t i = 0; i < student->count; i++) {
        const char *group = json_string_value(json_array_get(student->groups, i));
        if (!group)
            continue;
        AUTO_FREE char *cell = xformat(GROUP_PREFIX "%s", group);
        const struct suggestion line = {.student = cell,
                                        .problem = student->rows[i].problem,
                                        .add = "POINTS",
                                        .comment = "COMMENT"};
        put(todo->group_lines, group, adjustments_suggest(todo->adjustments, line));
    }
}

void todo_add_student(struct todo *todo, const struct transcript *student,
                      const struct total *total, const struct member *member, bool is_unlisted) {
    add_group_lines(todo, student);
    for (size_t i = 0; i < student->count; i++)
        if (!total_is_settled(total, i))
            add_row(todo, student, &student->rows[i]);
    for (size_t i = 0; i < total->question_count; i++) {
        const struct total_question *question = &total->questions[i];
        json_array_extend(add_item(todo, TODO_HELD, student, question->problem, question->message),
                          question->lines);
    }
    if (total->awaits_marks)
        add_marks(todo, student, member);
    if (is_unlisted && !stranger_is_settled(todo->adjustments, student->id))
        add_unlisted(todo, student);
    if (!is_unlisted && total->status == ROW_MISSING)
        suggest(todo, add_item(todo, TODO_MISSING, student, NULL, "nothing was handed in"),
                (struct suggestion){.student = student->id, .score = "0"});
}

void todo_add_kept(struct todo *todo, const struct transcript *student, const struct total *total,
                   const char *cell, double maximum, double ours) {
    AUTO_FREE char *label = transcript_label(student);
    strings_take(&todo->warnings,
                 xformat("%s keeps the gradebook's %s, which the judge did not write; --overwrite "
                         "would make it %.2f",
                         label, cell, ours));
    double grade;
    bool is_number = sheet_number(cell, &grade);
    AUTO_FREE char *score = score_to_text(maximum > 0 ? grade * total->max_score / maximum : grade);
    AUTO_FREE char *reason =
        xformat("the gradebook has %s, which the judge did not write. It stays, unless you empty "
                "that cell or pass --overwrite; this line makes the student's page agree with it",
                cell);
    suggest(todo, add_item(todo, TODO_KEPT, student, NULL, reason),
            (struct suggestion){.student = student->id, .score = is_number ? score : "POINTS"});
}

char *todo_mark_rows(const struct todo *todo) {
    struct buffer rows = {0};
    for (size_t i = 0; i < todo->mark_rows.count; i++)
        buffer_printf(&rows, "%s\n", todo->mark_rows.items[i]);
    return buffer_take(&rows);
}

static void offer_mark_rows(const struct todo *todo, json_t *section) {
    AUTO_FREE char *rows = todo_mark_rows(todo);
    put(section, "note",
        json_string("These students have no total yet. In " ADJUSTMENTS_FILE ", write each mark "
                    "under \"score\". If that file lacks these rows, paste them all at its end; "
                    "one that you leave empty does no harm."));
    put(section, "block", string_to_json(rows));
}

json_t *todo_to_json(const struct todo *todo) {
    static const char *const titles[TODO_KIND_COUNT] = {
        [TODO_HELD] = "No grade until you have looked",
        [TODO_MARKS] = "Marks to give",
        [TODO_UNLISTED] = "Not on the roster",
        [TODO_KEPT] = "The gradebook has another grade",
        [TODO_REVIEW] = "Worth a look",
        [TODO_MISSING] = "Nothing handed in",
    };
    json_t *sections = json_array();
    for (enum todo_kind kind = 0; kind < TODO_KIND_COUNT; kind++) {
        if (!todo->lists[kind])
            continue;
        json_t *section =
            json_pack("{ss sI sO}", "title", titles[kind], "count",
                      (json_int_t)json_array_size(todo->lists[kind]), "items", todo->lists[kind]);
        if (kind == TODO_MARKS)
            offer_mark_rows(todo, section);
        json_array_append_new(sections, section);
    }
    return sections;
}

void todo_free(struct todo *todo) {
    strings_free(&todo->warnings);
    strings_free(&todo->mark_rows);
    json_decref(todo->group_lines);
    for (enum todo_kind kind = 0; kind < TODO_KIND_COUNT; kind++)
        json_decref(todo->lists[kind]);
}
