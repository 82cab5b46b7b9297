#include "grading/results/last_run.h"

#include "base/files.h"
#include "grading/download/names.h"
#include "grading/matching/handin.h"
#include "grading/results/row.h"
#include "grading/roster/roster.h"
#include "grading/roster/upload.h"

// What a later run builds on. The journal and the last comparison can be made again.
#define SEALED_FILES                                                                               \
    WORDS(SOURCES_FILE, JUDGED_ROWS_FILE, ROSTER_FILE, UPLOADS_FILE, TOTALS_FILE, WRITTEN_FILE,    \
          SCORES_FILE)

json_t *last_run_seal(const struct folder *folder) {
    json_t *seal = json_object();
    for (const char *const *name = SEALED_FILES; *name; name++) {
        const struct hash digest = folder_digest(folder, *name);
        if (*digest.hex)
            json_object_set_new(seal, *name, json_string(digest.hex));
    }
    return seal;
}

// Formats 1 and 2 have no seal, so their files are read and their students counted.
static const char *find_unsealed_damage(const struct folder *folder, const struct last_run *last) {
    if (json_is_true(json_object_get(last->manifest, "roster")) && !folder_has(folder, ROSTER_FILE))
        return ROSTER_FILE;
    for (const char *const *name = WORDS(UPLOADS_FILE, TOTALS_FILE, WRITTEN_FILE); *name; name++) {
        json_auto_t *json = folder_get_json(folder, *name);
        if (last->format > 1 && !json)
            return *name;
    }
    AUTO_RECORD_READER struct record_reader reader = record_reader_open(folder->path);
    json_int_t lacking = json_integer_value(json_object_get(last->manifest, "students"));
    for (json_t *record; (record = record_reader_next(&reader)); json_decref(record))
        lacking--;
    return lacking || reader.is_damaged ? SOURCES_FILE " or " RESULTS_FILE : NULL;
}

static const char *find_damage(const struct folder *folder, const struct last_run *last) {
    json_t *seal = json_object_get(last->manifest, "seal"), *digest;
    if (!seal)
        return find_unsealed_damage(folder, last);
    const char *name;
    json_object_foreach(seal, name, digest) {
        if (!equal(folder_digest(folder, name).hex, member_string(seal, name)))
            return name;
    }
    return NULL;
}

bool last_run_open(const struct folder *folder, struct last_run *last, struct error *error) {
    json_auto_t *manifest = folder_get_json(folder, MANIFEST_FILE);
    json_int_t format = json_integer_value(json_object_get(manifest, "format"));
    if (format > MANIFEST_FORMAT)
        return fail(error, ERROR_INPUT, "%s was written by a later version of the judge",
                    folder->path);
    if (format < 1) {
        for (const char *const *name =
                 WORDS(MANIFEST_FILE, SOURCES_FILE, RESULTS_FILE, GRADES_FILE);
             *name; name++)
            if (folder_has(folder, *name))
                last->damaged_file = MANIFEST_FILE;
        return true;
    }
    *last = (struct last_run){.format = (int)format, .manifest = json_incref(manifest)};
    // Format 2 has the deadline as an instant.
    if (format == 2) {
        time_t due = json_integer_value(json_object_get(manifest, "due"));
        json_object_set_new(manifest, "due", json_integer(clock_at(due, NULL)));
    }
    last->damaged_file = find_damage(folder, last);
    return true;
}

void last_run_free(struct last_run *last) {
    json_decref(last->manifest);
}

// The cases are most of a row, and come after all that matters here.
static json_t *next_row_head(struct lines *lines) {
    if (!lines_next(lines))
        return NULL;
    const char *cases = strstr(lines->line.data, ", \"cases\": [");
    if (cases) {
        buffer_truncate(&lines->line, cases - lines->line.data);
        buffer_add(&lines->line, "}");
    }
    return json_loads(lines->line.data, 0, NULL);
}

// The first release kept the seed only in its rows, which also serve where the manifest is lost.
bool last_run_seed(const struct folder *folder, const struct last_run *last, uint64_t *seed) {
    AUTO_FREE char *path =
        path_join(folder->path, last->format == 1 ? RESULTS_FILE : JUDGED_ROWS_FILE);
    AUTO_LINES struct lines lines = lines_open(path);
    json_auto_t *holder = last->manifest ? json_incref(last->manifest) : next_row_head(&lines);
    while (holder && !json_is_integer(json_object_get(holder, "seed"))) {
        json_decref(holder);
        holder = next_row_head(&lines);
    }
    if (holder)
        *seed = (uint64_t)json_integer_value(json_object_get(holder, "seed"));
    return holder;
}

json_t *last_run_ids(const struct folder *folder, const struct last_run *last) {
    return last->format == 1 ? last_run_outcomes(folder) : folder_get_json(folder, TOTALS_FILE);
}

