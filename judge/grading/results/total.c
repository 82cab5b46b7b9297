#include "grading/results/overrule.h"

// Points that are added give a grade to missing work, but not to work that still needs a look.
static void apply_points(const struct overrule *overrule, enum row_status *status, double *score) {
    if (overrule->score)
        *score = overrule->score->score;
    if (overrule->score || (*status == ROW_MISSING && overrule->add > 0))
        *status = ROW_GRADED;
    *score = *status == ROW_GRADED ? score_round(MAX(*score + overrule->add, 0)) : 0;
}

// Returns the question's list of lines.
static json_t *ask(struct total *total, const char *problem, const char *message,
                   const char *to_student) {
    json_t *lines = json_array();
    *PUSH(total->questions, total->question_count) =
        (struct total_question){.problem = problem, .message = xstrdup(message), .lines = lines};
    if (total->question_count == 1)
        add_change(total->changes, to_student, "");
    return lines;
}

static char *late_cell(int days) {
    return days ? xformat("%d", days) : xstrdup("no");
}

static void ask_about_outdated(const struct adjusted *subject, const struct overrule *overrule,
                               const char *problem, bool is_mark, struct total *total) {
    static const char *const columns[GRANT_COUNT] = {
        [GRANT_SCORE] = "score", [GRANT_BONUS] = "add", [GRANT_LATE] = "late"};
    for (enum grant grant = 0; grant < GRANT_COUNT; grant++) {
        const struct adjustment *row = overrule->outdated[grant];
        if (!row || grant == GRANT_LINE)
            continue;
        AUTO_FREE char *cell =
            grant == GRANT_LATE
                ? late_cell(row->days_late)
                : score_to_text(grant == GRANT_SCORE ? row->score : overrule->outdated_add);
        AUTO_FREE char *message = xformat(
            "%s came after line %d of " ADJUSTMENTS_FILE " set \"%s\" to \"%s\". %s, or add a new "
            "one that says so again if it still holds",
            grant == GRANT_LATE ? "work that is later still" : "new work", row->line,
            columns[grant], cell,
            is_mark && grant == GRANT_SCORE ? "Give the mark anew in that line"
                                            : "Remove that line to have the work count as it is");
        const struct suggestion keep = {
            .student = subject->id,
            .problem = problem,
            .score = grant == GRANT_SCORE && !row->follows_alias ? cell : NULL,
            .add = grant == GRANT_BONUS ? cell : NULL,
            .late = grant == GRANT_LATE ? cell : NULL,
            .comment = adjustment_alias(row) ? row->comment : "Also for the work that came later"};
        json_array_append_new(
            ask(total, problem, message, "Your teacher has yet to look at your latest work."),
            adjustments_suggest(subject->adjustments, keep));
    }
}

static void offer_days(const struct adjusted *subject, int fewer, int more, const char *message,
                       struct total *total) {
    json_t *lines =
        ask(total, NULL, message, "Your teacher has yet to decide whether this was late.");
    const int choices[] = {fewer, more};
    for (size_t i = 0; i < COUNT(choices); i++) {
        AUTO_FREE char *late = late_cell(choices[i]);
        json_array_append_new(
            lines, adjustments_suggest(subject->adjustments,
                                       (struct suggestion){.student = subject->id, .late = late}));
    }
}

static void ask_about_lateness(const struct adjusted *subject, struct row row,
                               struct total *total) {
    AUTO_FREE char *ours = describe_days(row.days_late), *theirs = describe_days(row.days_marked);
    AUTO_FREE char *message =
        xformat("it is %s by the deadline, but the roster has it %s", ours, theirs);
    offer_days(subject, MIN(row.days_late, row.days_marked), MAX(row.days_late, row.days_marked),
               message, total);
}

