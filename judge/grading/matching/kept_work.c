#include "grading/matching/kept_work.h"

#include "grading/results/records.h"

// The roster may be new since then, and know a login by another id.
static struct student *student_for(struct class *class, const json_t *record) {
    const char *id = member_string(record, "id"), *name = member_string(record, "name");
    const struct member *member =
        json_object_get(class->places, id) ? NULL : roster_find_login(class->roster, id);
    struct student *student = class_student(class, member ? member->id : id, name);
    if (equal(student->name, student->id) && *name) {
        free(student->name);
        student->name = xstrdup(name);
    }
    return student;
}

// The same work gets the better of two times: an extension may have moved the deadline, and handing
// it in again does not make it late.
static void retime(const struct class *class, struct handin *kept, struct handin_time timing) {
    clock_time due = class->assignment->due;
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
    if (!again->feedback_name || again->attachment < kept->attachment)
        return;
    free(kept->feedback_name);
    free(kept->feedback_file);
    kept->feedback_name = xstrdup(again->feedback_name);
    kept->feedback_file = again->feedback_file ? xstrdup(again->feedback_file) : NULL;
    kept->attachment = again->attachment;
}

static void refresh_from_worksheet(const struct class *class, struct student *student) {
    const struct roster *roster = class->roster;
    const struct member *member = roster_find(roster, student->id);
    const char *status = member ? roster_cell(roster, member, roster->columns.status) : "";
    if (roster->columns.kind != ROSTER_MOODLE || !starts_with(status, "Submitted"))
        return;
    const struct handin_time timing = roster_timing(roster, member);
    // A worksheet says nothing of what was handed in after it was exported.
    for (struct handin *kept = student->handins; kept < student->handins + student->handin_count;
         kept++)
        if (kept->feedback_name && (!timing.time || timing.time >= kept->timing.time))
            retime(class, kept, timing);
}

// Work that is known to be older goes before the newer, whenever it is added. Work of which no time
// is known is no earlier than what came before it. Returns whether it went last.
static bool insert(struct student *student, struct handin handin) {
    size_t count = student->handin_count, place = 0;
    if (count && !handin_is_timed(&handin)) {
        handin.timing = student_newest(student)->timing;
        handin.is_untimed = true;
    }
    while (place < count && !handin_precedes(&handin, &student->handins[place]))
        place++;
    PUSH(student->handins, student->handin_count)->file_count = 0;
    memmove(&student->handins[place + 1], &student->handins[place],
            (count - place) * sizeof handin);
    student->handins[place] = handin;
    return place == count;
}

// Moodle's times come from the worksheet, so this means that it belongs to another download.
static bool shares_time(const json_t *stored, const struct handin *handin) {
    for (size_t i = 0; handin->feedback_name && handin->timing.time && i < json_array_size(stored);
         i++)
        if (handin_place_from_json(json_array_get(stored, i)).timing.time == handin->timing.time)
            return true;
    return false;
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
        const struct handin newest =
            handin_place_from_json(json_array_get(stored, student->handin_count - 1));
        if (i + 1 < student->handin_count && handin_precedes(&newest, handin))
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
        now.handins[i].shares_time = shares_time(stored, &now.handins[i]);
        if (!insert(student, now.handins[i]) && now.handins[i].is_new)
            strings_take(&class->warnings,
                         xformat("the added work of %s is older than what was there, so the newer "
                                 "files still count",
                                 student->id));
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
