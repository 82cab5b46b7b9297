#include "grading/assignment.h"

#include <unistd.h>

#include "base/files.h"
#include "base/json.h"
#include "grading/download/names.h"
#include "grading/roster/roster.h"
#include "problem/problem.h"
#include "problem/schema.h"

#define MAX_POINTS 1000000
#define MAX_MARKS 64
#define MAX_GRACE_MINUTES (7 * 24 * 60)
#define MAX_TRIES_PER_HOUR 1000000

bool is_assignment_file(const char *path) {
    return name_ending(path, WORDS(".json")) && !equal(path_name(path), PROBLEM_FILE) &&
           !is_folder(path);
}

// Leaves `number` alone if the key is absent.
static bool read_amount(const struct node *node, double most, double *number, struct error *error) {
    if (!node->json)
        return true;
    if (!refuse_quoted(node, error))
        return false;
    *number = score_round(json_number_value(node->json));
    return (*number > 0 && *number <= most) ||
           node_fail(node, error, "must be a number above 0, and at most %.0f", most);
}

static bool read_problem_name(const struct node *node, const char *folder, char **problem,
                              struct error *error) {
    AUTO_FREE char *number = xformat("%lld", (long long)json_integer_value(node->json));
    const char *name = number;
    if (!json_is_integer(node->json) && !read_string(node, &name, error))
        return false;
    AUTO_FREE char *path = path_join(folder, name);
    *problem = xstrdup(strchr(name, '/') || access(path, F_OK) == 0 ? path : name);
    return true;
}

static bool read_part(const struct node *node, const char *folder, struct planned_part *part,
                      struct error *error) {
    if (json_is_string(node->json) || json_is_integer(node->json))
        return read_problem_name(node, folder, &part->problem, error);
    if (!read_object(node, WORDS("problem", "files", "points"), error))
        return false;
    const struct node name = node_member(node, "problem"), files = node_member(node, "files");
    const struct node points = node_member(node, "points");
    if (!read_problem_name(&name, folder, &part->problem, error))
        return false;
    return read_strings(&files, &part->files, error) &&
           read_amount(&points, MAX_POINTS, &part->points, error);
}

static bool read_mark(const struct node *node, json_t *marks, struct error *error) {
    const struct node name = node_member(node, "name"), points = node_member(node, "points");
    const char *text;
    double most = 0;
    if (!read_object(node, WORDS("name", "points"), error) || !read_string(&name, &text, error))
        return false;
    AUTO_FREE char *key = alias_key(text);
    if (!*key || strpbrk(text, "\r\n"))
        return node_fail(&name, error, "must be a word or a few, such as \"style\"");
    if (!points.json)
        return node_fail(&points, error, "is required: the most that you give for it");
    if (!read_amount(&points, MAX_POINTS, &most, error))
        return false;
    json_array_append_new(marks,
                          json_pack("{ss so}", "name", text, "max_score", score_to_json(most)));
    return true;
}

static bool read_marks(const struct node *root, struct assignment_file *file, struct error *error) {
    const struct node marks = node_member(root, "marks");
    if (!marks.json)
        return true;
    if (!json_is_array(marks.json) || json_array_size(marks.json) > MAX_MARKS)
        return node_fail(
            &marks, error,
            "must list at most %d marks, as in [{\"name\": \"style\", \"points\": 20}]", MAX_MARKS);
    file->marks = json_array();
    for (size_t i = 0; i < json_array_size(marks.json); i++) {
        const struct node item = node_item(&marks, i);
        if (!read_mark(&item, file->marks, error))
            return false;
    }
    return true;
}

