// A server knows who sent each hand-in, when, and for which problem, so nothing is read from names.
#include "grading/matching/students.h"

// The roster may be another than the server's, and know the student by another id.
static const struct member *member_for(const struct class *class, const char *id) {
    const struct member *member = roster_find(class->roster, id);
    if (member)
        return member;
    member = roster_find_login(class->roster, id);
    return member && !people_find(&class->download->served.everyone, member->id) ? member : NULL;
}

static struct student *student_for(struct class *class, const char *id) {
    const struct member *member = member_for(class, id);
    const struct person *person = people_find(&class->download->served.everyone, id);
    return class_student(class, member ? member->id : id, person ? person->name : "");
}

static void add_hand_in(struct class *class, const struct attempt *attempt, json_t *places) {
    struct student *student = student_for(class, attempt->student);
    put(places, attempt->id,
        json_pack("[II]", (json_int_t)(student - class->students),
                  (json_int_t)student->handin_count));
    *PUSH(student->handins, student->handin_count) =
        (struct handin){.served_for = xstrdup(attempt->problem),
                        .timing.time = zone_clock(&class->assignment->zone, attempt->received),
                        .is_new = true};
}

static void add_entry(struct class *class, struct submitted_file entry, const json_t *places) {
    const json_t *place = json_object_getn(places, entry.name, strcspn(entry.name, "/"));
    struct student *student = &class->students[json_integer_value(json_array_get(place, 0))];
    entry.name = strchr(entry.name, '/') + 1;
    if (entry.error_text || !ends_with(entry.name, "/"))
        handin_add_file(&student->handins[json_integer_value(json_array_get(place, 1))], entry);
}

static bool check_problems(struct class *class, struct error *error) {
    const struct attempts *hand_ins = &class->download->served.hand_ins;
    AUTO_STRINGS struct strings gone = {0};
    bool has_known = false;
    for (size_t i = 0; i < hand_ins->count; i++) {
        const char *problem = hand_ins->items[i].problem;
        if (assignment_find(class->assignment, problem))
            has_known = true;
        else if (!strings_contain(&gone, problem))
            strings_add(&gone, problem);
    }
    AUTO_FREE char *list = names_list_some(&gone);
    if (gone.count && !has_known)
        return fail(error, ERROR_INPUT,
                    "its hand-ins are for another assignment, with the problems %s", list);
    for (size_t i = 0; i < gone.count; i++) {
        AUTO_STRINGS struct strings students = {0};
        for (size_t j = 0; j < hand_ins->count; j++)
            if (equal(hand_ins->items[j].problem, gone.items[i]))
                strings_add(&students, hand_ins->items[j].student);
        AUTO_FREE char *ids = names_list_some(&students);
        strings_take(&class->warnings,
                     xformat("the assignment no longer has problem %s, so what %s handed in for "
                             "it does not count",
                             gone.items[i], ids));
    }
    return true;
}

static bool check_terms(struct class *class, struct error *error) {
    const struct served *served = &class->download->served;
    const struct assignment *assignment = class->assignment;
    if (*served->title && assignment->title && !equal(served->title, assignment->title))
        strings_take(&class->warnings, xformat("the work was handed in for \"%s\", not for \"%s\"",
                                               served->title, assignment->title));
    return !assignment->has_seed || assignment->judging.seed != (uint64_t)served->practice_seed ||
           fail(error, ERROR_INPUT,
                "students have tried the cases of that seed; grade with another, or with none");
}

bool class_gather_served(struct class *class, struct error *error) {
    const struct download *download = class->download;
    const struct served *served = &download->served;
    const struct roster *roster = class->roster;
    for (size_t i = 0; !roster->count && i < served->enrolled.count; i++)
        student_for(class, served->enrolled.items[i].id);
    json_auto_t *places = json_object(); // {ATTEMPT: [the student's index, the hand-in's]}
    bool is_anyone_listed = !roster->count;
    for (size_t i = 0; i < served->hand_ins.count; i++) {
        add_hand_in(class, &served->hand_ins.items[i], places);
        is_anyone_listed |= member_for(class, served->hand_ins.items[i].student) != NULL;
    }
    for (size_t i = 0; i < download->count; i++)
        add_entry(class, download->entries[i], places);
    if (!class->known_ids && !served->hand_ins.count)
        return fail(error, ERROR_INPUT, "nobody has handed anything in yet");
    if (!class->known_ids && !is_anyone_listed)
        return fail(error, ERROR_INPUT,
                    "nobody in it is on the roster: it has ids like %s, and the roster like %s",
                    served->hand_ins.items[0].student, roster->members[0].id);
    return check_problems(class, error) && check_terms(class, error);
}
