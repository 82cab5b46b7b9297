#include "grading/grade.h"

#include "problem/load.h"

static void warn_of_seed(const struct class *class, struct strings *warnings) {
    const struct assignment *assignment = class->assignment;
    AUTO_STRINGS struct strings public_ids = {0};
    for (size_t i = 0; assignment->judging.seed == DEFAULT_SEED && i < assignment->count; i++)
        if (problem_is_installed(&assignment->parts[i].problem) &&
            problem_is_declared(&assignment->parts[i].problem))
            strings_add(&public_ids, assignment->parts[i].problem.id);
    AUTO_FREE char *ids = names_list_some(&public_ids);
    if (public_ids.count)
        strings_take(warnings,
                     xformat("anyone can make the cases of %s for the public seed, and hand in a "
                             "table of their answers; choose a --seed, and keep it to yourself",
                             ids));
}

static void warn_of_scale(const struct class *class, struct strings *warnings) {
    const struct assignment *assignment = class->assignment;
    for (size_t i = 0; roster_grade_heading(class->roster) && i < assignment->count; i++)
        if (problem_max_score(&assignment->parts[i].problem) == 0)
            strings_take(
                warnings,
                xformat("problem %s states no maximum score, so its points cannot be scaled "
                        "to the gradebook's",
                        assignment->parts[i].problem.id));
}

static void warn_of_times(const struct class *class, struct strings *warnings) {
    const struct assignment *assignment = class->assignment;
    AUTO_STRINGS struct strings untimed = {0};
    bool has_times = false;
    for (const struct student *student = class->students; student < class->students + class->count;
         student++)
        for (size_t i = 0; i < student->handin_count; i++) {
            const struct handin *handin = &student->handins[i];
            has_times |= handin->timing.time != 0;
            if (handin->is_new && !handin_is_timed(handin) && !handin->doubt)
                strings_add(&untimed, student->id);
        }
    if (has_times && assignment->due_instant == assignment->due &&
        clock_at(assignment->due_instant, NULL) != assignment->due)
        strings_add(warnings, "\"due\" is in UTC, so the download's times are read as UTC too; if "
                              "the course's clock is another, name it as \"timezone\"");
    AUTO_FREE char *ids = names_list_some(&untimed);
    if (untimed.count && (assignment->due || assignment->late.percent > 0))
        strings_take(
            warnings,
            xformat("the download has no times for %s, so nothing in it makes them late; give "
                    "days under \"late\" in adjustments.csv",
                    ids));
}

void warn_of_class(const struct class *class, struct strings *warnings) {
    warn_of_seed(class, warnings);
    warn_of_scale(class, warnings);
    warn_of_times(class, warnings);
}

static json_t *points_of(const json_t *about) {
    json_t *points = json_object(), *problem;
    size_t i;
    json_array_foreach(json_object_get(about, "problems"), i, problem) {
        json_object_set(points, member_string(problem, "id"),
                        json_object_get(problem, "max_score"));
    }
    return points;
}

void warn_of_other_terms(const json_t *manifest, const json_t *about, struct strings *warnings) {
    static const struct {
        const char *key, *words;
    } terms[] = {{"seed", "the seed"},        {"due", "the deadline"},
                 {"late", "the late policy"}, {"files", "the listed files"},
                 {"exam", "--exam"},          {"encoding", "--encoding"}};
    AUTO_STRINGS struct strings changed = {0};
    json_auto_t *old_points = points_of(manifest), *new_points = points_of(about);
    if (manifest && !json_equal(old_points, new_points))
        strings_add(&changed, "the problems or their points");
    for (size_t i = 0; i < COUNT(terms); i++) {
        const json_t *old = json_object_get(manifest, terms[i].key);
        if (old && !json_equal(old, json_object_get(about, terms[i].key)))
            strings_add(&changed, terms[i].words);
    }
    AUTO_FREE char *list = join(strings_words(&changed), ", ");
    if (changed.count)
        strings_take(
            warnings,
            xformat("this run differs from the last in %s, for the whole class; if you did "
                    "not mean that, run again as you did then",
                    list));
}
