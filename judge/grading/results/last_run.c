#include "grading/results/results.h"

#include <limits.h>

#include "base/files.h"
#include "grading/download/names.h"

// What a later run builds on. The journal and the last comparison can be made again.
#define SEALED_FILES                                                                               \
    WORDS(SOURCES_FILE, JUDGED_ROWS_FILE, ROSTER_FILE, UPLOADS_FILE, TOTALS_FILE, WRITTEN_FILE,    \
          OUTCOMES_FILE, SCORES_FILE)

json_t *last_run_seal(const struct folder *folder) {
    json_t *seal = json_object();
    for (const char *const *name = SEALED_FILES; *name; name++) {
        const struct hash digest = folder_digest(folder, *name);
        if (*digest.hex)
            put(seal, *name, json_string(digest.hex));
    }
    return seal;
}

static const char *find_damage(const struct folder *folder, const struct last_run *last) {
    json_t *seal = json_object_get(last->manifest, "seal"), *digest;
    if (!seal)
        return MANIFEST_FILE;
    const char *name;
    json_object_foreach(seal, name, digest) {
        if (!equal(folder_digest(folder, name).hex, member_string(seal, name)))
            return name;
    }
    return last->outcomes ? NULL : OUTCOMES_FILE;
}

static int count_in(const json_t *manifest, const char *key) {
    json_int_t number = json_integer_value(json_object_get(manifest, key));
    return number < 0 || number > INT_MAX ? 0 : (int)number;
}

bool last_run_open(const struct folder *folder, struct last_run *last, struct error *error) {
    json_auto_t *manifest = folder_get_json(folder, MANIFEST_FILE);
    json_int_t format = json_integer_value(json_object_get(manifest, "format"));
    if (format > MANIFEST_FORMAT)
        return fail(error, ERROR_INPUT, "%s was written by a later version of the judge",
                    folder->path);
    *last = (struct last_run){.path = folder->path,
                              .format = (int)format,
                              .manifest = format < 1 ? NULL : json_incref(manifest),
                              .outcomes = folder_get_json(folder, OUTCOMES_FILE),
                              .uploads = folder_get_json(folder, UPLOADS_FILE)};
    last->shard =
        (struct shard){count_in(last->manifest, "shard"), count_in(last->manifest, "shards")};
    last->student_count = count_in(last->manifest, "students");
    last->has_roster = json_is_true(json_object_get(last->manifest, "roster"));
    last->was_exam = json_is_true(json_object_get(last->manifest, "exam"));
    if (format == MANIFEST_FORMAT)
        last->damaged_file = find_damage(folder, last);
    else if (last->manifest)
        return upgrade_last_run(folder, last, error);
    for (const char *const *name = WORDS(MANIFEST_FILE, SOURCES_FILE, RESULTS_FILE, GRADES_FILE);
         !last->manifest && *name; name++)
        if (folder_has(folder, *name))
            last->damaged_file = MANIFEST_FILE;
    return true;
}

void last_run_free(struct last_run *last) {
    json_decref(last->manifest);
    json_decref(last->outcomes);
    json_decref(last->uploads);
    scratch_remove(&last->upgraded);
}

// The rows have it too, which serves where the manifest does not.
bool last_run_seed(const struct last_run *last, uint64_t *seed) {
    AUTO_LINES struct lines lines = lines_open_in(last->path, JUDGED_ROWS_FILE);
    json_auto_t *holder = last->manifest ? json_incref(last->manifest) : lines_next_json(&lines);
    while (holder && !json_is_integer(json_object_get(holder, "seed"))) {
        json_decref(holder);
        holder = lines_next_json(&lines);
    }
    if (holder)
        *seed = (uint64_t)json_integer_value(json_object_get(holder, "seed"));
    return holder;
}

// Whether `now` lacks a key that is true in `before`, or with `counts_all` any of its keys.
static bool lacks_any(json_t *before, const json_t *now, bool counts_all) {
    const char *key;
    const json_t *value;
    json_object_foreach(before, key, value) {
        if ((counts_all || json_is_true(value)) && !json_object_get(now, key))
            return true;
    }
    return false;
}

// A newer version in a whole download is no loss. An older one is, and so is any in place of what
// --add brought.
static bool loses_work(const struct brief *before, const struct brief *now) {
    return lacks_any(json_object_get(before->work, "answered"),
                     json_object_get(now->work, "answered"), true) ||
           lacks_any(before->contents, now->contents,
                     handin_precedes(&now->newest, &before->newest));
}

static char *key_of_work(const struct brief *brief) {
    return xformat("%s %s", member_string(brief->work, "all"), brief->name);
}

// Another roster may give a student another id. Their name and their files then tell them.
static void list_losers(const struct records *before, const struct records *now,
                        struct strings *losers) {
    json_auto_t *arrivals = json_object();
    for (size_t i = 0; i < now->count; i++) {
        const struct stored_record *old = records_find(before, now->items[i].id);
        AUTO_FREE char *key = key_of_work(&now->items[i].brief);
        if (!old || !json_object_size(json_object_get(old->brief.work, "files")))
            put(arrivals, key, json_integer((json_int_t)i));
    }
    for (const struct stored_record *old = before->items;
         old && old < before->items + before->count; old++) {
        const struct stored_record *stored = records_find(now, old->id);
        if (!loses_work(&old->brief, stored ? &stored->brief : &(struct brief){0}))
            continue;
        AUTO_FREE char *key = key_of_work(&old->brief);
        const json_t *place = json_object_get(arrivals, key);
        if (!place || loses_work(&old->brief, &now->items[json_integer_value(place)].brief))
            strings_add(losers, old->id);
        json_object_del(arrivals, key);
    }
}

static char *describe_loss(const struct strings *ids, const char *backup) {
    AUTO_FREE char *names = names_list_some(ids);
    return xformat("work of %zu student%s (%s) was in the last run, but is not in this one. The "
                   "last results are copied to %s; copy what is in it back to undo this run. Only "
                   "--add, with the same problems, keeps earlier work",
                   ids->count, ids->count == 1 ? "" : "s", names, backup);
}

bool last_run_protect(struct folder *folder, const struct last_run *last,
                      const struct records *before, const struct records *now,
                      struct error *error) {
    AUTO_STRINGS struct strings losers = {0};
    list_losers(before, now, &losers);
    if (!losers.count && !last->damaged_file && !last->why_back_up)
        return true;
    if (!folder_back_up(folder, error))
        return false;
    if (last->damaged_file)
        strings_take(&folder->warnings,
                     xformat("the last results are damaged (%s), so they are copied to %s",
                             last->damaged_file, folder->backup));
    if (losers.count)
        strings_take(&folder->warnings, describe_loss(&losers, folder->backup));
    else if (!last->damaged_file)
        strings_take(&folder->warnings,
                     xformat("%s, so they are copied to %s", last->why_back_up, folder->backup));
    folder->replaces_edits = last->why_back_up || last->damaged_file;
    return true;
}

bool last_run_roster(const struct folder *folder, const struct last_run *last, const char *column,
                     struct roster *roster, struct error *error) {
    AUTO_FREE char *path = path_join(folder->path, ROSTER_FILE);
    const char *last_column = json_string_value(json_object_get(last->manifest, "column"));
    return roster_read(path, column ? column : last_column, roster, error);
}
