#include "grading/results/merge.h"

#include <limits.h>

#include "base/files.h"
#include "base/lines.h"
#include "grading/download/blob_file.h"
#include "grading/results/row.h"
#include "grading/results/write.h"
#include "grading/roster/read.h"

#define MAX_MISSING_SHOWN 20

struct stored_student {
    char *id;
    struct span record; // [rows, sources]
};

struct merging {
    json_t *manifest; // of the first folder
    const char *first_path;
    const char **holders; // the folder of each shard, or NULL
    struct roster roster;
    struct blob_file blob_file;
    struct stored_student *students;
    size_t count;
};

static void merging_free(struct merging *merging) {
    for (size_t i = 0; i < merging->count; i++)
        free(merging->students[i].id);
    free(merging->students);
    free(merging->holders);
    json_decref(merging->manifest);
    roster_free(&merging->roster);
    blob_file_close(&merging->blob_file);
}

static int integer_in(const json_t *manifest, const char *key) {
    json_int_t number = json_integer_value(json_object_get(manifest, key));
    return number < 0 || number > INT_MAX ? 0 : (int)number;
}

static bool fail_damaged(const char *path, struct error *error) {
    return fail(error, ERROR_INPUT, "the results in %s are damaged; grade that shard again", path);
}

static bool adopt_first(struct merging *merging, const char *path, json_t *manifest,
                        struct error *error) {
    merging->manifest = json_incref(manifest);
    merging->first_path = path;
    merging->holders = xcalloc(integer_in(manifest, "shards"), sizeof *merging->holders);
    AUTO_FREE char *roster = path_join(path, ROSTER_FILE);
    return !json_is_true(json_object_get(manifest, "roster")) ||
           roster_read(roster, json_string_value(json_object_get(manifest, "column")),
                       &merging->roster, error);
}

static bool admit_shard(struct merging *merging, const char *path, json_t *manifest,
                        struct error *error) {
    if (!manifest)
        return fail(error, ERROR_INPUT, "%s is unfinished; run its `judge grade` again", path);
    if (integer_in(manifest, "format") != MANIFEST_FORMAT)
        return fail(error, ERROR_INPUT, "%s was written by another version of the judge", path);
    const struct shard shard = {integer_in(manifest, "shard"), integer_in(manifest, "shards")};
    if (shard.index < 1 || shard.index > shard.count || shard.count > MAX_SHARDS ||
        !json_array_size(json_object_get(manifest, "problems")) ||
        !json_is_array(json_object_get(manifest, "warnings")))
        return fail_damaged(path, error);
    if (!merging->manifest && !adopt_first(merging, path, manifest, error))
        return false;
    if (shard.count != integer_in(merging->manifest, "shards"))
        return fail(error, ERROR_INPUT, "%s is one of %d shards, but %s is one of %d", path,
                    shard.count, merging->first_path, integer_in(merging->manifest, "shards"));
    if (!equal(member_string(manifest, "class"), member_string(merging->manifest, "class")))
        return fail(error, ERROR_INPUT,
                    "%s and %s differ in their problems, options, submissions, roster or judge",
                    merging->first_path, path);
    const char **holder = &merging->holders[shard.index - 1];
    if (*holder)
        return fail(error, ERROR_INPUT, "%s and %s are both shard %d/%d", *holder, path,
                    shard.index, shard.count);
    *holder = path;
    return true;
}

static bool store_students(struct merging *merging, const char *path, int count,
                           struct error *error) {
    AUTO_FREE char *results_path = path_join(path, RESULTS_FILE);
    AUTO_FREE char *sources_path = path_join(path, SOURCES_FILE);
    AUTO_LINES struct lines results = lines_open(results_path), sources = lines_open(sources_path);
    size_t problem_count = json_array_size(json_object_get(merging->manifest, "problems"));
    for (int i = 0; i < count; i++) {
        json_auto_t *rows = json_array();
        for (size_t j = 0; j < problem_count; j++)
            json_array_append_new(rows, lines_next_json(&results));
        json_auto_t *record = json_pack("[Oo]", rows, lines_next_json(&sources));
        if (!record || json_array_size(rows) != problem_count || !*rows_student(rows, "id"))
            return fail_damaged(path, error);
        AUTO_BUFFER struct buffer text = {0};
        buffer_add_json(&text, record);
        struct stored_student *student = PUSH(merging->students, merging->count);
        student->id = xstrdup(rows_student(rows, "id"));
        if (!blob_file_add(&merging->blob_file, &text, &student->record, error))
            return false;
    }
    return !lines_next(&results) || fail_damaged(path, error);
}

