#include "grading/results/results.h"

#include <math.h>
#include <strings.h>

#include "base/json.h"

// The adjustments of one student and one problem, or of the whole assignment, taken together.
struct overrule {
    const struct adjustment *score, *late; // the rows that count, or NULL
    const struct adjustment *clash;        // a row that disagrees with one of those, or NULL
    const struct adjustment *outdated[GRANT_COUNT]; // NULL if the student has a current one
    int clash_line;
    double add, outdated_add;
    bool is_score_plain; // it replaces nothing, so the student need not be told that it was set
};

struct adjusted {
    const struct adjustments *adjustments;
    const char *id;   // "" for the page of a Moodle group
    const char *team; // the group of such a page
    const json_t *groups;
};

bool adjustment_fits_groups(const struct adjustment *adjustment, const json_t *groups) {
    for (size_t i = 0; i < json_array_size(groups); i++) {
        const char *group = json_string_value(json_array_get(groups, i));
        bool is_for_it = adjustment->problem == i || adjustment->problem >= json_array_size(groups);
        if (group && is_for_it && !strcasecmp(group, adjustment->student))
            return true;
    }
    return false;
}

static bool is_for(const struct adjustment *adjustment, const struct adjusted *subject) {
    if (adjustment->is_group)
        return adjustment_fits_groups(adjustment, subject->groups);
    return *subject->id ? equal(adjustment->student, subject->id)
                        : adjustment->speaks_for_team && equal(adjustment->team, subject->team);
}

static bool applies(const struct adjustment *adjustment, const struct adjusted *subject,
                    size_t problem) {
    return adjustment->problem == problem && is_for(adjustment, subject);
}

// A student's own row goes before their Moodle group's, and that before a group of failures'.
static int rank(const struct adjustment *adjustment) {
    return adjustment->is_group ? 0 : adjustment->team ? 1 : 2;
}

static void choose(struct overrule *overrule, const struct adjustment **chosen,
                   const struct adjustment *adjustment, bool agrees) {
    if (!*chosen || rank(adjustment) > rank(*chosen)) {
        *chosen = adjustment;
    } else if (rank(adjustment) == rank(*chosen) && !agrees) {
        overrule->clash = adjustment;
        overrule->clash_line = (*chosen)->line;
    }
}

static struct overrule gather(const struct adjusted *subject, size_t problem) {
    struct overrule overrule = {0};
    bool is_current[GRANT_COUNT] = {0};
    for (size_t i = 0; i < subject->adjustments->count; i++) {
        const struct adjustment *item = &subject->adjustments->items[i];
        if (!applies(item, subject, problem))
            continue;
        for (enum grant grant = 0; grant < GRANT_COUNT; grant++) {
            if (item->is_outdated[grant])
                overrule.outdated[grant] = item;
            else
                is_current[grant] |= !item->is_group && adjustment_has(item, grant);
        }
        if (item->has_score && !item->is_outdated[GRANT_SCORE])
            choose(&overrule, &overrule.score, item,
                   overrule.score && overrule.score->score == item->score);
        if (item->has_days_late && !item->is_outdated[GRANT_LATE])
            choose(&overrule, &overrule.late, item,
                   overrule.late && overrule.late->days_late == item->days_late);
        *(item->is_outdated[GRANT_BONUS] ? &overrule.outdated_add : &overrule.add) += item->add;
    }
    for (enum grant grant = 0; grant < GRANT_COUNT; grant++)
        if (is_current[grant])
            overrule.outdated[grant] = NULL;
    if (overrule.outdated[GRANT_SCORE])
        overrule.score = NULL;
    return overrule;
}

bool total_check(const struct grade_rules *rules, const char *id, const json_t *groups,
                 struct error *error) {
    const struct adjusted subject = {.adjustments = rules->adjustments, .id = id, .groups = groups};
    size_t count = rules->outline->count + rules->outline->mark_count;
    for (size_t i = 0; i <= count; i++) {
        const struct overrule overrule = gather(&subject, i < count ? i : WHOLE_ASSIGNMENT);
        if (overrule.clash)
            return adjustment_fail(rules->adjustments, overrule.clash, error,
                                   "it disagrees with line %d about %s; keep one of them",
                                   overrule.clash_line, id);
    }
    return true;
}

static void add_change(json_t *changes, const char *change, const char *comment) {
    if (*change || *comment)
        json_array_append_new(changes, json_pack("{so so}", "change", string_to_json(change),
                                                 "comment", string_to_json(comment)));
}

static char *describe_days(int days) {
    return days ? xformat("%d day%s late", days, days == 1 ? "" : "s") : xstrdup("on time");
}

// What the row does to the grade, in words for the student.
static char *describe_effect(const struct adjustment *item, const struct overrule *overrule) {
    AUTO_FREE char *score = score_to_text(item->score), *add = score_to_text(fabs(item->add));
    AUTO_FREE char *days = describe_days(item->days_late);
    AUTO_STRINGS struct strings sentences = {0};
    if (*item->file)
        strings_take(&sentences, xformat("Your teacher chose the file %s.", item->file));
    if (item == overrule->late)
        strings_take(&sentences, xformat("Your teacher counts this as %s.", days));
    if (item == overrule->score && !overrule->is_score_plain)
        strings_take(&sentences, xformat("Your teacher set the score to %s.", score));
    if (item->add != 0 && !item->is_outdated[GRANT_BONUS])
        strings_take(&sentences,
                     xformat("Your teacher %s %s point%s.", item->add > 0 ? "added" : "took off",
                             add, equal(add, "1") ? "" : "s"));
    return join(strings_words(&sentences), " ");
}

