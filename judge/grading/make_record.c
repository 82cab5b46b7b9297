#include "grading/grade.h"

#include "report/report.h"

// One student and one problem.
struct row_subject {
    const struct queue *queue;
    const struct student *student;
    const struct part *part;
    const struct match *match;
    const struct handin *handin; // whose time counts; or NULL
    bool is_choice;              // the row is for a file that the teacher might pick
};

// Work that was added without a time is as late as what the server had for the same problem.
static struct handin_time timing_of(const struct row_subject *subject) {
    const struct handin *handin = subject->handin;
    struct handin_time timing = handin->timing;
    for (const struct handin *earlier = subject->student->handins;
         handin->is_untimed && earlier < handin; earlier++)
        if (earlier->served_for && equal(earlier->served_for, subject->part->problem.id))
            timing = earlier->timing;
    return timing;
}

// The keys that lead every row.
static json_t *row_begin(const struct row_subject *subject, enum row_status status) {
    const struct assignment *assignment = subject->queue->assignment;
    const struct handin *handin = subject->handin;
    const struct lateness lateness =
        handin ? lateness_under(assignment->late, timing_of(subject), assignment->due)
               : (struct lateness){0};
    json_t *row =
        json_pack("{s{so so} ss sb}", "student", "id", string_to_json(subject->student->id), "name",
                  string_to_json(subject->student->name), "status", row_status_name(status), "late",
                  lateness.days > 0);
    if (assignment->late.percent > 0)
        json_object_set_new(row, "days_late", json_integer(lateness.days));
    if (assignment->late.percent > 0 && lateness.is_assumed)
        json_object_set_new(row, "days_assumed", json_true());
    if (lateness.is_disputed && late_penalty_percent(assignment->late, lateness.days) !=
                                    late_penalty_percent(assignment->late, lateness.days_marked))
        json_object_set_new(row, "late_dispute", json_integer(lateness.days_marked));
    return row;
}

static json_t *row_without_grade(const struct row_subject *subject, enum row_status status,
                                 const char *message) {
    const struct problem *problem = &subject->part->problem;
    json_t *row = row_begin(subject, status);
    json_object_update_new(row, json_pack("{sn so sn so si so}", "verdict", "message",
                                          string_to_json(message), "score", "max_score",
                                          score_to_json(problem_max_score(problem)), "schema",
                                          REPORT_SCHEMA, "problem", string_to_json(problem->id)));
    return row;
}

static void add_sentence(json_t *row, const char *list, const char *sentence) {
    if (!json_object_get(row, list))
        json_object_set_new(row, list, json_array());
    json_array_append_new(json_object_get(row, list), string_to_json(sentence));
}

static bool is_rival(const json_t *report, const char *name) {
    json_auto_t *string = json_string(name);
    return list_holds(json_object_get(report, "rivals"), string);
}

// The teacher may pick among the sources that the build could not choose between.
static json_t *held_row(const struct row_subject *subject, const struct selection *selection,
                        const json_t *report) {
    const char *held = member_string(report, "held");
    json_t *row = row_without_grade(
        subject, ROW_AMBIGUOUS,
        *held ? held : "it is not known whether these files count, or when they came");
    if (subject->handin->doubt)
        add_sentence(row, "review", subject->handin->doubt);
    for (size_t i = 0; selection->count > 1 && i < selection->count; i++)
        if (is_rival(report, selection->files[i]->name))
            add_sentence(row, "candidates", selection->files[i]->name);
    AUTO_FREE char *score = score_to_text(member_number(report, "score"));
    AUTO_FREE char *most = score_to_text(member_number(report, "max_score"));
    AUTO_FREE char *found =
        xformat("The tests gave %s, and %s of %s.", member_string(report, "verdict"), score, most);
    add_sentence(row, "review", found);
    json_array_extend(json_object_get(row, "review"), json_object_get(report, "review"));
    return row;
}

// The files that the teacher might pick instead.
static void add_candidates(const struct match *match, json_t *row) {
    for (size_t i = 0; i < match->choice_count; i++)
        add_sentence(row, "candidates", match->choices[i].files[0]->name);
}

static void add_doubts(const struct match *match, json_t *row) {
    if (match->message)
        add_sentence(row, "notes", match->message);
    if (match->review)
        add_sentence(row, "review", match->review);
    if (equal(member_string(row, "verdict"), "AC"))
        return;
    AUTO_STRINGS struct strings doubts = {0};
    match_list_doubts(match, &doubts);
    for (size_t i = 0; i < doubts.count; i++)
        add_sentence(row, "review", doubts.items[i]);
    add_candidates(match, row);
}

// The chosen file fails, and another may have been meant.
static json_t *doubted_row(const struct row_subject *subject, const char *message) {
    const struct match *match = subject->match;
    json_t *row = row_without_grade(
        subject, match->has_passing_rival ? ROW_AMBIGUOUS : ROW_UNREADABLE, message);
    add_sentence(row, "candidates", match->selection.files[0]->name);
    add_candidates(match, row);
    return row;
}