static bool add_shard(struct merging *merging, const char *path, struct error *error) {
    AUTO_FOLDER struct folder folder = {0};
    if (!folder_open_to_read(path, &folder, error))
        return false;
    AUTO_FREE char *manifest_path = path_join(path, MANIFEST_FILE);
    json_auto_t *manifest = json_load_file(manifest_path, 0, NULL);
    return admit_shard(merging, path, manifest, error) &&
           store_students(merging, path, integer_in(manifest, "students"), error);
}

static bool check_complete(const struct merging *merging, struct error *error) {
    AUTO_BUFFER struct buffer missing = {0};
    int count = integer_in(merging->manifest, "shards"), found = 0;
    for (int i = 0; i < count; i++)
        if (!merging->holders[i] && ++found <= MAX_MISSING_SHOWN)
            buffer_printf(&missing, "%s%d/%d", found > 1 ? ", " : "", i + 1, count);
    return !found || fail(error, ERROR_INPUT, "missing shard%s: %s%s", found > 1 ? "s" : "",
                          missing.data, found > MAX_MISSING_SHOWN ? " and more" : "");
}

static bool check_apart(const struct strings *shards, const char *out, struct error *error) {
    AUTO_FREE char *target = realpath(out, NULL);
    for (size_t i = 0; target && i < shards->count; i++) {
        AUTO_FREE char *shard = realpath(shards->items[i], NULL);
        if (shard && equal(shard, target))
            return fail(error, ERROR_INPUT, "--out %s is also among the folders to merge", out);
    }
    return true;
}

static bool read_student(size_t index, void *context, json_t *rows, json_t *sources,
                         struct error *error) {
    const struct merging *merging = context;
    AUTO_BUFFER struct buffer text = {0};
    if (!blob_file_read(&merging->blob_file, merging->students[index].record, &text, error))
        return false;
    json_auto_t *record = json_loadb(text.data, text.length, 0, NULL);
    json_array_extend(rows, json_array_get(record, 0));
    json_array_extend(sources, json_array_get(record, 1));
    return true;
}

static int compare_students(const void *a, const void *b) {
    return strcmp(((const struct stored_student *)a)->id, ((const struct stored_student *)b)->id);
}

json_t *merge_shards(const struct strings *shards, const char *out, struct error *error) {
    AUTO(merging_free) struct merging merging = {0};
    if (!check_apart(shards, out, error) || !blob_file_open(&merging.blob_file, error))
        return NULL;
    for (size_t i = 0; i < shards->count; i++)
        if (!add_shard(&merging, shards->items[i], error))
            return NULL;
    AUTO_FOLDER struct folder folder = {0};
    if (!check_complete(&merging, error) || !folder_open_to_write(out, &folder, error))
        return NULL;
    if (merging.count)
        qsort(merging.students, merging.count, sizeof *merging.students, compare_students);
    const struct publication publication = {
        .folder = &folder,
        .problems = json_object_get(merging.manifest, "problems"),
        .roster = &merging.roster,
        .shard = {1, 1},
        .class_key = member_string(merging.manifest, "class"),
        .warnings = json_object_get(merging.manifest, "warnings"),
        .student_count = merging.count,
        .read_student = read_student,
        .context = &merging,
    };
    json_t *summary = publish(&publication, error);
    json_object_set(
        summary, "reused",
        json_object_get(json_object_get(summary, "statuses"), row_status_name(ROW_GRADED)));
    return summary;
}
