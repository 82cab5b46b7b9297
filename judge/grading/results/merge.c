#include "grading/results/results.h"

#include "base/files.h"
#include "grading/download/names.h"
#include "grading/results/journal.h"
#include "grading/results/work_files.h"
#include "grading/similarity/similarity.h"

#define MAX_MISSING_SHOWN 20

struct merging {
    // Of the first folder.
    json_t *manifest;
    const char *first_path;
    bool is_upgraded;
    int shard_count;
    struct outline outline;

    const char **holders; // the folder of each shard, or NULL
    struct roster roster;
    struct records records;
};

static void merging_free(struct merging *merging) {
    free(merging->holders);
    outline_free(&merging->outline);
    json_decref(merging->manifest);
    roster_free(&merging->roster);
    records_free(&merging->records);
}

static bool fail_damaged(const char *path, struct error *error) {
    return fail(error, ERROR_INPUT, "the results in %s are damaged; grade that shard again", path);
}

static bool check_alike(const struct merging *merging, const char *path,
                        const struct last_run *last, struct error *error) {
    const json_t *first = merging->manifest, *manifest = last->manifest;
    if (equal(member_string(manifest, "class"), member_string(first, "class")))
        return true;
    bool knows_cause = !merging->is_upgraded && !last->upgraded;
    if (knows_cause &&
        !json_equal(json_object_get(first, "downloads"), json_object_get(manifest, "downloads")))
        return fail(error, ERROR_INPUT,
                    "%s and %s differ in their submissions; give every shard the same downloads, "
                    "in the same order, the first of them without --add",
                    merging->first_path, path);
    json_int_t seed = json_integer_value(json_object_get(first, "seed"));
    if (knows_cause && seed != json_integer_value(json_object_get(manifest, "seed")))
        return fail(error, ERROR_INPUT,
                    "%s and %s differ in their seeds; grade the second again with --seed "
                    "%" JSON_INTEGER_FORMAT,
                    merging->first_path, path, seed);
    return fail(error, ERROR_INPUT,
                "%s and %s differ in their problems, options, submissions, roster or judge",
                merging->first_path, path);
}

static bool admit_shard(struct merging *merging, const struct folder *folder,
                        const struct last_run *last, struct error *error) {
    const char *path = folder->path;
    json_t *manifest = last->manifest;
    const struct shard shard = last->shard;
    if (shard.index < 1 || shard.index > shard.count || shard.count > MAX_SHARDS ||
        !json_array_size(json_object_get(manifest, "problems")) ||
        !json_is_array(json_object_get(manifest, "warnings")))
        return fail_damaged(path, error);
    if (!merging->manifest) {
        merging->manifest = json_incref(manifest);
        merging->first_path = path;
        merging->is_upgraded = last->upgraded;
        merging->shard_count = shard.count;
        merging->outline = outline_parse(manifest);
        merging->holders = xcalloc(shard.count, sizeof *merging->holders);
        if (last->has_roster && !last_run_roster(folder, last, NULL, &merging->roster, error))
            return false;
    }
    if (shard.count != merging->shard_count)
        return fail(error, ERROR_INPUT, "%s is one of %d shards, but %s is one of %d", path,
                    shard.count, merging->first_path, merging->shard_count);
    if (!check_alike(merging, path, last, error))
        return false;
    const char **holder = &merging->holders[shard.index - 1];
    if (*holder)
        return fail(error, ERROR_INPUT, "%s and %s are both shard %d/%d", *holder, path,
                    shard.index, shard.count);
    *holder = path;
    return true;
}

// A shard that was copied only in part lacks some.
static size_t count_rows(const char *folder) {
    AUTO_LINES struct lines lines = lines_open_in(folder, RESULTS_FILE);
    size_t count = 0;
    while (lines_next(&lines))
        count++;
    return count;
}

static bool take_students(struct merging *merging, const char *path, const struct last_run *last,
                          struct error *error) {
    AUTO_RECORD_READER struct record_reader reader = record_reader_open(last->path);
    int count = last->student_count;
    size_t problem_count = merging->outline.count;
    if (count_rows(path) != problem_count * count)
        return fail_damaged(path, error);
    for (;; count--) {
        json_auto_t *record = record_reader_next(&reader);
        if (!record)
            return (count == 0 && !reader.is_damaged) || fail_damaged(path, error);
        if (json_array_size(json_object_get(record, "rows")) != problem_count)
            return fail_damaged(path, error);
        if (!records_add(&merging->records, record, error))
            return false;
    }
}

static bool add_shard(struct merging *merging, const char *path, struct error *error) {
    AUTO_FOLDER struct folder folder = {0};
    AUTO_LAST_RUN struct last_run last = {0};
    if (!folder_open_to_read(path, &folder, error) || !last_run_open(&folder, &last, error))
        return false;
    if (!last.manifest || folder_is_unfinished(&folder))
        return fail(error, ERROR_INPUT, "%s is unfinished; run its `judge grade` again", path);
    if (last.damaged_file)
        return fail_damaged(path, error);
    return admit_shard(merging, &folder, &last, error) &&
           take_students(merging, path, &last, error);
}

