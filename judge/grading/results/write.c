#include "grading/results/write.h"

#include "base/files.h"
#include "base/lines.h"
#include "grading/download/names.h"
#include "grading/results/row.h"
#include "grading/results/summary.h"
#include "grading/roster/gradebook.h"
#include "report/html/html.h"

#define MAX_UPLOAD_BYTES (256 * MIB)

struct press {
    const struct publication *publication;
    struct draft results, sources, grades;
    struct class_page *page;
    json_t *summary;
    json_t *before; // student -> problem -> outcome, of the last run; a student leaves it once seen
};

static void press_free(struct press *press) {
    draft_free(&press->results);
    draft_free(&press->sources);
    draft_free(&press->grades);
    AUTO_BUFFER struct buffer unused = {0};
    if (press->page)
        class_page_finish(press->page, &unused);
    json_decref(press->summary);
    json_decref(press->before);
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

static json_t *read_last_run(const struct folder *folder) {
    AUTO_FREE char *path = path_join(folder->path, RESULTS_FILE);
    AUTO_LINES struct lines lines = lines_open(path);
    json_t *before = json_object();
    for (json_t *row; (row = next_row_head(&lines)); json_decref(row)) {
        const char *id = member_string(json_object_get(row, "student"), "id");
        if (!json_object_get(before, id))
            json_object_set_new(before, id, json_object());
        json_object_set_new(json_object_get(before, id), member_string(row, "problem"),
                            summary_outcome(row));
    }
    return before;
}

static char *feedback_path(const char *id) {
    AUTO_FREE char *name = name_for_file(id);
    return xformat(FEEDBACK_FOLDER "/%s.html", name);
}

static void add_line(struct draft *draft, const json_t *value) {
    AUTO_BUFFER struct buffer line = {0};
    buffer_add_json(&line, value);
    buffer_add(&line, "\n");
    draft_add(draft, &line);
}

static bool publish_student(struct press *press, size_t index, struct error *error) {
    const struct publication *publication = press->publication;
    json_auto_t *rows = json_array(), *sources = json_array();
    if (!publication->read_student(index, publication->context, rows, sources, error))
        return false;
    AUTO_FREE const char **texts = xcalloc(json_array_size(rows), sizeof *texts);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        add_line(&press->results, json_array_get(rows, i));
        texts[i] = json_string_value(json_array_get(sources, i));
    }
    add_line(&press->sources, sources);

    const char *id = rows_student(rows, "id");
    summary_add_student(press->summary, rows, json_object_get(press->before, id));
    json_object_del(press->before, id);
    AUTO_BUFFER struct buffer grades = {0}, page = {0};
    grades_add_student(rows, &grades);
    draft_add(&press->grades, &grades);
    upload_note_student(publication->roster, rows);

    AUTO_FREE char *path = feedback_path(id);
    class_page_add(press->page, rows, path);
    render_feedback_page(publication->problems, rows, texts, &page);
    return folder_put(publication->folder, path, &page, error);
}

static void note(json_t *summary, const char *list, char *string) {
    json_array_append_new(json_object_get(summary, list), string_to_json(string));
    free(string);
}

static void forget_leavers(struct press *press) {
    const char *id;
    const json_t *outcomes;
    json_object_foreach(press->before, id, outcomes) {
        AUTO_FREE char *path = feedback_path(id);
        folder_remove(press->publication->folder, path);
        note(press->summary, "warnings", xformat("%s was in the last run, but is not now", id));
    }
}

// The instructor may have typed in the grades that needed a look.
static bool keep_edited_upload(struct press *press, const struct buffer *upload,
                               struct error *error) {
    const struct folder *folder = press->publication->folder;
    AUTO_FREE char *path = path_join(folder->path, UPLOAD_COPY);
    AUTO_BUFFER struct buffer written = {0};
    struct error unused;
    if (!folder_has(folder, UPLOAD_FILE) || folder_holds(folder, UPLOAD_FILE, upload) ||
        (read_file(path, MAX_UPLOAD_BYTES, &written, &unused) &&
         folder_holds(folder, UPLOAD_FILE, &written)))
        return true;
    AUTO_FREE char *aside = folder_set_aside(folder, UPLOAD_FILE, error);
    if (aside)
        note(press->summary, "warnings",
             xformat(UPLOAD_FILE " was edited after the last run; that version is now %s", aside));
    return aside;
}

