#include "grading/matching/matching.h"

#include "grading/results/results.h"

// Each system leaves its own traces on a hand-in.
static enum layout stored_layout(const json_t *handin) {
    if (json_object_get(handin, "account"))
        return LAYOUT_BRIGHTSPACE;
    if (json_object_get(handin, "counters") || json_object_get(handin, "attachment"))
        return LAYOUT_CANVAS;
    if (json_object_get(handin, "feedback_name"))
        return LAYOUT_MOODLE;
    return json_object_get(handin, "clock") && !json_object_get(handin, "served_for")
               ? LAYOUT_BLACKBOARD
               : LAYOUT_FILE;
}

enum layout kept_work_layout(const char *folder) {
    size_t counts[LAYOUT_COUNT] = {0};
    enum layout best = LAYOUT_FILE;
    AUTO_RECORD_READER struct record_reader reader = record_reader_open(folder);
    reader.skips_rows = true;
    for (json_t *record; (record = record_reader_next(&reader)); json_decref(record)) {
        enum layout layout = stored_layout(json_array_get(json_object_get(record, "handins"), 0));
        if (layout != LAYOUT_FILE && ++counts[layout] > counts[best])
            best = layout;
    }
    return best;
}

// Of work that is stored under Brightspace's number, which is on no roster. Otherwise `id` is NULL.
static struct origin stored_account(const json_t *record) {
    const char *id = member_string(record, "id");
    const json_t *first = json_array_get(json_object_get(record, "handins"), 0);
    if (!equal(member_string(first, "account"), id) || *member_string(record, "doubt"))
        return (struct origin){0};
    return (struct origin){.layout = LAYOUT_BRIGHTSPACE,
                           .id = xstrdup(id),
                           .name = xstrdup(member_string(record, "name"))};
}

// So that two people of one name do not both become the roster's.
static json_t *stored_claims(const struct class *class, const char *folder) {
    json_t *claims = json_object();
    AUTO_RECORD_READER struct record_reader reader = record_reader_open(folder);
    reader.skips_rows = true;
    for (json_t *record; class->roster->count && (record = record_reader_next(&reader));
         json_decref(record)) {
        AUTO_ORIGIN struct origin origin = stored_account(record);
        if (origin.id)
            claim_note(claims, &origin, identify(class->roster, &origin, ""));
    }
    return claims;
}

// The roster may be new since then, and know a login by another id.
static struct student *student_for(struct class *class, const json_t *claims,
                                   const json_t *record) {
    const char *id = member_string(record, "id"), *name = member_string(record, "name");
    const struct member *member =
        json_object_get(class->places, id) ? NULL : roster_find_login(class->roster, id);
    AUTO_ORIGIN struct origin origin = stored_account(record);
    if (origin.id && !json_object_get(class->places, id))
        member = claim_settle(claims, &origin, identify(class->roster, &origin, "")).member;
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
        lateness_under(class->assignment->late, timing, due).days <=
            lateness_under(class->assignment->late, kept->timing, due).days)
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
    const struct handin_time timing = roster_timing(roster, member, class->assignment->due);
    for (struct handin *kept = student->handins; kept < student->handins + student->handin_count;
         kept++) {
        clock_time time = kept->timing.time;
        // A worksheet says nothing of what was handed in after it was exported.
        if (!kept->feedback_name || (timing.time && timing.time < time))
            continue;
        retime(class, kept, timing);
        // A later time may be that of files which have yet to be added.
        if (time)
            kept->timing.time = time;
    }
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

// Moodle's times and groups come from the worksheet, which may belong to another download. Returns
// NULL if `handin` fits the student's other work, which is all but `twin`.
static char *find_doubt(const struct student *student, const struct handin *handin,
                        const struct handin *twin) {
    for (size_t i = 0; handin->feedback_name && i < student->handin_count; i++) {
        const struct handin *other = &student->handins[i];
        if (other == twin || other->doubt)
            continue;
        if (handin->team && other->team && !equal(handin->team, other->team))
            return xformat("These are the files of %s, but the student was in %s before. Give the "
                           "score of the group that counts.",
                           handin->team, other->team);
        if (handin->account && other->account && !equal(handin->account, other->account) &&
            !handin->team)
            return xformat("Brightspace's users %s and %s both have this student's name. Give the "
                           "score of the one who is this student.",
                           other->account, handin->account);
        if (!handin->account && handin->timing.time && handin->timing.time == other->timing.time)
            return xstrdup("The worksheet gives these files the time of other files, so they may "
                           "be older, or late. " ADD_WITH_WORKSHEET);
    }
    return NULL;
}

