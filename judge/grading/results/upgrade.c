// All that is known of the result folders of earlier releases: format 1 is that of 0.1.0, and
// format 2 that of 0.2.0. The folder itself stays as it is until a run commits, since a shard is
// only read, and a run that fails must change nothing.
#include "grading/results/results.h"

#include "base/files.h"
#include "grading/download/names.h"
#include "grading/roster/roster.h"
#include "lang/language.h"
#include "problem/groups.h"
#include "report/report.h"

#define OLD_UPLOAD_COPY "state/upload.csv"

// Neither release kept the hidden cases out of an accepted result's notes or a fault's kind.
static void upgrade_row(json_t *row) {
    json_t *item;
    size_t i;
    json_array_foreach(json_object_get(row, "groups"), i, item) {
        if (!json_object_get(item, "show"))
            put(item, "show", json_string(show_name(SHOW_ONE)));
    }
    put(json_object_get(json_object_get(row, "explanation"), "fault"), "brief",
        json_string("error"));
    if (verdict_in(row) != VERDICT_AC || json_object_get(row, "remarks"))
        return;
    json_t *remarks = json_array();
    json_array_foreach(json_object_get(row, "notes"), i, item) {
        json_array_append_new(remarks, json_pack("{sO}", "text", item));
    }
    json_array_clear(json_object_get(row, "notes"));
    put(row, "remarks", remarks);
}

// Format 2 has an instant, which it read in the host's zone. Of Canvas's numbers it has the one in
// the feedback's name, which was always made for the first file.
static void upgrade_handin(json_t *handin) {
    if (json_object_get(handin, "time"))
        put(handin, "clock", json_integer(clock_at((time_t)member_number(handin, "time"), NULL)));
    json_object_del(handin, "time");
    upgrade_row(json_object_get(handin, "row"));
    if (!*member_string(handin, "feedback_name"))
        return;
    AUTO_ORIGIN struct origin origin = origin_of(member_string(handin, "feedback_name"));
    if (origin.attachment)
        put(handin, "attachment", json_integer(strtoll(origin.attachment, NULL, 10)));
    const char *first = member_string(json_array_get(json_object_get(handin, "files"), 0), "name");
    if (!strchr(member_string(handin, "feedback_name"), '/'))
        put(handin, "feedback_file", json_stringn(first, strcspn(first, "/")));
}

static void upgrade_record(json_t *record) {
    json_t *item;
    size_t i;
    json_array_foreach(json_object_get(record, "handins"), i, item) {
        upgrade_handin(item);
    }
    json_array_foreach(json_object_get(record, "choices"), i, item) {
        upgrade_row(json_object_get(item, "row"));
    }
}

static bool includes_own_header(const char *text) {
    for (const char *at = text; (at = strstr(at, "include"));) {
        at += strlen("include");
        if (at[strspn(at, " \t")] == '"')
            return true;
    }
    return false;
}

// The row stays fixed if its text, which may be NULL, is not enough to judge it again.
static json_t *handin_of_row(const struct row *row, const char *text) {
    json_t *files = json_array();
    json_t *fixed = !text || includes_own_header(text) ? json_deep_copy(row->json) : NULL;
    if (text)
        json_array_append_new(files, json_pack("{ss ss}", "name", row->submission, "text", text));
    if (text && fixed)
        put(fixed, "review",
            json_pack("[s]", "This is the result of an earlier version, which did not store the "
                             "file's headers. To judge it again, --add the download that it came "
                             "in."));
    return json_pack("{sb ss so* so}", "late", row->late, "problem", row->problem, "row", fixed,
                     "files", files);
}

// Format 1 has, for each student, only an array of the texts that their rows were judged on.
static json_t *record_of_texts(const json_t *texts, struct lines *published) {
    json_auto_t *rows = json_array();
    json_t *listings = json_array(), *handins = json_array();
    for (size_t i = 0; i < json_array_size(texts); i++) {
        const struct row row = row_parse(lines_next_json(published));
        const char *text = json_string_value(json_array_get(texts, i));
        json_array_append_new(listings,
                              text ? json_pack("[{ss ss}]", "name", row.submission, "text", text)
                                   : json_null());
        if (row.status != ROW_MISSING)
            json_array_append_new(handins, handin_of_row(&row, text));
        json_array_append_new(rows, row.json);
    }
    const json_t *student = json_object_get(json_array_get(rows, 0), "student");
    json_t *record =
        json_pack("{ss ss so so}", "id", member_string(student, "id"), "name",
                  member_string(student, "name"), "listings", listings, "handins", handins);
    record_note_rows(record, rows);
    return record;
}

// A line that is not JSON stays so, for the count of the records to find.
static bool upgrade_lines(const struct folder *folder, const struct last_run *last,
                          const char *name, const char *new_name, void (*upgrade)(json_t *),
                          struct error *error) {
    AUTO_LINES struct lines lines = lines_open_in(folder->path, name);
    AUTO_LINES struct lines published = lines_open_in(folder->path, RESULTS_FILE);
    AUTO(draft_free) struct draft copy = {.path = path_join(last->path, new_name)};
    copy.file = fopen(copy.path, "we");
    if (!copy.file)
        return fail_errno(error, ERROR_HOST, "cannot write %s", copy.path);
    while (lines_next(&lines)) {
        json_auto_t *line = json_loadb(lines.line.data, lines.line.length, 0, NULL);
        json_auto_t *value =
            json_is_array(line) ? record_of_texts(line, &published) : json_incref(line);
        upgrade(value);
        draft_add_line(&copy, value);
    }
    return draft_end(&copy, error);
}