static bool publish_roster(struct press *press, struct error *error) {
    const struct publication *publication = press->publication;
    const struct folder *folder = publication->folder;
    if (!publication->roster->columns.kind)
        folder_remove(folder, ROSTER_FILE);
    else if (!folder_put(folder, ROSTER_FILE, &publication->roster->table.text, error))
        return false;
    // A shard's would pass for the whole class's.
    bool is_wanted = roster_grade_heading(publication->roster) && publication->shard.count <= 1;
    AUTO_BUFFER struct buffer upload = {0};
    if (is_wanted)
        upload_render(publication->roster, &upload);
    if (!keep_edited_upload(press, &upload, error))
        return false;
    if (!is_wanted) {
        folder_remove(folder, UPLOAD_FILE);
        folder_remove(folder, UPLOAD_COPY);
        return true;
    }
    note(press->summary, "files", path_join(folder->path, UPLOAD_FILE));
    return folder_put(folder, UPLOAD_FILE, &upload, error) &&
           folder_put(folder, UPLOAD_COPY, &upload, error);
}

static bool publish_manifest(const struct publication *publication, struct error *error) {
    json_auto_t *manifest = json_pack(
        "{si ss si si sI sO sb ss? sO}", "format", MANIFEST_FORMAT, "class", publication->class_key,
        "shard", publication->shard.index, "shards", publication->shard.count, "students",
        (json_int_t)publication->student_count, "problems", publication->problems, "roster",
        publication->roster->columns.kind != ROSTER_NONE, "column",
        roster_grade_heading(publication->roster), "warnings", publication->warnings);
    AUTO_BUFFER struct buffer text = {0};
    buffer_add_indented_json(&text, manifest, 2);
    return folder_put(publication->folder, MANIFEST_FILE, &text, error);
}

json_t *publish(const struct publication *publication, struct error *error) {
    const struct folder *folder = publication->folder;
    AUTO(press_free)
    struct press press = {.publication = publication,
                          .page = class_page_begin(publication->problems),
                          .summary = summary_begin(folder->path),
                          .before = read_last_run(folder)};
    if (!draft_begin(folder, RESULTS_FILE, &press.results, error) ||
        !draft_begin(folder, SOURCES_FILE, &press.sources, error) ||
        !draft_begin(folder, GRADES_FILE, &press.grades, error))
        return NULL;
    AUTO_BUFFER struct buffer heading = {0}, index = {0};
    grades_add_heading(publication->problems, &heading);
    draft_add(&press.grades, &heading);
    for (size_t i = 0; i < publication->student_count; i++)
        if (!publish_student(&press, i, error))
            return NULL;
    class_page_finish(press.page, &index);
    press.page = NULL;
    json_array_extend(json_object_get(press.summary, "warnings"), publication->warnings);
    forget_leavers(&press);
    static const char *const written[] = {INDEX_PAGE, FEEDBACK_FOLDER "/", RESULTS_FILE,
                                          GRADES_FILE};
    for (size_t i = 0; i < COUNT(written); i++)
        note(press.summary, "files", path_join(folder->path, written[i]));
    // The results go in last, so that a run killed before then still knows whose grades moved.
    bool done = folder_put(folder, INDEX_PAGE, &index, error) && publish_roster(&press, error) &&
                draft_commit(&press.grades, error) && draft_commit(&press.sources, error) &&
                draft_commit(&press.results, error) && publish_manifest(publication, error);
    return done ? json_incref(press.summary) : NULL;
}
