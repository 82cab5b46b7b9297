#include "grading/matching/students.h"

struct handin *student_newest(const struct student *student) {
    return student->handin_count ? &student->handins[student->handin_count - 1] : NULL;
}

void student_free(struct student *student) {
    for (size_t i = 0; i < student->handin_count; i++)
        handin_free(&student->handins[i]);
    free(student->handins);
    free(student->id);
    free(student->name);
}

void handin_add_entry(struct handin *handin, const struct origin *origin,
                      const struct submitted_file *entry) {
    if (entry->error_text || (*origin->file && !ends_with(entry->name, "/")))
        handin_add_file(handin,
                        (struct submitted_file){.name = *origin->file ? origin->file : entry->name,
                                                .error_text = entry->error_text,
                                                .is_kept = entry->is_kept,
                                                .bytes = entry->bytes,
                                                .copy = entry->copy,
                                                .of_attempt = *origin->attempt != '\0'});
}

// Brightspace adds each attempt to those before it, and students often send one file at a time.
static struct handin *earlier_attempt(struct student *student, const struct origin *origin,
                                      struct handin_time timing) {
    size_t place = 0;
    while (place + 1 < student->handin_count && student->handins[place].timing.time < timing.time)
        place++;
    if (place + 1 < student->handin_count && student->handins[place].timing.time == timing.time)
        return &student->handins[place];
    PUSH(student->handins, student->handin_count)->file_count = 0;
    struct handin *handin = &student->handins[place];
    memmove(handin + 1, handin, (student->handin_count - 1 - place) * sizeof *handin);
    *handin = (struct handin){.timing = timing,
                              .is_superseded = origin->layout == LAYOUT_BLACKBOARD,
                              .account = origin->folder ? xstrdup(origin->id) : NULL};
    return handin;
}

static void begin_attempt(struct student *student, const struct origin *origin) {
    struct handin *earlier = *student->attempt
                                 ? earlier_attempt(student, origin, student_newest(student)->timing)
                                 : NULL;
    struct handin *handin = student_newest(student);
    size_t kept = 0;
    for (size_t i = 0; i < handin->file_count; i++) {
        if (earlier && handin->files[i].of_attempt)
            *PUSH(earlier->files, earlier->file_count) = handin->files[i];
        else
            handin->files[kept++] = handin->files[i];
    }
    handin->file_count = kept;
    handin->timing = timing_from_blackboard(origin->attempt);
    memcpy(student->attempt, origin->attempt, sizeof student->attempt);
    if (!origin->folder)
        return;
    free(handin->account);
    free(handin->feedback_name);
    handin->account = xstrdup(origin->id);
    handin->feedback_name = NULL;
}

// Canvas hands feedback back under the name of one of the student's files, so the best is chosen.
static void address_feedback(struct handin *handin, const struct origin *origin) {
    AUTO_FREE char *file =
        origin->attachment ? xstrndup(origin->file, strcspn(origin->file, "/")) : NULL;
    if (handin->feedback_name &&
        !(file && handin->feedback_file &&
          name_feedback_form(file) > name_feedback_form(handin->feedback_file)))
        return;
    free(handin->feedback_name);
    free(handin->feedback_file);
    handin->feedback_name = name_for_feedback(origin);
    handin->feedback_file = file ? xstrdup(file) : NULL;
}

struct handin *student_hand_in(struct student *student, const struct origin *origin,
                               const struct submitted_file *entry) {
    if (!student->handin_count)
        PUSH(student->handins, student->handin_count)->is_new = true;
    int order = *origin->attempt ? strcmp(origin->attempt, student->attempt) : 0;
    if (order < 0) {
        handin_add_entry(earlier_attempt(student, origin, timing_from_blackboard(origin->attempt)),
                         origin, entry);
        return student_newest(student);
    }
    if (order > 0)
        begin_attempt(student, origin);
    struct handin *handin = student_newest(student);
    handin->timing.is_marked_late |= origin->late;
    handin->is_loose |= origin->layout == LAYOUT_FILE;
    if (origin->layout < LAYOUT_CANVAS && !handin->filed_as)
        handin->filed_as = xstrdup(origin->id);
    handin->has_counters |= origin->layout == LAYOUT_CANVAS;
    if (origin->attachment)
        handin->attachment = MAX(handin->attachment, strtoll(origin->attachment, NULL, 10));
    address_feedback(handin, origin);
    handin_add_entry(handin, origin, entry);
    return handin;
}