json_t *last_run_outcomes(const struct folder *folder) {
    AUTO_FREE char *path = path_join(folder->path, RESULTS_FILE);
    AUTO_LINES struct lines lines = lines_open(path);
    json_t *outcomes = json_object();
    for (json_t *row; (row = next_row_head(&lines)); json_decref(row)) {
        const char *id = member_string(json_object_get(row, "student"), "id");
        if (!json_object_get(outcomes, id))
            json_object_set_new(outcomes, id, json_object());
        json_object_set_new(json_object_get(outcomes, id), member_string(row, "problem"),
                            row_outcome(row));
    }
    return outcomes;
}

// Whether `now` lacks a key that is true in `before`, or with `counts_all` any of its keys.
static bool lacks_any(const json_t *before, const json_t *now, const char *set, bool counts_all) {
    const char *key;
    const json_t *value;
    json_object_foreach(json_object_get(before, set), key, value) {
        if ((counts_all || json_is_true(value)) && !json_object_get(json_object_get(now, set), key))
            return true;
    }
    return false;
}

// A newer version in a whole download is no loss. An older one is, and so is any in place of what
// --add brought.
static bool loses_work(const json_t *before, const json_t *now) {
    const struct handin old = handin_place_from_json(json_object_get(before, "newest"));
    const struct handin new = handin_place_from_json(json_object_get(now, "newest"));
    return lacks_any(before, now, "answered", true) ||
           lacks_any(before, now, "contents", handin_precedes(&new, &old));
}

static void find_losers(const json_t *briefs, const struct records *records, struct strings *ids) {
    const char *id;
    const json_t *before;
    json_object_foreach((json_t *)briefs, id, before) {
        const struct stored_record *stored = records_find(records, id);
        if (loses_work(before, stored ? stored->brief : NULL))
            strings_add(ids, id);
    }
}

json_t *last_run_briefs(const struct folder *folder) {
    AUTO_RECORD_READER struct record_reader reader = record_reader_open(folder->path);
    reader.skips_rows = true;
    json_t *briefs = json_object();
    for (json_t *record; (record = record_reader_next(&reader)); json_decref(record))
        json_object_set_new(briefs, member_string(record, "id"), record_brief(record));
    return briefs;
}

static char *describe_loss(const struct strings *ids, const char *backup) {
    AUTO_FREE char *names = names_list_some(ids);
    return xformat("work of %zu student%s (%s) was in the last run, but is not in this one. The "
                   "last results are copied to %s; copy what is in it back to undo this run. Only "
                   "--add, with the same problems, keeps earlier work",
                   ids->count, ids->count == 1 ? "" : "s", names, backup);
}

bool last_run_protect(struct folder *folder, const struct last_run *last, const json_t *briefs,
                      const struct records *records, struct error *error) {
    AUTO_STRINGS struct strings losers = {0};
    find_losers(briefs, records, &losers);
    if (!losers.count && !last->damaged_file && last->format != 1)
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
                     xformat("an earlier version wrote the last results, and cannot tell whether "
                             "you edited them, so they are copied to %s",
                             folder->backup));
    folder->replaces_edits = last->format == 1 || last->damaged_file;
    return true;
}

bool last_run_roster(const char *folder, const char *column, struct roster *roster,
                     struct error *error) {
    json_auto_t *manifest = folder_get_json(&(struct folder){.path = folder}, MANIFEST_FILE);
    AUTO_FREE char *path = path_join(folder, ROSTER_FILE);
    return roster_read(path,
                       column ? column : json_string_value(json_object_get(manifest, "column")),
                       roster, error);
}

// The first release kept no history, but a copy of its last upload and of the roster behind it.
static json_t *recall_first_release(const struct folder *folder) {
    json_t *history = json_object();
    AUTO_FREE char *filled_path = path_join(folder->path, OLD_UPLOAD_COPY);
    AUTO_ROSTER struct roster export = {0}, filled = {0};
    struct error unused;
    if (!last_run_roster(folder->path, NULL, &export, &unused) ||
        !roster_read(filled_path, roster_grade_heading(&export), &filled, &unused))
        return history;
    upload_recall(history, &export, &filled);
    json_auto_t *outcomes = last_run_outcomes(folder);
    for (size_t i = 0; i < export.count; i++) {
        bool is_missing = true;
        const char *problem;
        const json_t *outcome;
        json_object_foreach(json_object_get(outcomes, export.members[i].id), problem, outcome) {
            is_missing &= json_is_string(outcome) &&
                          equal(json_string_value(outcome), row_status_name(ROW_MISSING));
        }
        if (is_missing)
            upload_note_missing(&(struct upload){.history = history}, &export.members[i]);
    }
    return history;
}

json_t *last_run_uploads(const struct folder *folder) {
    json_auto_t *uploads = folder_get_json(folder, UPLOADS_FILE);
    if (json_is_object(uploads))
        return json_incref(uploads);
    json_auto_t *manifest = folder_get_json(folder, MANIFEST_FILE);
    return json_pack("{so}", member_string(manifest, "column"), recall_first_release(folder));
}
