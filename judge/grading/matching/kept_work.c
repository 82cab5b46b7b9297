#include "grading/matching/kept_work.h"

#include "grading/results/records.h"

// The roster may be new since then, and know a login by another id.
static struct student *student_for(struct class *class, const json_t *record) {
    const char *id = member_string(record, "id"), *name = member_string(record, "name");
    const struct member *member =
        json_object_get(class->places, id) ? NULL : roster_find_login(class->roster, id);
    bool is_new = !member && !json_object_get(class->places, id);
    struct student *student = class_student(class, member ? member->id : id, name);
    if (equal(student->name, student->id) && *name) {
        free(student->name);
        student->name = xstrdup(name);
    }
    if (is_new && class->roster->count)
        strings_take(&class->warnings, xformat("%s (%s) is not on the roster", student->name, id));
    return student;
}

// The same work gets the better of two times: an extension may have moved the deadline, and handing
// it in again does not make it late.
static void retime(const struct class *class, struct handin *kept, struct handin_time timing) {
    time_t due = class->assignment->due;
    if (!handin_is_timed(kept) ||
        lateness_of(timing, due).days <= lateness_of(kept->timing, due).days)
        kept->timing = timing;
}

// Work that comes again keeps its place, so that a whole download does not undo a correction that
// was added after it.
static void refresh(const struct class *class, struct handin *kept, const struct handin *again) {
    if (handin_is_timed(again)) {
        retime(class, kept, again->timing);
        kept->is_draft = again->is_draft;
    }
    if (again->feedback_name) {
        free(kept->feedback_name);
        kept->feedback_name = xstrdup(again->feedback_name);
    }
}

static void refresh_from_worksheet(const struct class *class, struct student *student) {
    const struct roster *roster = class->roster;
    const struct member *member = roster_find(roster, student->id);
    const char *status = member ? roster_cell(roster, member, roster->columns.status) : "";
    if (roster->columns.kind != ROSTER_MOODLE || !starts_with(status, "Submitted"))
        return;
    const struct handin_time timing =
        timing_from_moodle(status, roster_cell(roster, member, roster->columns.submitted));
    for (size_t i = 0; i < student->handin_count; i++)
        if (student->handins[i].feedback_name)
            retime(class, &student->handins[i], timing);
}

// An attempt that is known to be older goes before the newer ones, whenever it is added. Work of
// which no time is known is no earlier than what came before it.
static void insert(struct student *student, struct handin handin) {
    time_t time = handin.timing.time;
    size_t place = student->handin_count;
    if (place && !handin_is_timed(&handin)) {
        handin.timing = student->handins[place - 1].timing;
        handin.is_untimed = true;
    }
    PUSH(student->handins, student->handin_count)->file_count = 0;
    for (; place > 0 && time && student->handins[place - 1].timing.time > time; place--)
        student->handins[place] = student->handins[place - 1];
    student->handins[place] = handin;
}

// Empties `handin` if the student's stored work has the same files.
static bool drop_if_kept(const struct class *class, struct student *student, const json_t *stored,
                         struct handin *handin, struct error *error) {
    json_auto_t *json = handin_to_json(handin, error);
    if (!json)
        return false;
    for (size_t i = 0; i < student->handin_count; i++) {
        const json_t *kept = json_array_get(stored, i);
        if (json_object_get(kept, "problem") ||
            !json_equal(json_object_get(kept, "files"), json_object_get(json, "files")))
            continue;
        // A student who goes back to an earlier version means it.
        time_t newest = student_newest(student)->timing.time;
        if (i + 1 < student->handin_count && newest && handin->timing.time > newest &&
            !student_newest(student)->is_untimed)
            continue;
        refresh(class, &student->handins[i], handin);
        handin_free(handin);
        return true;
    }
    return true;
}

static bool add_record(struct class *class, const json_t *record, struct error *error) {
    const json_t *stored = json_object_get(record, "handins");
    if (!json_array_size(stored) && class->roster->count)
        return true;
    struct student *student = student_for(class, record);
    AUTO(student_free)
    struct student now = {.handins = student->handins, .handin_count = student->handin_count};
    student->handins = NULL;
    student->handin_count = 0;
    for (size_t i = 0; i < json_array_size(stored); i++)
        if (!handin_from_json(json_array_get(stored, i), &class->download->store,
                              PUSH(student->handins, student->handin_count), error))
            return false;
    refresh_from_worksheet(class, student);
    for (size_t i = 0; i < now.handin_count; i++)
        if (!drop_if_kept(class, student, stored, &now.handins[i], error))
            return false;
    for (size_t i = 0; i < now.handin_count; i++) {
        if (!now.handins[i].is_new && !now.handins[i].file_count)
            continue;
        insert(student, now.handins[i]);
        now.handins[i] = (struct handin){0};
    }
    return true;
}

bool class_add_kept_work(struct class *class, const char *folder, struct error *error) {
    for (size_t i = 0; i < class->count; i++) {
        struct student *student = &class->students[i];
        if (student->handin_count)
            student_newest(student)->is_added = true;
        if (!class->roster->count && !json_object_get(class->known_ids, student->id))
            strings_take(&class->warnings, xformat("%s is new to the class", student->id));
    }
    AUTO_RECORD_READER struct record_reader reader = record_reader_open(folder);
    reader.skips_rows = true;
    for (;;) {
        json_auto_t *record = record_reader_next(&reader);
        if (!record)
            break;
        if (!add_record(class, record, error))
            return false;
    }
    return !reader.is_damaged ||
           fail(error, ERROR_HOST, "the work stored in %s changed while it was in use", folder);
}