static bool check_complete(const struct merging *merging, struct error *error) {
    AUTO_BUFFER struct buffer missing = {0};
    int count = merging->shard_count, found = 0;
    for (int i = 0; merging->holders && i < count; i++)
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

// Merging judges nothing, so a file can be picked only from those that its shard judged.
static bool pick_file(json_t *record, const struct adjustments *adjustments,
                      const struct adjustment *pick, struct error *error) {
    json_t *rows = json_object_get(record, "rows"), *choice, *best = NULL;
    enum name_match best_match = NAME_DIFFERS;
    size_t i, ties = 0;
    json_array_foreach(json_object_get(record, "choices"), i, choice) {
        if (pick->problem != WHOLE_ASSIGNMENT &&
            pick->problem != (size_t)member_number(choice, "problem"))
            continue;
        enum name_match match = name_match(member_string(choice, "file"), pick->file);
        ties += match == best_match;
        if (match > best_match) {
            best = choice;
            best_match = match;
            ties = 0;
        }
    }
    if (best && !ties) {
        size_t problem = (size_t)member_number(best, "problem");
        json_array_set(rows, problem, json_object_get(best, "row"));
        json_array_set(json_object_get(record, "listings"), problem,
                       json_object_get(best, "listing"));
        return true;
    }
    const json_t *row;
    json_array_foreach(rows, i, row) {
        if ((pick->problem == i || pick->problem == WHOLE_ASSIGNMENT) &&
            name_match(member_string(row, "submission"), pick->file))
            return true;
    }
    return adjustment_fail(adjustments, pick, error,
                           "%s is not one of the files that the class report offers for %s; to "
                           "judge another, run `judge grade` on this folder",
                           pick->file, pick->student);
}

static bool resolve_adjustments(struct merging *merging, struct adjustments *adjustments,
                                struct error *error) {
    struct records *records = &merging->records;
    json_auto_t *names = json_object();
    for (size_t i = 0; i < records->count; i++)
        put(names, records->items[i].id, json_string(records->items[i].brief.name));
    if (!adjustments_resolve(adjustments, names, &merging->roster, error))
        return false;
    for (size_t i = 0; i < records->count; i++) {
        json_auto_t *record = records_get(records, i, error);
        if (!record)
            return false;
        for (size_t j = 0; j < adjustments->count; j++)
            if (adjustment_picks_for(&adjustments->items[j], records->items[i].id) &&
                !pick_file(record, adjustments, &adjustments->items[j], error))
                return false;
        if (json_object_del(record, "choices") == 0 && !records_replace(records, i, record, error))
            return false;
    }
    return true;
}

// With their journals, a later `judge grade` on the merged folder judges only what changed.
static bool join_journals_and_copies(const struct strings *shards, struct folder *folder,
                                     struct error *error) {
    AUTO_FREE char *path = path_join(folder->path, JOURNAL_FILE);
    AUTO_JOURNAL struct journal journal = {0};
    if (!journal_open(path, &journal, error))
        return false;
    for (size_t i = 0; i < shards->count; i++) {
        AUTO_FREE char *other = path_join(shards->items[i], JOURNAL_FILE);
        if (!journal_absorb(&journal, other, error) ||
            !work_files_absorb(folder, shards->items[i], error))
            return false;
    }
    return true;
}

json_t *merge_shards(const struct strings *shards, const char *out, const struct strings *against,
                     bool overwrite, struct error *error) {
    AUTO(merging_free) struct merging merging = {0};
    if (!check_apart(shards, out, error))
        return NULL;
    for (size_t i = 0; i < shards->count; i++)
        if (!add_shard(&merging, shards->items[i], error))
            return NULL;
    AUTO_FOLDER struct folder folder = {0};
    AUTO_LAST_RUN struct last_run last = {0};
    if (!check_complete(&merging, error) ||
        !known_work_note(against, out, merging.manifest, error) ||
        !folder_open_to_write(out, &folder, error) || !last_run_open(&folder, &last, error))
        return NULL;
    json_object_del(merging.manifest, "census");
    records_sort(&merging.records);
    AUTO_ADJUSTMENTS struct adjustments adjustments = {.separator = ','};
    if (!adjustments_read(&folder, &merging.outline, &adjustments, error))
        return NULL;
    if (!resolve_adjustments(&merging, &adjustments, error) ||
        !join_journals_and_copies(shards, &folder, error))
        return NULL;
    const struct publication publication = {
        .folder = &folder,
        .last = &last,
        .about = merging.manifest,
        .outline = &merging.outline,
        .roster = &merging.roster,
        .adjustments = &adjustments,
        .records = &merging.records,
        .shard = {.index = 1, .count = 1},
        .overwrite = overwrite || json_is_true(json_object_get(merging.manifest, "overwrite")),
    };
    json_t *summary = publish(&publication, error);
    json_object_set(summary, "reused",
                    json_object_get(json_object_get(summary, "statuses"), "graded"));
    return summary;
}
