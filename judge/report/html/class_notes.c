#include "report/clusters.h"
#include "report/html/class.h"
#include "report/html/work_page.h"

#define MAX_NAMES_IN_TITLE 3

static json_t *label_of(const json_t *students, const char *id) {
    return json_object_get(json_object_get(students, id), "student");
}

// The files among which the teacher is asked to choose, each with its address.
static json_t *candidates_to_view(const json_t *student, const char *problem) {
    const char *href = member_string(json_object_get(student, "student"), "href");
    const json_t *cells = json_object_get(student, "cells"), *names = NULL;
    for (size_t i = 0; i < json_array_size(cells); i++)
        if (equal(member_string(json_array_get(cells, i), "problem"), problem))
            names = json_object_get(json_array_get(cells, i), "candidates");
    json_t *list = json_array();
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        AUTO_FREE char *address = work_href(href, name);
        json_array_append_new(list, json_pack("{ss ss}", "name", name, "href", address));
    }
    return list;
}

static void todo_item_to_view(json_t *item, const json_t *students) {
    const char *id = member_string(item, "id");
    const json_t *texts = json_object_get(item, "lines");
    json_t *lines = json_array();
    for (size_t i = 0; i < json_array_size(texts); i++)
        json_array_append_new(
            lines, json_pack("{sO sb}", "text", json_array_get(texts, i), "is_alternative", i > 0));
    put(item, "lines", lines);
    put(item, "candidates",
        candidates_to_view(json_object_get(students, id), member_string(item, "problem")));
    json_object_set(item, "student", label_of(students, id));
}

json_t *todo_to_view(const json_t *todo, const json_t *students) {
    json_t *sections = json_deep_copy(todo);
    for (size_t i = 0; i < json_array_size(sections); i++) {
        json_t *items = list_fold(json_object_get(json_array_get(sections, i), "items"));
        for (size_t j = 0; j < json_array_size(items); j++)
            todo_item_to_view(json_array_get(items, j), students);
    }
    return sections;
}

// The second side of a match with known work is no student of this class, whatever it is called.
static json_t *sides_to_view(const json_t *pair, const json_t *students, bool is_known) {
    json_t *sides = json_deep_copy(json_object_get(pair, "sides")), *side;
    size_t i;
    json_array_foreach(sides, i, side) {
        const char *id = member_string(side, "id");
        put(side, "label",
            is_known && i ? student_label(id, member_string(side, "name"), "")
                          : json_incref(label_of(students, id)));
    }
    return sides;
}

static json_t *cluster_to_view(const json_t *cluster, const json_t *best, const json_t *students,
                               bool is_known) {
    const json_t *ids = json_object_get(cluster, "members");
    size_t count = json_array_size(ids), named = MIN(count, MAX_NAMES_IN_TITLE);
    json_t *members = json_array(), *title = json_array();
    for (size_t i = 0; i < count; i++) {
        json_t *label = label_of(students, json_string_value(json_array_get(ids, i)));
        json_array_append_new(members,
                              json_pack("{sO* sO*}", "label", label, "match",
                                        json_array_get(json_object_get(cluster, "percents"), i)));
        if (i < named)
            json_array_append_new(title, json_pack("{sO* ss}", "label", label, "joint",
                                                   !i               ? ""
                                                   : i + 1 == count ? " and "
                                                                    : ", "));
    }
    json_t *percent = json_object_get(best, "percent"), *least = json_object_get(cluster, "least");
    json_t *view = json_pack("{sO so so so*}", "percent", percent, "title", title, "members",
                             members, "sides", sides_to_view(best, students, is_known));
    bool is_crowd = count + is_known > 2, has_sides = json_object_get(view, "sides");
    put(view, "least", json_equal(least, percent) ? NULL : json_incref(least));
    put(view, "unnamed", count > named ? json_integer((json_int_t)(count - named)) : NULL);
    put(view, "known", is_known ? json_incref(json_object_get(best, "b")) : NULL);
    put(view, "lists_members", json_boolean(is_crowd || !has_sides));
    put(view, "has_best", json_boolean(is_crowd && has_sides));
    return view;
}

static json_t *findings_to_view(const json_t *similar, const json_t *students, bool is_known) {
    const json_t *pairs = json_object_get(similar, is_known ? "known" : "pairs"), *cluster;
    json_auto_t *clusters = (is_known ? clusters_of_matches : clusters_of_pairs)(pairs);
    json_t *views = json_array();
    size_t i;
    json_array_foreach(clusters, i, cluster) {
        const json_t *best = json_array_get(pairs, (size_t)member_number(cluster, "pair"));
        json_array_append_new(views, cluster_to_view(cluster, best, students, is_known));
    }
    return json_pack("{so sb ss}", "clusters", list_fold(views), "is_known", is_known, "note",
                     member_string(similar, is_known ? "known_note" : "note"));
}

json_t *similar_to_view(const json_t *similar, const json_t *students) {
    json_t *among_class = findings_to_view(similar, students, false), *labels = json_array(), *id;
    size_t i;
    json_array_foreach(json_object_get(similar, "too_long"), i, id) {
        json_array_append(labels, label_of(students, json_string_value(id)));
    }
    put(among_class, "too_long",
        json_pack("{sI so}", "count", (json_int_t)json_array_size(labels), "students", labels));
    if (!json_array_size(labels))
        json_object_del(among_class, "too_long");
    bool has_known = json_object_get(similar, "known") || json_object_get(similar, "known_note");
    return json_pack("[o o*]", among_class,
                     has_known ? findings_to_view(similar, students, true) : NULL);
}