// A comment on a judged file goes to the problem that lists the file, whatever its points are for.
static size_t subject_of_comment(const struct adjustment *item) {
    return item->place.row == NOT_LISTED ? item->problem : item->place.row;
}

// The line may now be another, so a comment on replaced work only tells where it was.
static void add_line_comment(json_t *changes, const char *change, const struct adjustment *item) {
    const struct comment_place *place = &item->place;
    if (item->is_outdated[GRANT_LINE]) {
        AUTO_FREE char *comment =
            xformat("On line %d%s%s, before your latest work: %s", place->line,
                    *place->file ? " of " : "", place->file, item->comment);
        add_change(changes, change, comment);
        return;
    }
    add_change(changes, change, item->comment);
    json_t *entry = json_array_get(changes, json_array_size(changes) - 1);
    put(entry, "file", string_to_json(place->file));
    put(entry, "line", json_integer(place->line));
}

// Tells the student of each row that applies, in the order of the file.
static void describe(const struct adjusted *subject, size_t problem,
                     const struct overrule *overrule, json_t *changes) {
    for (size_t i = 0; i < subject->adjustments->count; i++) {
        const struct adjustment *item = &subject->adjustments->items[i];
        bool is_own = item->problem == problem;
        bool stands_here = item->place.line && subject_of_comment(item) == problem;
        if (!(is_own || stands_here) || !is_for(item, subject))
            continue;
        AUTO_FREE char *change = is_own ? describe_effect(item, overrule) : xstrdup("");
        if (stands_here) {
            add_line_comment(changes, change, item);
        } else if (!item->place.line) {
            add_change(changes, change, item->comment);
        } else if (*change) {
            AUTO_FREE char *pointer =
                xformat("%s See line %d of %s.", change, item->place.line, item->place.file);
            add_change(changes, pointer, "");
        }
    }
}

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
                               const char *problem, struct total *total) {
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
            "%s came after line %d of " ADJUSTMENTS_FILE " set \"%s\" to \"%s\". Remove that "
            "line to have the work count as it is, or add a new one that says so again if it still "
            "holds",
            grant == GRANT_LATE ? "work that is later still" : "new work", row->line,
            columns[grant], cell);
        const struct suggestion keep = {
            .student = subject->id,
            .problem = problem,
            .score = grant == GRANT_SCORE ? cell : NULL,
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
    int later = lateness_under(rules->late, handin_place_from_json(newest).timing, rules->due).days;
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
    struct overrule overrule = gather(subject, problem);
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
        ask_about_outdated(subject, &overrule, row.problem, total);
    if (overrule.score || whole->score)
        total->settled |= UINT64_C(1) << problem;
    describe(subject, problem, &overrule, changes);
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
    describe(subject, problem, &overrule, mark.changes);
    return mark;
}

// Someone who handed nothing in waits for no marks, until they are given one.
static void add_marks(const struct grade_rules *rules, const struct adjusted *subject,
                      const struct overrule *whole, struct total *total) {
    bool lacks_one = false, has_work = total->status != ROW_MISSING;
    for (size_t i = 0; i < rules->outline->mark_count; i++) {
        const struct overrule overrule = gather(subject, rules->outline->count + i);
        const struct hand_mark mark = give_mark(rules, subject, i, overrule);
        *PUSH(total->marks, total->mark_count) = mark;
        total->score += mark.score;
        total->max_score += mark.max_score;
        if (mark.is_given && total->status == ROW_MISSING)
            total->status = ROW_GRADED;
        lacks_one |= !mark.is_given;
        if (!whole->score && has_work)
            ask_about_outdated(subject, &overrule, mark.name, total);
    }
    total->awaits_marks = lacks_one && !whole->score && total->status != ROW_MISSING;
}

// `points` are those of the problem with that `title`, or with NULL of the whole assignment.
static void take_late_penalty(struct late_policy policy, struct row latest, double points,
                              const char *title, struct total *total) {
    double percent = late_penalty_percent(policy, latest.days_late);
    if (percent == 0 || total->status != ROW_GRADED)
        return;
    double left = score_round(points * (100 - percent) / 100);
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

struct total total_compute(const struct grade_rules *rules, struct transcript *student) {
    const struct adjusted subject = {.adjustments = rules->adjustments,
                                     .id = student->id,
                                     .team =
                                         member_string(json_array_get(student->handins, 0), "team"),
                                     .groups = student->groups};
    const struct overrule whole = gather(&subject, WHOLE_ASSIGNMENT);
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
        ask_about_outdated(&subject, &whole, NULL, &total);
    if (disputed.is_disputed && !whole.score)
        ask_about_lateness(&subject, disputed, &total);
    else if (total.mark_count && !whole.score && !whole.late && !whole.outdated[GRANT_LATE])
        ask_about_late_document(rules, &subject, student->handins, days_of_code, &total);
    total.is_unmarked = total.awaits_marks && total.status == ROW_GRADED && !total.question_count;
    if (total.question_count || total.awaits_marks)
        total.status = MAX(total.status, ROW_AMBIGUOUS);
    take_late_penalties(rules, student, latest, &total);
    describe(&subject, WHOLE_ASSIGNMENT, &whole, total.changes);
    apply_points(&whole, &total.status, &total.score);
    if (whole.score)
        total.late_penalty = 0;
    student->marks = total.marks;
    student->mark_count = total.mark_count;
    student->awaits_marks = total.awaits_marks;
    // Work whose points went to another student has no total, but nobody need mark it.
    total.awaits_marks =
        total.awaits_marks && !adjustments_hand_over(rules->adjustments, student->id);
    student->late_penalty = total.late_penalty;
    student->has_total = total.status == ROW_GRADED;
    student->score = total.score;
    student->max_score = total.max_score;
    student->changes = total.changes;
    return total;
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
}