// A report that comes by itself makes no problem late, but a mark may be for it. `days` are those
// of the code.
static void ask_about_late_document(const struct grade_rules *rules, const struct adjusted *subject,
                                    const json_t *handins, int days, struct total *total) {
    const json_t *newest = json_array_get(handins, json_array_size(handins) - 1), *file;
    int later = lateness_under(rules->late, handin_times_from_json(newest).timing, rules->due).days;
    if (json_object_get(newest, "served_for") ||
        late_penalty_percent(rules->late, later) <= late_penalty_percent(rules->late, days))
        return;
    size_t i;
    json_array_foreach(json_object_get(newest, "files"), i, file) {
        if (!*member_string(file, "copy"))
            continue;
        AUTO_FREE char *ours = describe_days(days), *theirs = describe_days(later);
        AUTO_FREE char *message = xformat("the code came %s, but %s came %s, and may earn marks",
                                          ours, member_string(file, "name"), theirs);
        offer_days(subject, days, later, message, total);
        return;
    }
}

static void rescale(struct row *row, double points) {
    if (points == row->max_score || row->max_score == 0)
        return;
    row->score = score_round(row->score * points / row->max_score);
    row->max_score = points;
}

static void store_row(struct row row, json_t *changes) {
    json_t *json = row.json;
    if (row.status != row.judged.status || row.score != row.judged.score ||
        row.max_score != row.judged.max_score) {
        put(json, "judged",
            json_pack("{sO sO sO}", "status", json_object_get(json, "status"), "score",
                      json_object_get(json, "score"), "max_score",
                      json_object_get(json, "max_score")));
        put(json, "status", json_string(row_status_name(row.status)));
        put(json, "score", row.status == ROW_GRADED ? score_to_json(row.score) : json_null());
        put(json, "max_score", score_to_json(row.max_score));
    }
    put(json, "late", json_boolean(row.late));
    if (json_object_get(json, "days_late"))
        put(json, "days_late", json_integer(row.days_late));
    if (!row.days_assumed)
        json_object_del(json, "days_assumed");
    if (!row.is_disputed)
        json_object_del(json, "late_dispute");
    if (json_array_size(changes))
        json_object_set(json, "changes", changes);
}

static struct row adjust_row(const struct grade_rules *rules, const struct adjusted *subject,
                             const struct overrule *whole, size_t problem, struct row row,
                             struct total *total) {
    struct overrule overrule = overrule_gather(subject, problem);
    const struct adjustment *late = overrule.late ? overrule.late : whole->late;
    json_auto_t *changes = json_array();
    rescale(&row, rules->outline->problems[problem].max_score);
    overrule.is_score_plain = overrule.score && row.status == ROW_GRADED &&
                              score_round(overrule.score->score) == row.score;
    apply_points(&overrule, &row.status, &row.score);
    if (late) {
        row.late = late->days_late > 0;
        row.days_late = late->days_late;
        row.days_assumed = row.is_disputed = false;
    }
    if (!whole->score)
        ask_about_outdated(subject, &overrule, row.problem, false, total);
    if (row.judged.status == ROW_MISSING && whole->score && adjustment_alias(whole->score)) {
        AUTO_FREE char *message = xformat("the work was handed in as %s, and is on that page",
                                          adjustment_alias(whole->score));
        put(row.json, "message", string_to_json(message));
    }
    if (overrule.score || whole->score)
        total->settled |= UINT64_C(1) << problem;
    overrule_describe(subject, problem, &overrule, changes);
    store_row(row, changes);
    return row;
}

static struct hand_mark give_mark(const struct grade_rules *rules, const struct adjusted *subject,
                                  size_t index, struct overrule overrule) {
    size_t problem = rules->outline->count + index;
    struct hand_mark mark = rules->outline->marks[index];
    mark.is_given = overrule.score;
    mark.score = mark.is_given ? score_round(MAX(overrule.score->score + overrule.add, 0)) : 0;
    mark.changes = json_array();
    overrule.is_score_plain = overrule.add == 0;
    overrule_describe(subject, problem, &overrule, mark.changes);
    return mark;
}

