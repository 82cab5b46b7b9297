// Whom the rows of adjustments.csv name.
#include "grading/results/adjustments.h"

// "Quill, Ada" becomes "Ada Quill", and "Ada Quill" becomes "Quill Ada".
static char *turn_name(const char *name) {
    const char *cut = strchr(name, ',') ? strchr(name, ',') : strrchr(name, ' ');
    return cut ? xformat("%s %.*s", cut + 1, (int)(cut - name), name) : xstrdup(name);
}

static void file_under(json_t *index, const char *alias, const char *id) {
    AUTO_FREE char *key = alias_key(alias);
    if (!json_object_get(index, key))
        put(index, key, json_object());
    put(json_object_get(index, key), id, json_true());
}

// Maps the alias_key of each id and name to the ids that have it.
static json_t *index_names(const json_t *names) {
    json_t *index = json_object(), *name;
    const char *id;
    json_object_foreach((json_t *)names, id, name) {
        AUTO_FREE char *turned = turn_name(json_string_value(name));
        file_under(index, id, id);
        file_under(index, json_string_value(name), id);
        file_under(index, turned, id);
    }
    json_object_del(index, "");
    return index;
}

// Everyone whom the cell may mean.
static void find_students(const char *cell, const json_t *names, const json_t *index,
                          const struct roster *roster, struct strings *ids) {
    const struct member *member = roster_find_login(roster, cell);
    if (json_object_get(names, cell) || member) {
        strings_add(ids, json_object_get(names, cell) ? cell : member->id);
        return;
    }
    AUTO_FREE char *typed = cell_without_fraction(cell);
    AUTO_FREE char *turned = turn_name(typed);
    AUTO_FREE char *key = alias_key(typed), *turned_key = alias_key(turned);
    json_t *found = json_object_get(index, json_object_get(index, key) ? key : turned_key), *unused;
    const char *id;
    json_object_foreach(found, id, unused) {
        strings_add(ids, id);
    }
}

// "Quill, Ada (48211)", as the rows for marks have it. The id counts, unless the name is another's.
static void find_labelled(const char *cell, const json_t *names, const json_t *index,
                          const struct roster *roster, struct strings *ids) {
    for (const char *open = cell; ends_with(cell, ")") && (open = strstr(open, " (")); open++) {
        AUTO_FREE char *typed = xstrndup(open + 2, strlen(open + 2) - 1);
        AUTO_FREE char *name = xstrndup(cell, (size_t)(open - cell));
        // The number of a download may since have become a login on the roster.
        const struct member *member =
            json_object_get(names, typed) ? NULL : roster_find_login(roster, typed);
        const char *id = member ? member->id : typed;
        if (!json_object_get(names, id))
            continue;
        AUTO_STRINGS struct strings named = {0};
        find_students(name, names, index, roster, &named);
        strings_add(ids, id);
        if (!cells_agree(name, member_string(names, id)) && !strings_contain(&named, id))
            strings_add_all(ids, &named);
        return;
    }
}

static struct adjustment copy_for(struct adjustment row, const struct member *member) {
    row.student = xstrdup(member->id);
    row.team = member->group;
    row.file = xstrdup(row.file);
    row.comment = xstrdup(row.comment);
    row.place.file = row.place.file ? xstrdup(row.place.file) : NULL;
    return row;
}

// Replaces a row that names a Moodle group with one for each member. Returns how many they are.
static size_t spread_over_team(struct adjustments *adjustments, size_t at, const json_t *names,
                               const struct roster *roster) {
    struct adjustment row = adjustments->items[at];
    AUTO_FREE char *key = alias_key(row.student);
    size_t count = 0;
    for (size_t i = 0; *key && i < roster->count; i++) {
        const struct member *member = &roster->members[i];
        if (!*member->group || !equal(member->group_key, key) ||
            !json_object_get(names, member->id))
            continue;
        if (count) {
            PUSH(adjustments->items, adjustments->count);
            struct adjustment *gap = &adjustments->items[at + count];
            memmove(gap + 1, gap, (adjustments->count - 1 - at - count) * sizeof *gap);
        }
        adjustments->items[at + count] = copy_for(row, member);
        adjustments->items[at + count].speaks_for_team = !count;
        count++;
    }
    if (count)
        adjustment_free(&row);
    return count;
}

bool adjustments_resolve(struct adjustments *adjustments, const json_t *names,
                         const struct roster *roster, struct error *error) {
    json_auto_t *index = adjustments->count ? index_names(names) : NULL;
    for (size_t i = 0; i < adjustments->count; i++) {
        struct adjustment *adjustment = &adjustments->items[i];
        if (adjustment->is_group || adjustment->team)
            continue;
        AUTO_STRINGS struct strings ids = {0};
        find_students(adjustment->student, names, index, roster, &ids);
        if (!ids.count)
            find_labelled(adjustment->student, names, index, roster, &ids);
        if (!ids.count && spread_over_team(adjustments, i, names, roster))
            continue;
        AUTO_FREE char *choices = join(strings_words(&ids), " and ");
        if (ids.count > 1)
            return adjustment_fail(adjustments, adjustment, error, "\"%s\" fits %s; use the id",
                                   adjustment->student, choices);
        if (!ids.count)
            return adjustment_fail(adjustments, adjustment, error,
                                   "\"%s\" is nobody's id, login or name%s", adjustment->student,
                                   strchr(adjustment->student, '%') ? "; see --encoding" : "");
        free(adjustment->student);
        adjustment->student = xstrdup(ids.items[0]);
        const char *alias = adjustment_alias(adjustment);
        adjustment->follows_alias = alias && json_object_get(names, alias) &&
                                    adjustment->problem == WHOLE_ASSIGNMENT &&
                                    !adjustment->has_score && !adjustment->has_add;
    }
    return true;
}
