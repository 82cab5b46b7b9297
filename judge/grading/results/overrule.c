#include "grading/results/overrule.h"

#include <math.h>
#include <strings.h>

static bool fits_groups(const struct adjustment *adjustment, const json_t *groups) {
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
        return fits_groups(adjustment, subject->groups);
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

struct overrule overrule_gather(const struct adjusted *subject, size_t problem) {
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
        if (item->follows_alias && !item->has_score)
            overrule.waiting = item;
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

static bool check_student(const struct grade_rules *rules, const char *id, const json_t *groups,
                          struct error *error) {
    const struct adjusted subject = {.adjustments = rules->adjustments, .id = id, .groups = groups};
    size_t count = rules->outline->count + rules->outline->mark_count;
    for (size_t i = 0; i <= count; i++) {
        const struct overrule overrule =
            overrule_gather(&subject, i < count ? i : WHOLE_ASSIGNMENT);
        if (overrule.clash)
            return adjustment_fail(rules->adjustments, overrule.clash, error,
                                   "it disagrees with line %d about %s; keep one of them",
                                   overrule.clash_line, id);
    }
    return true;
}

bool overrule_check(const struct grade_rules *rules, const struct records *records,
                    struct error *error) {
    const struct adjustments *adjustments = rules->adjustments;
    for (size_t i = 0; i < adjustments->count; i++) {
        const struct adjustment *adjustment = &adjustments->items[i];
        bool fits = !adjustment->is_group;
        for (size_t j = 0; !fits && j < records->count; j++)
            fits = fits_groups(adjustment, records->items[j].brief.groups);
        if (!fits)
            return adjustment_fail(
                adjustments, adjustment, error,
                "nobody is in " GROUP_PREFIX "%s%s; a group changes with the "
                "tests, so remove the line and look in " INDEX_PAGE " again",
                adjustment->student,
                adjustment->problem >= rules->outline->count ? "" : " for that problem");
    }
    for (size_t i = 0; i < records->count; i++)
        if (!check_student(rules, records->items[i].id, records->items[i].brief.groups, error))
            return false;
    return true;
}

void add_change(json_t *changes, const char *change, const char *comment) {
    if (*change || *comment)
        json_array_append_new(changes, json_pack("{so so}", "change", string_to_json(change),
                                                 "comment", string_to_json(comment)));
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

void overrule_describe(const struct adjusted *subject, size_t problem,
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
