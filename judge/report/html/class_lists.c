#include <math.h>

#include "report/html/class.h"

enum {
    FOLD_AFTER = 10,
    MIN_FOLDED = 5, // fewer are not worth a click
};

int percent_of(size_t part, size_t whole) {
    if (part == 0 || part == whole)
        return part ? 100 : 0;
    return (int)MAX(1, MIN(99, lround(100.0 * part / whole)));
}

json_t *cohorts_join(json_t *cohorts, const char *key, const struct row *row, json_t *student) {
    if (!json_object_get(cohorts, key))
        put(cohorts, key,
            json_pack("{ss so s[] sO}", "key", key, "standing", standing_to_json(standing_of(row)),
                      "students", "first", student));
    json_t *cohort = json_object_get(cohorts, key);
    json_array_append(json_object_get(cohort, "students"), student);
    return cohort;
}

static size_t size_of(const json_t *cohort) {
    return json_array_size(json_object_get(cohort, "students"));
}

static int compare_cohorts(const void *left, const void *right) {
    const json_t *a = *(json_t *const *)left, *b = *(json_t *const *)right;
    if (size_of(a) != size_of(b))
        return size_of(a) > size_of(b) ? -1 : 1;
    return strcmp(member_string(a, "key"), member_string(b, "key"));
}

json_t *cohorts_to_view(json_t *cohorts, size_t min_size) {
    AUTO_FREE json_t **sorted = xcalloc(json_object_size(cohorts) + 1, sizeof(json_t *));
    size_t count = 0;
    const char *key;
    json_t *cohort;
    json_object_foreach(cohorts, key, cohort) {
        if (size_of(cohort) >= min_size)
            sorted[count++] = cohort;
    }
    qsort(sorted, count, sizeof(json_t *), compare_cohorts);
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        size_t size = size_of(sorted[i]);
        json_object_update_new(sorted[i],
                               json_pack("{sI sb si}", "count", (json_int_t)size, "several",
                                         size > 1, "width", percent_of(size, size_of(*sorted))));
        json_array_append(list, sorted[i]);
    }
    return list;
}

json_t *list_fold(json_t *list) {
    size_t count = json_array_size(list);
    if (count >= FOLD_AFTER + MIN_FOLDED) {
        put(json_array_get(list, FOLD_AFTER), "folds",
            json_integer((json_int_t)count - FOLD_AFTER));
        put(json_array_get(list, count - 1), "ends_fold", json_true());
    }
    return list;
}