// Someone who handed nothing in waits for no marks, until they are given one.
static void add_marks(const struct grade_rules *rules, const struct adjusted *subject,
                      const struct overrule *whole, struct total *total) {
    bool lacks_one = false, has_work = total->status != ROW_MISSING;
    const double of_problems = total->score;
    const char *unnamed = NULL; // a mark for which the total may have been meant
    for (size_t i = 0; i < rules->outline->mark_count; i++) {
        const struct overrule overrule = overrule_gather(subject, rules->outline->count + i);
        struct hand_mark mark = give_mark(rules, subject, i, overrule);
        mark.is_reopened = overrule.outdated[GRANT_SCORE] && has_work;
        *PUSH(total->marks, total->mark_count) = mark;
        total->score += mark.score;
        total->max_score += mark.max_score;
        if (mark.is_given && total->status == ROW_MISSING)
            total->status = ROW_GRADED;
        lacks_one |= !mark.is_given;
        if (!mark.is_given && overrule.add > 0 && !overrule.outdated[GRANT_SCORE])
            strings_take(
                &total->slips,
                xformat("%s has points for %s under \"add\", but a mark goes under \"score\"",
                        subject->id, mark.name));
        if (!mark.is_given && whole->score && !adjustment_alias(whole->score) &&
            whole->score->score > 0 && whole->score->score <= mark.max_score &&
            whole->score->score < of_problems)
            unnamed = mark.name;
        if (!whole->score && has_work)
            ask_about_outdated(subject, &overrule, mark.name, true, total);
    }
    if (unnamed)
        strings_take(&total->slips, xformat("line %d of " ADJUSTMENTS_FILE
                                            " sets the whole total of %s; if it is a "
                                            "mark, write its name, such as %s, under \"problem\"",
                                            whole->score->line, subject->id, unnamed));
    total->awaits_marks = lacks_one && !whole->score && total->status != ROW_MISSING;
}

// `points` are those of the problem with that `title`, or with NULL of the whole assignment.
static void take_late_penalty(struct late_policy policy, struct row latest, double points,
                              const char *title, struct total *total) {
    double percent = late_penalty_percent(policy, latest.days_late);
    if (percent == 0 || total->status != ROW_GRADED)
        return;
    double left = points_after_penalty(policy, latest.days_late, points);
    AUTO_FREE char *sum = score_to_text(points), *lost = score_to_text(points - left);
    bool is_assumed = policy.per_day && latest.days_assumed;
    AUTO_FREE char *days = describe_days(latest.days_late);
    AUTO_BUFFER struct buffer change = {0};
    buffer_printf(&change, "%s: %g%% of your %s points%s%s, which is %s, was taken off.",
                  policy.per_day ? days : "Late", percent, sum, title ? " for " : "",
                  title ? title : "", lost);
    if (is_assumed)
        buffer_add(&change, " The time of handing in is not known, so one day is counted.");
    add_change(total->changes, change.data, "");
    total->days_assumed |= is_assumed;
    total->late_penalty = score_round(total->late_penalty + points - left);
    total->score = score_round(total->score - points + left);
}

// A server takes each problem by itself, so one that is late costs nothing of the others.
static void take_late_penalties(const struct grade_rules *rules, const struct transcript *student,
                                struct row latest, struct total *total) {
    bool is_served = false;
    for (size_t i = 0; i < json_array_size(student->handins); i++)
        is_served |= json_object_get(json_array_get(student->handins, i), "served_for") != NULL;
    if (!is_served)
        take_late_penalty(rules->late, latest, total->score, NULL, total);
    for (size_t i = 0; is_served && i < student->count; i++)
        if (student->rows[i].status == ROW_GRADED)
            take_late_penalty(rules->late, student->rows[i], student->rows[i].score,
                              rules->outline->problems[i].title, total);
}

// A row with points of its own stands for the work's marks, but may fall behind its total.
static void note_handing_over(const struct adjustments *adjustments, const char *id,
                              struct total *total) {
    const struct adjustment *row = adjustments_hand_over(adjustments, id);
    if (!row || row->follows_alias)
        return;
    total->awaits_marks = false;
    AUTO_FREE char *given = score_to_text(row->score), *earned = score_to_text(total->score);
    if (row->has_score && row->problem == WHOLE_ASSIGNMENT && total->status == ROW_GRADED &&
        !equal(given, earned))
        strings_take(&total->slips,
                     xformat("line %d of " ADJUSTMENTS_FILE
                             " gives %s a score of %s for the work of %s, "
                             "which has %s; empty that cell to have it follow the work",
                             row->line, row->student, given, id, earned));
}

