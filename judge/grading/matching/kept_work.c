#include "grading/matching/kept_work.h"

#include "grading/results/records.h"

// The roster may be new since then, and know a login by another id.
static struct student *student_for(struct class *class, const json_t *record) {
    const char *id = member_string(record, "id");
    const struct member *member =
        json_object_get(class->places, id) ? NULL : roster_find_login(class->roster, id);
    bool is_new = !member && !json_object_get(class->places, id);
    struct student *student =
        class_student(class, member ? member->id : id, member_string(record, "name"));
    if (equal(student->name, student->id) && *member_string(record, "name")) {
        free(student->name);
        student->name = xstrdup(member_string(record, "name"));
    }
    if (is_new && class->roster->count)
        strings_take(&class->warnings, xformat("%s (%s) is not on the roster", student->name, id));
    return student;
}

// Work that comes again keeps its place, so that a whole download does not undo a correction that
// was added after it. It takes its new times, since the deadline may have moved.
static void refresh(struct handin *kept, const struct handin *again) {
    const struct timing *timing = &again->timing;
    if (again->feedback_name || timing->time || timing->is_marked_late) {
        kept->timing = *timing;
        kept->is_draft = again->is_draft;
    }
    if (again->feedback_name) {
        free(kept->feedback_name);
        kept->feedback_name = xstrdup(again->feedback_name);
    }
}

// An attempt that is known to be older goes before the newer ones, whenever it is added.
static void insert(struct student *student, struct handin handin) {
    size_t place = student->handin_count;
    PUSH(student->handins, student->handin_count)->file_count = 0;
    for (; place > 0 && handin.timing.time &&
           student->handins[place - 1].timing.time > handin.timing.time;
         place--)
        student->handins[place] = student->handins[place - 1];
    student->handins[place] = handin;
}

static bool add_record(struct class *class, const json_t *record, struct error *error) {
    const json_t *stored = json_object_get(record, "handins"), *json;
    if (!json_array_size(stored) && class->roster->count)
        return true;
    struct student *student = student_for(class, record);
    struct blob_file *blobs = &class->download->blob_file;
    // The download gave the student at most one hand-in, which is the last if two ids are joined.
    bool has_new = student->handin_count > 0;
    AUTO(handin_free)
    struct handin new = has_new ? student->handins[--student->handin_count] : (struct handin){0};
    json_auto_t *new_json = handin_to_json(&new, blobs, error);
    if (!new_json)
        return false;
    size_t i;
    json_array_foreach(stored, i, json) {
        struct handin *kept = PUSH(student->handins, student->handin_count);
        if (!handin_from_json(json, blobs, kept, error))
            return false;
        if (has_new && !kept->problem &&
            json_equal(json_object_get(json, "files"), json_object_get(new_json, "files"))) {
            refresh(kept, &new);
            has_new = false;
        }
    }
    if (has_new) {
        insert(student, new);
        new = (struct handin){0};
    }
    return true;
}

bool class_add_kept_work(struct class *class, const char *folder, struct error *error) {
    for (size_t i = 0; i < class->count; i++)
        if (class->students[i].handin_count)
            class->students[i].handins[0].is_added = true;
    AUTO_RECORD_READER struct record_reader reader = record_reader_open(folder);
    reader.skips_rows = true;
    for (;;) {
        json_auto_t *record = record_reader_next(&reader);
        if (!record)
            break;
        if (!add_record(class, record, error))
            return false;
    }
    return !reader.is_damaged || fail(error, ERROR_INPUT,
                                      "the work stored in %s is damaged; grade the whole class "
                                      "again without --add",
                                      folder);
}