static bool read_late_policy(const struct node *node, struct late_policy *late,
                             struct error *error) {
    if (!read_object(node, WORDS("percent", "per", "max", "grace_minutes"), error))
        return false;
    const struct node percent = node_member(node, "percent"), per = node_member(node, "per");
    const struct node max = node_member(node, "max"), grace = node_member(node, "grace_minutes");
    int64_t minutes = 0;
    if (grace.json && !read_integer(&grace, (struct range){0, MAX_GRACE_MINUTES}, &minutes, error))
        return false;
    size_t unit;
    *late = (struct late_policy){.max = 100, .per_day = per.json, .grace_minutes = (int)minutes};
    if (grace.json && json_object_size(node->json) == 1)
        return true;
    if (!percent.json)
        return node_fail(&percent, error,
                         "is required: the share of the points that late work loses");
    if (per.json && !read_choice(&per, WORDS("day"), &unit, error))
        return false;
    bool is_free = json_is_number(percent.json) && json_number_value(percent.json) == 0;
    return (is_free || read_amount(&percent, 100, &late->percent, error)) &&
           read_amount(&max, 100, &late->max, error);
}

static bool read_deadline(const struct node *root, struct assignment_file *file,
                          struct error *error) {
    const struct node due = node_member(root, "due"), named = node_member(root, "timezone");
    const char *zone = json_string_value(named.json), *text = json_string_value(due.json);
    if (named.json && !(zone && strlen(zone) < sizeof file->zone.name && is_time_zone(zone)))
        return node_fail(&named, error,
                         "must be a zone like \"America/New_York\", from the package tzdata");
    file->due_instant = text && !zone ? due_instant(text) : 0;
    if (due.json && !(text && parse_due(text, zone, &file->due)))
        return node_fail(&due, error,
                         "must be a time like \"2026-03-08T23:59\" or \"2026-03-08T23:59-05:00\"");
    snprintf(file->zone.name, sizeof file->zone.name, "%s", zone ? zone : "");
    file->zone.has_offset = file->due_instant;
    file->zone.offset = file->due_instant ? (int)(file->due - file->due_instant) : 0;
    return true;
}

static bool read_tries(const struct node *root, int *per_hour, struct error *error) {
    const struct node tries = node_member(root, "tries"), rate = node_member(&tries, "per_hour");
    int64_t number = DEFAULT_TRIES_PER_HOUR;
    if (tries.json && !read_object(&tries, WORDS("per_hour"), error))
        return false;
    if (rate.json && !read_integer(&rate, (struct range){1, MAX_TRIES_PER_HOUR}, &number, error))
        return false;
    *per_hour = (int)number;
    return true;
}

static bool read_terms(const struct node *root, struct assignment_file *file, struct error *error) {
    const struct node title = node_member(root, "title"), seed = node_member(root, "seed");
    const struct node late = node_member(root, "late");
    const char *text = NULL;
    if (title.json && !read_string(&title, &text, error))
        return false;
    file->title = text ? xstrdup(text) : NULL;
    file->has_seed = seed.json;
    if (seed.json && !read_integer(&seed, (struct range){.high = INT64_MAX}, &file->seed, error))
        return false;
    return read_deadline(root, file, error) && read_tries(root, &file->tries_per_hour, error) &&
           (!late.json || read_late_policy(&late, &file->late, error));
}

static bool read_root(const json_t *json, const char *folder, struct assignment_file *file,
                      struct error *error) {
    const struct node root = {.json = json}, problems = node_member(&root, "problems");
    if (!read_object(
            &root, WORDS("title", "seed", "problems", "marks", "due", "timezone", "late", "tries"),
            error))
        return false;
    if (!json_array_size(problems.json))
        return node_fail(&problems, error, "must list the problems, as in [{\"problem\": \"64\"}]");
    for (size_t i = 0; i < json_array_size(problems.json); i++) {
        const struct node item = node_item(&problems, i);
        if (!read_part(&item, folder, PUSH(file->parts, file->count), error))
            return false;
    }
    return read_marks(&root, file, error) && read_terms(&root, file, error);
}

bool assignment_file_read(const char *path, struct assignment_file *file, struct error *error) {
    json_auto_t *json = problem_json_read(path, error);
    if (!json)
        return false;
    AUTO_FREE char *folder = path_parent(path);
    return read_root(json, folder, file, error) || fail_in_json_file(path, error);
}

void assignment_file_free(struct assignment_file *file) {
    for (size_t i = 0; i < file->count; i++) {
        free(file->parts[i].problem);
        strings_free(&file->parts[i].files);
    }
    free(file->parts);
    free(file->title);
    json_decref(file->marks);
}