struct total total_compute(const struct grade_rules *rules, struct transcript *student) {
    const struct adjusted subject = {.adjustments = rules->adjustments,
                                     .id = student->id,
                                     .team =
                                         member_string(json_array_get(student->handins, 0), "team"),
                                     .groups = student->groups};
    const struct overrule whole = overrule_gather(&subject, WHOLE_ASSIGNMENT);
    struct total total = {.status = ROW_MISSING, .changes = json_array()};
    struct row latest = {0}, disputed = {0};
    int days_of_code = 0; // before any adjustment
    for (size_t i = 0; i < student->count; i++) {
        if (row_is_late(&student->rows[i]))
            days_of_code = MAX(days_of_code, student->rows[i].days_late);
        const struct row row = adjust_row(rules, &subject, &whole, i, student->rows[i], &total);
        student->rows[i] = row_parse(row.json);
        total.score += row.score;
        total.max_score += row.max_score;
        if (row.status == ROW_MISSING)
            continue;
        total.status = total.status == ROW_MISSING ? row.status : MAX(total.status, row.status);
        total.late |= row.late;
        if (row.days_late > latest.days_late)
            latest = row;
        if (row.is_disputed && row.days_late >= disputed.days_late)
            disputed = row;
    }
    add_marks(rules, &subject, &whole, &total);
    if (!whole.score)
        ask_about_outdated(&subject, &whole, NULL, false, &total);
    if (whole.waiting && !whole.score) {
        AUTO_FREE char *message = xformat("it takes the total of %s, which has none yet",
                                          adjustment_alias(whole.waiting));
        ask(&total, NULL, message, "Your teacher has yet to look at your work.");
    }
    if (disputed.is_disputed && !whole.score)
        ask_about_lateness(&subject, disputed, &total);
    else if (total.mark_count && !whole.score && !whole.late && !whole.outdated[GRANT_LATE])
        ask_about_late_document(rules, &subject, student->handins, days_of_code, &total);
    total.is_unmarked = total.awaits_marks && total.status == ROW_GRADED && !total.question_count;
    if (total.question_count || total.awaits_marks)
        total.status = MAX(total.status, ROW_AMBIGUOUS);
    take_late_penalties(rules, student, latest, &total);
    overrule_describe(&subject, WHOLE_ASSIGNMENT, &whole, total.changes);
    apply_points(&whole, &total.status, &total.score);
    if (whole.score)
        total.late_penalty = 0;
    student->marks = total.marks;
    student->mark_count = total.mark_count;
    student->awaits_marks = total.awaits_marks;
    note_handing_over(rules->adjustments, student->id, &total);
    student->late_penalty = total.late_penalty;
    student->has_total = total.status == ROW_GRADED;
    student->score = total.score;
    student->max_score = total.max_score;
    student->changes = total.changes;
    return total;
}

bool total_follow_aliases(const struct grade_rules *rules, struct adjustments *adjustments,
                          const struct records *records, struct error *error) {
    for (size_t i = 0; i < adjustments->count; i++) {
        struct adjustment *row = &adjustments->items[i];
        const struct stored_record *stored =
            row->follows_alias ? records_find(records, adjustment_alias(row)) : NULL;
        if (!stored)
            continue;
        json_auto_t *record = records_get(records, stored - records->items, error);
        if (!record)
            return false;
        AUTO_TRANSCRIPT struct transcript other = transcript_parse(record);
        other.groups = stored->brief.groups;
        AUTO_TOTAL struct total total = total_compute(rules, &other);
        row->has_score = total.status == ROW_GRADED;
        row->score = total.score;
    }
    return true;
}

bool total_is_settled(const struct total *total, size_t problem) {
    return total->settled >> problem & 1;
}

const char *total_status_name(const struct total *total) {
    return total->is_unmarked ? "unmarked" : row_status_name(total->status);
}

void total_free(struct total *total) {
    for (size_t i = 0; i < total->mark_count; i++)
        json_decref(total->marks[i].changes);
    free(total->marks);
    json_decref(total->changes);
    for (size_t i = 0; i < total->question_count; i++) {
        free(total->questions[i].message);
        json_decref(total->questions[i].lines);
    }
    free(total->questions);
    strings_free(&total->slips);
}