static void upgrade_manifest(json_t *manifest, int format) {
    if (format == 2)
        put(manifest, "due", json_integer(clock_at((time_t)member_number(manifest, "due"), NULL)));
    // There is only a digest of all the inputs of the last run.
    put(manifest, "downloads", json_pack("[s]", member_string(manifest, "class")));
    json_t *problem;
    size_t i;
    json_array_foreach(json_object_get(manifest, "problems"), i, problem) {
        json_t *given = json_object_get(problem, "given");
        if (json_is_string(given))
            put(problem, "given", json_pack("{sO}", languages[LANGUAGE_C].name, given));
    }
}

static json_t *read_outcomes(const struct folder *folder) {
    AUTO_LINES struct lines lines = lines_open_in(folder->path, RESULTS_FILE);
    json_t *outcomes = json_object();
    for (json_t *json; (json = lines_next_json(&lines)); json_decref(json)) {
        const struct row row = row_parse(json);
        outcomes_add(outcomes, &row);
    }
    return outcomes;
}

// Format 1 kept no history, but a copy of its last upload and of the roster behind it.
static json_t *recall_uploads(const struct folder *folder, const struct last_run *last) {
    json_t *history = json_object();
    AUTO_FREE char *filled_path = path_join(folder->path, OLD_UPLOAD_COPY);
    AUTO_ROSTER struct roster export = {0}, filled = {0};
    struct error unused;
    if (!last_run_roster(folder, last, NULL, &export, &unused) ||
        !roster_read(filled_path, roster_grade_heading(&export), &filled, &unused))
        return history;
    upload_recall(history, &export, &filled);
    for (size_t i = 0; i < export.count; i++) {
        bool is_missing = true;
        const char *problem;
        json_t *outcomes = json_object_get(last->outcomes, export.members[i].id), *outcome;
        json_object_foreach(outcomes, problem, outcome) {
            is_missing &= equal(member_string(outcomes, problem), row_status_name(ROW_MISSING));
        }
        if (is_missing)
            upload_note_missing(&(struct upload){.history = history}, &export.members[i]);
    }
    return history;
}

// There is no seal, so the files are read and the students counted.
static const char *find_damage(const struct folder *folder, const struct last_run *last) {
    if (last->has_roster && !folder_has(folder, ROSTER_FILE))
        return ROSTER_FILE;
    for (const char *const *name = WORDS(UPLOADS_FILE, TOTALS_FILE, WRITTEN_FILE); *name; name++) {
        json_auto_t *json = folder_get_json(folder, *name);
        if (last->format > 1 && !json)
            return *name;
    }
    AUTO_RECORD_READER struct record_reader reader = record_reader_open(last->path);
    int lacking = last->student_count;
    for (json_t *record; (record = record_reader_next(&reader)); json_decref(record))
        lacking--;
    return lacking || reader.is_damaged ? SOURCES_FILE " or " RESULTS_FILE : NULL;
}

bool upgrade_last_run(const struct folder *folder, struct last_run *last, struct error *error) {
    last->upgraded = scratch_make(NULL, error);
    if (!last->upgraded)
        return false;
    last->path = last->upgraded->path;
    AUTO_FREE char *state = path_join(last->path, "state");
    const char *rows = last->format == 1 ? RESULTS_FILE : JUDGED_ROWS_FILE;
    if (!make_folders(state, error) ||
        !upgrade_lines(folder, last, rows, JUDGED_ROWS_FILE, upgrade_row, error) ||
        !upgrade_lines(folder, last, SOURCES_FILE, SOURCES_FILE, upgrade_record, error))
        return false;
    upgrade_manifest(last->manifest, last->format);
    json_decref(last->outcomes);
    last->outcomes = read_outcomes(folder);
    if (!last->uploads)
        last->uploads = json_pack("{so}", member_string(last->manifest, "column"),
                                  recall_uploads(folder, last));
    last->damaged_file = find_damage(folder, last);
    if (last->format == 1)
        last->why_back_up = "an earlier version wrote the last results, and cannot tell whether "
                            "you edited them";
    return !folder->written || folder_remove(folder, OLD_UPLOAD_COPY, error);
}

bool upgrade_check_zone(const struct last_run *last, const struct class *class, const char *folder,
                        struct error *error) {
    const struct assignment *assignment = class->assignment;
    clock_time old_due = clock_at(assignment->due_instant, NULL);
    // A folder that was merged from old shards has today's format, but their deadline.
    if (!old_due || !last->manifest ||
        (!last->upgraded && json_integer_value(json_object_get(last->manifest, "due")) != old_due))
        return true;
    for (size_t i = 0; i < class->count; i++) {
        const struct student *student = &class->students[i];
        for (size_t j = 0; j < student->handin_count; j++) {
            const struct handin *handin = &student->handins[j];
            if (!handin->is_superseded &&
                lateness_under(assignment->late, handin->timing, old_due).days !=
                    lateness_under(assignment->late, handin->timing, assignment->due).days)
                return fail(
                    error, ERROR_INPUT,
                    "in %s the download's times were read in this machine's zone. The "
                    "offset in \"due\" would now serve for them, and change how late student %s "
                    "is; name the course's zone, as in \"timezone\": \"America/New_York\"",
                    folder, student->id);
        }
    }
    return true;
}