static bool have_same_files(const json_t *a, const json_t *b, bool drops_counters) {
    json_auto_t *of_a = handin_file_keys(a, drops_counters);
    json_auto_t *of_b = handin_file_keys(b, drops_counters);
    size_t count = json_object_size(of_a);
    json_object_update(of_a, of_b);
    return json_object_size(of_a) == count && json_object_size(of_b) == count;
}

// On a server the same files are other work if they are for another problem, or come again. On
// Brightspace they are if they come again.
static bool may_be_twins(const struct handin *a, const struct handin *b) {
    if (a->account && b->account)
        return equal(a->account, b->account) && a->timing.time == b->timing.time;
    if (!a->served_for || !b->served_for)
        return !a->served_for && !b->served_for;
    return equal(a->served_for, b->served_for) && a->timing.time == b->timing.time;
}

// Gives `handin` its doubt. If the student's stored work has the same files, one of the two is
// emptied.
static bool drop_twin(const struct class *class, struct student *student, json_t *stored,
                      struct handin *handin, struct error *error) {
    json_auto_t *json = handin_to_json(handin, error);
    if (!json)
        return false;
    struct handin *twin = NULL;
    for (size_t i = 0; !twin && i < student->handin_count; i++) {
        struct handin *kept = &student->handins[i];
        if (!may_be_twins(kept, handin))
            continue;
        // A student who goes back to an earlier version means it.
        bool goes_back = !handin->served_for && kept != student_newest(student) &&
                         handin_precedes(student_newest(student), handin);
        const json_t *old = json_array_get(stored, i);
        // A document that has a borrowed time is known by its name alone.
        if (kept->doubt ? json_equal(json_object_get(old, "files"), json_object_get(json, "files"))
                        : !kept->problem && !goes_back &&
                              have_same_files(old, json, handin->has_counters) &&
                              submitted_files_share_documents(kept->files, kept->file_count,
                                                              handin->files, handin->file_count))
            twin = kept;
    }
    if (!handin->doubt)
        handin->doubt = find_doubt(student, handin, twin);
    if (twin && twin->doubt && !handin->doubt && handin->feedback_name && handin_is_timed(handin)) {
        handin_free(twin);
        memmove(twin, twin + 1, (student_newest(student) - twin) * sizeof *twin);
        json_array_remove(stored, twin - student->handins);
        student->handin_count--;
    } else if (twin) {
        if (!handin->doubt)
            refresh(class, twin, handin);
        handin_free(handin);
    }
    return true;
}

static bool add_record(struct class *class, const json_t *claims, const json_t *record,
                       struct error *error) {
    json_t *stored = json_object_get(record, "handins");
    if (!json_array_size(stored) && class->roster->count)
        return true;
    struct student *student = student_for(class, claims, record);
    const char *id = member_string(record, "id");
    if (class->census && !equal(student->id, id))
        return fail(error, ERROR_INPUT,
                    "the roster knows %s as %s, who may belong to another shard; merge the shards, "
                    "and --add to the merged folder",
                    id, student->id);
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
        if (!drop_twin(class, student, stored, &now.handins[i], error))
            return false;
    for (size_t i = 0; i < now.handin_count; i++) {
        if (!now.handins[i].is_new && !now.handins[i].file_count)
            continue;
        if (!insert(student, now.handins[i]) && now.handins[i].is_new && !now.handins[i].served_for)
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
        for (size_t j = 0; j < student->handin_count; j++)
            student->handins[j].is_added = student->handins[j].is_new;
        if (!class->roster->count && !json_object_get(class->known_ids, student->id) &&
            !json_object_get(class->census, student->id))
            strings_take(&class->warnings, xformat("%s is new to the class", student->id));
    }
    json_auto_t *claims = stored_claims(class, folder);
    AUTO_RECORD_READER struct record_reader reader = record_reader_open(folder);
    reader.skips_rows = true;
    for (;;) {
        json_auto_t *record = record_reader_next(&reader);
        if (!record)
            break;
        if (!add_record(class, claims, record, error))
            return false;
    }
    const char *id;
    const json_t *entry;
    json_object_foreach(class->census, id, entry) {
        class_student(class, id, member_string(entry, "name"))->census_entry = entry;
    }
    class_hold_doubles(class);
    return !reader.is_damaged ||
           fail(error, ERROR_HOST, "the work stored in %s changed while it was in use", folder);
}