static json_t *judged_row(const struct row_subject *subject, const struct task *task,
                          const char *name, struct error *error) {
    const struct queue *queue = subject->queue;
    json_auto_t *report = task->failure
                              ? report_judge_error(&subject->part->problem, name,
                                                   queue->assignment->judging.seed, task->failure)
                              : journal_report(queue->journal, &task->key, error);
    struct hash sha256;
    if (!report || !submission_sha256(task->selection, &sha256, error))
        return NULL;
    if (json_object_get(report, "held") || (subject->handin->doubt && !task->failure))
        return held_row(subject, task->selection, report);
    bool is_principal = !subject->is_choice;
    bool fails = is_principal && !task->failure && verdict_in(report) != VERDICT_AC;
    AUTO_FREE char *why_held = fails ? match_why_held(subject->match) : NULL;
    if (why_held)
        return doubted_row(subject, why_held);
    json_t *row = row_begin(subject, task->failure ? ROW_JUDGE_ERROR : ROW_GRADED);
    json_object_set_new(row, "source_sha256", json_string(sha256.hex));
    json_object_update(row, report);
    // A text problem's report is reused whatever the seed.
    json_object_set_new(row, "seed", json_integer((json_int_t)queue->assignment->judging.seed));
    put(row, "judge_message", string_to_json(task->for_staff));
    if (is_principal)
        add_doubts(subject->match, row);
    if (task->selection->handin->is_draft)
        add_sentence(row, "review", "Moodle has this as a draft that was never submitted.");
    return row;
}

// {"row", "listing"}, or NULL.
static json_t *task_to_json(const struct row_subject *subject, const struct task *task,
                            struct error *error) {
    AUTO_SOURCE struct source source = {0};
    if (!submission_load(task->selection, &subject->part->problem.build, &source, error))
        return NULL;
    json_t *row = judged_row(subject, task, source.name, error);
    return row ? json_pack("{so so}", "row", row, "listing",
                           report_listing(&subject->part->problem, &source))
               : NULL;
}

static json_t *fixed_to_json(const struct row_subject *subject, struct error *error) {
    const struct match *match = subject->match;
    AUTO_SOURCE struct source source = {0};
    if (match->selection.count &&
        !submission_load(&match->selection, &subject->part->problem.build, &source, error))
        return NULL;
    json_auto_t *stored = json_deep_copy(match->handin->fixed_row);
    json_t *row = row_begin(subject, row_parse(stored).status);
    json_object_update_missing(row, stored);
    return json_pack("{so so?}", "row", row, "listing",
                     source.name ? report_listing(&subject->part->problem, &source) : NULL);
}

// The files that wait for the teacher's pick are compared for likeness too.
static json_t *listing_of_choices(const struct row_subject *subject, struct error *error) {
    const struct match *match = subject->match;
    if (match->status != ROW_AMBIGUOUS)
        return json_null();
    json_auto_t *listing = json_array();
    for (size_t i = 0; i < match->choice_count; i++) {
        AUTO_SOURCE struct source source = {0};
        if (!submission_load_file(match->choices[i].files[0], &source, error))
            return NULL;
        json_auto_t *file = report_listing(&subject->part->problem, &source);
        json_array_extend(listing, file);
    }
    return json_incref(listing);
}

static json_t *slot_to_json(const struct row_subject *subject, const struct slot *slot,
                            struct error *error) {
    const struct match *match = subject->match;
    if (match->status == ROW_GRADED)
        return slot->task_count ? task_to_json(subject, slot->tasks, error)
                                : fixed_to_json(subject, error);
    json_t *row = row_without_grade(subject, match->status, match->message);
    add_candidates(match, row);
    if (match->review)
        add_sentence(row, "review", match->review);
    return json_pack("{so so}", "row", row, "listing", listing_of_choices(subject, error));
}

static bool add_slot(const struct row_subject *subject, const struct slot *slot, json_t *record,
                     struct error *error) {
    json_auto_t *result = slot_to_json(subject, slot, error);
    if (!result)
        return false;
    json_array_append(json_object_get(record, "rows"), json_object_get(result, "row"));
    json_array_append(json_object_get(record, "listings"), json_object_get(result, "listing"));
    // In a shard, a file that was judged and then held is one of the choices too.
    const struct row row = row_parse(json_object_get(result, "row"));
    bool skips_first =
        slot->match.status == ROW_GRADED && !(row_is_held(&row) && subject->queue->judges_choices);
    for (size_t i = skips_first; i < slot->task_count; i++) {
        const struct selection *selection = slot->tasks[i].selection;
        struct row_subject chosen = *subject;
        chosen.is_choice = true;
        chosen.handin = selection->handin;
        json_t *choice = task_to_json(&chosen, &slot->tasks[i], error);
        if (!choice)
            return false;
        json_object_update_new(choice,
                               json_pack("{si so}", "problem", (int)selection->problem, "file",
                                         string_to_json(selection->files[0]->name)));
        if (!json_object_get(record, "choices"))
            json_object_set_new(record, "choices", json_array());
        json_array_append_new(json_object_get(record, "choices"), choice);
    }
    return true;
}

json_t *make_record(const struct queue *queue, size_t index, struct error *error) {
    const struct student *student = queue->students[index];
    json_auto_t *record =
        json_pack("{so so s[] s[] s[]}", "id", string_to_json(student->id), "name",
                  string_to_json(student->name), "rows", "listings", "handins");
    put(record, "doubt", string_to_json(student->doubt));
    for (size_t i = 0; i < student->handin_count; i++) {
        json_t *handin = handin_to_json(&student->handins[i], error);
        if (json_array_append_new(json_object_get(record, "handins"), handin) != 0)
            return NULL;
    }
    for (size_t i = 0; i < queue->assignment->count; i++) {
        const struct slot *slot = &queue->slots[index * queue->assignment->count + i];
        const struct row_subject subject = {.queue = queue,
                                            .student = student,
                                            .part = &queue->assignment->parts[i],
                                            .match = &slot->match,
                                            .handin = slot->match.handin};
        if (!add_slot(&subject, slot, record, error))
            return NULL;
    }
    return json_incref(record);
}
