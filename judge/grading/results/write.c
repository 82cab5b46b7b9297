#include "grading/results/results.h"

#include "base/files.h"
#include "base/json.h"
#include "grading/download/names.h"
#include "grading/results/overrule.h"
#include "grading/results/work_files.h"
#include "grading/roster/roster.h"
#include "grading/similarity/similarity.h"
#include "report/html/html.h"
#include "report/report.h"

// The files that are being written, a student at a time.
struct result_writer {
    const struct publication *publication;
    struct grade_rules rules;
    struct draft results, judged_rows, sources;
    struct buffer grades;
    struct upload upload;
    struct hand_back back;
    struct todo todo;
    struct class_page *page;
    json_t *summary;
    json_t *uploads;                // holds the upload's history
    json_t *totals, *totals_before; // by id
    json_t *outcomes;
    json_t *similar;                                    // as similarity_find gives it
    json_t *work_files;                                 // those that are needed, as keys
    struct strings days_assumed, denied_grace, undated; // the ids that warnings will name
};

static void writer_free(struct result_writer *writer) {
    draft_free(&writer->results);
    draft_free(&writer->judged_rows);
    draft_free(&writer->sources);
    buffer_free(&writer->grades);
    upload_free(&writer->upload);
    hand_back_free(&writer->back);
    todo_free(&writer->todo);
    class_page_free(writer->page);
    json_decref(writer->summary);
    json_decref(writer->uploads);
    json_decref(writer->totals);
    json_decref(writer->totals_before);
    json_decref(writer->outcomes);
    json_decref(writer->similar);
    json_decref(writer->work_files);
    strings_free(&writer->days_assumed);
    strings_free(&writer->denied_grace);
    strings_free(&writer->undated);
}

// A shard's upload, zip or list of similar programs would pass for the whole class's.
static bool is_whole_class(const struct publication *publication) {
    return publication->shard.count == 1;
}

static bool has_upload(const struct publication *publication) {
    return is_whole_class(publication) && roster_grade_heading(publication->roster);
}

static char *feedback_path(const char *id) {
    AUTO_FREE char *name = name_for_file(id);
    return xformat(FEEDBACK_FOLDER "/%s.html", name);
}

static void store_record(struct result_writer *writer, json_t *record) {
    json_t *rows = json_object_get(record, "rows");
    for (size_t i = 0; i < json_array_size(rows); i++)
        draft_add_line(&writer->judged_rows, json_array_get(rows, i));
    json_auto_t *rest = json_copy(record);
    json_object_del(rest, "rows");
    draft_add_line(&writer->sources, rest);
}

static void publish_rows(struct result_writer *writer, const struct transcript *student) {
    for (const struct row *row = student->rows; row < student->rows + student->count; row++) {
        json_auto_t *published =
            report_for(row->json, AUDIENCE_TEACHER, writer->publication->outline->is_exam);
        draft_add_line(&writer->results, published);
        outcomes_add(writer->outcomes, row);
    }
}

static bool write_feedback(struct result_writer *writer, const struct transcript *shown,
                           const struct total *total, struct error *error) {
    const struct publication *publication = writer->publication;
    AUTO_BUFFER struct buffer page = {0};
    render_feedback_page(publication->outline, shown, &page);
    const char *href = shown->href;
    json_auto_t *old_digest = json_incref(json_object_get(publication->folder->written, href));
    if (!folder_put_output(publication->folder, href, &page, error))
        return false;
    bool is_changed = !json_equal(old_digest, json_object_get(publication->folder->written, href));
    return !is_whole_class(publication) || total->status == ROW_MISSING ||
           hand_back_add(&writer->back, shown, &page, is_changed, error);
}

static void upload_student(struct result_writer *writer, const struct member *member,
                           const struct transcript *shown, const struct total *total) {
    if (total->status == ROW_MISSING)
        upload_note_missing(&writer->upload, member);
    if (total->status != ROW_GRADED || total->max_score <= 0)
        return;
    AUTO_FREE char *comment = feedback_in_one_line(writer->publication->outline, shown);
    const struct upload_grade grade = {
        .score = total->score, .max_score = total->max_score, .comment = comment};
    const struct roster *roster = writer->publication->roster;
    if (equal(roster_cell(roster, member, roster->columns.changeable), "No"))
        summary_warn(writer->summary, "the grade of %s (%s) is locked, so Moodle will skip it",
                     member->name, member->id);
    enum upload_outcome outcome = upload_set(&writer->upload, member, grade);
    if (outcome == UPLOAD_REPLACED_ZERO)
        summary_warn(writer->summary,
                     "the gradebook's 0 for %s (%s), whose work was missing, becomes %.2f",
                     member->name, member->id, upload_scale(member, grade));
    if (outcome == UPLOAD_SET_ZERO && roster->columns.kind == ROSTER_MOODLE)
        summary_warn(writer->summary,
                     "the grade of %s (%s) falls to 0, which Moodle skips if the assignment has "
                     "several markers; check it after the import",
                     member->name, member->id);
    if (outcome == UPLOAD_KEPT) {
        const char *kept = roster_cell(roster, member, roster->columns.grade);
        summary_add_kept(writer->summary, shown, kept, upload_scale(member, grade));
        todo_add_kept(&writer->todo, shown, total, kept, member->maximum,
                      upload_scale(member, grade));
    }
}

static bool is_late_by_mark_alone(const struct transcript *student) {
    for (size_t i = 0; i < student->count; i++)
        if (student->rows[i].days_assumed && row_is_late(&student->rows[i]))
            return true;
    return false;
}

// Blackboard, Brightspace and a server give a time, but never say whether it was late.
static bool needs_deadline(const struct handin_time *timing) {
    return timing->time && !timing->own_due && !timing->is_marked_late &&
           !timing->is_marked_on_time;
}

static bool write_student(struct result_writer *writer, size_t index, struct error *error) {
    const struct publication *publication = writer->publication;
    json_auto_t *record = records_get(publication->records, index, error);
    if (!record)
        return false;
    store_record(writer, record);
    AUTO_TRANSCRIPT struct transcript student = transcript_parse(record);
    const char *id = student.id;
    AUTO_FREE char *href = feedback_path(id);
    student.href = href;
    if (!work_files_add(publication->folder, &student, writer->work_files, error))
        return false;
    student.groups = publication->records->items[index].brief.groups;
    AUTO_TOTAL struct total total = total_compute(&writer->rules, &student);
    if (total.days_assumed)
        strings_add(&writer->days_assumed, id);
    if (writer->rules.late.grace_minutes && is_late_by_mark_alone(&student))
        strings_add(&writer->denied_grace, id);
    if (writer->rules.late.percent > 0 && !writer->rules.due &&
        needs_deadline(&publication->records->items[index].brief.newest.timing))
        strings_add(&writer->undated, id);

    const struct member *member = roster_find(publication->roster, id);
    summary_add_student(writer->summary, &student, &total,
                        json_object_get(publication->last->outcomes, id));
    put(writer->totals, id,
        total.status == ROW_GRADED ? score_to_json(total.score)
                                   : json_string(total_status_name(&total)));
    summary_add_total(writer->summary, &student, json_object_get(writer->totals_before, id),
                      json_object_get(writer->totals, id));
    grades_add_student(&writer->rules, &student, &total, &writer->grades);
    todo_add_student(&writer->todo, &student, &total, member,
                     publication->roster->count && !member);
    class_page_add(writer->page, &student);
    publish_rows(writer, &student);
    AUTO_TRANSCRIPT struct transcript shown =
        transcript_as_shown(&student, publication->outline->is_exam);
    if (member && has_upload(publication))
        upload_student(writer, member, &shown, &total);
    return write_feedback(writer, &shown, &total, error);
}

static bool remove_leavers(struct result_writer *writer, struct error *error) {
    const char *id;
    const json_t *outcomes;
    json_object_foreach(writer->publication->last->outcomes, id, outcomes) {
        if (json_object_get(writer->outcomes, id))
            continue;
        AUTO_FREE char *path = feedback_path(id);
        if (!folder_put_output(writer->publication->folder, path, NULL, error))
            return false;
        summary_warn(writer->summary, "%s was in the last run, but is not now", id);
    }
    return work_files_tidy(writer->publication->folder, writer->work_files, error);
}

static void warn_of_lateness(struct result_writer *writer) {
    AUTO_FREE char *assumed = names_list_some(&writer->days_assumed);
    if (*assumed)
        summary_warn(writer->summary,
                     "the download has no times, so late work counts as one day late (%s); give "
                     "other numbers of days under \"late\" in " ADJUSTMENTS_FILE,
                     assumed);
    AUTO_FREE char *denied = names_list_some(&writer->denied_grace);
    if (*denied)
        summary_warn(writer->summary,
                     "the download marks work as late but has no times, so \"grace_minutes\" "
                     "cannot count (%s); write no under \"late\" in " ADJUSTMENTS_FILE
                     " for those who were within it",
                     denied);
    AUTO_FREE char *undated = names_list_some(&writer->undated);
    if (*undated)
        summary_warn(writer->summary,
                     "the assignment has a late policy but no \"due\", and the download has no "
                     "deadline, so nothing makes work late (%s)",
                     undated);
}

static bool write_upload(struct result_writer *writer, struct error *error) {
    const struct publication *publication = writer->publication;
    struct folder *folder = publication->folder;
    const struct sheet *table = &publication->roster->table;
    if (!folder_put_json(folder, UPLOADS_FILE, writer->uploads, error))
        return false;
    AUTO_BUFFER struct buffer copy = {0}, upload = {0};
    buffer_printf(&copy, "%s%s", table->decoding.had_mark ? BYTE_ORDER_MARK : "",
                  buffer_string(&table->text));
    if (!(publication->roster->count ? folder_put(folder, ROSTER_FILE, &copy, error)
                                     : folder_remove(folder, ROSTER_FILE, error)))
        return false;
    if (has_upload(publication))
        upload_render(&writer->upload, &upload);
    return folder_put_output(folder, UPLOAD_FILE, has_upload(publication) ? &upload : NULL, error);
}

static bool write_similar(struct result_writer *writer, struct error *error) {
    const struct publication *publication = writer->publication;
    const json_t *similar = writer->similar, *result;
    bool has_list = false;
    const char *last_note = "";
    size_t i;
    json_array_foreach(similar, i, result) {
        const char *note = member_string(result, "note");
        has_list |= !*note;
        if (!*note)
            note = member_string(result, "known_note");
        if (*note && !equal(note, last_note))
            summary_warn(writer->summary, "%s", last_note = note);
    }
    AUTO_BUFFER struct buffer table = {0};
    similar_render(publication->outline, similar, &table);
    return folder_put_output(publication->folder, SIMILAR_FILE, has_list ? &table : NULL, error);
}

// `repeats` are those that the class report has as items of To do; or NULL.
static json_t *gather_warnings(const struct result_writer *writer, const struct strings *repeats) {
    const struct publication *publication = writer->publication;
    json_t *all = strings_to_json(&publication->folder->warnings);
    json_auto_t *of_adjustments = strings_to_json(&publication->adjustments->warnings);
    json_auto_t *of_todo = repeats ? strings_to_json(repeats) : json_array();
    json_auto_t *of_zip = strings_to_json(&writer->back.warnings);
    json_array_extend(all, json_object_get(publication->about, "warnings"));
    json_array_extend(all, of_adjustments);
    json_array_extend(all, of_todo);
    json_array_extend(all, json_object_get(writer->summary, "warnings"));
    json_array_extend(all, of_zip);
    return all;
}

// It is the last of the outputs, so that it has the warnings about the others.
static bool write_class_page(struct result_writer *writer, struct error *error) {
    if (!write_similar(writer, error))
        return false;
    const struct publication *publication = writer->publication;
    json_auto_t *todo = todo_to_json(&writer->todo), *warnings = gather_warnings(writer, NULL);
    const struct class_notes notes = {.todo = todo,
                                      .warnings = warnings,
                                      .similar = writer->similar,
                                      .group_lines = writer->todo.group_lines};
    AUTO_BUFFER struct buffer page = {0};
    class_page_render(writer->page, &notes, &page);
    return folder_put_output(publication->folder, INDEX_PAGE, &page, error);
}

static bool write_manifest(const struct result_writer *writer, struct error *error) {
    const struct publication *publication = writer->publication;
    json_auto_t *manifest =
        json_pack("{si si si sI sb so*}", "format", MANIFEST_FORMAT, "shard",
                  publication->shard.index, "shards", publication->shard.count, "students",
                  (json_int_t)publication->records->count, "roster", publication->roster->count > 0,
                  "column", string_to_json(roster_grade_heading(publication->roster)));
    put(manifest, "seal", last_run_seal(publication->folder));
    json_object_set(manifest, "changed",
                    writer->back.changed_ids ? writer->back.changed_ids : json_null());
    json_object_update_missing(manifest, (json_t *)publication->about);
    return folder_put_json(publication->folder, MANIFEST_FILE, manifest, error);
}

static bool commit(struct result_writer *writer, struct error *error) {
    struct folder *folder = writer->publication->folder;
    if (!folder_put_output(folder, GRADES_FILE, &writer->grades, error) ||
        !hand_back_end(&writer->back, error) || !write_class_page(writer, error) ||
        !folder_put_json(folder, WRITTEN_FILE, folder->written, error))
        return false;
    if (!draft_end(&writer->judged_rows, error) || !draft_end(&writer->sources, error) ||
        !draft_end(&writer->results, error))
        return false;
    return folder_put_json(folder, TOTALS_FILE, writer->totals, error) &&
           folder_put_json(folder, OUTCOMES_FILE, writer->outcomes, error) &&
           write_manifest(writer, error) && folder_commit(folder, error);
}

static void finish_summary(struct result_writer *writer) {
    const struct publication *publication = writer->publication;
    const struct folder *folder = publication->folder;
    put(writer->summary, "warnings", gather_warnings(writer, &writer->todo.warnings));
    put(writer->summary, "seed", json_incref(json_object_get(publication->about, "seed")));
    for (const char *const *name =
             WORDS(INDEX_PAGE, (FEEDBACK_FOLDER "/"), RESULTS_FILE, GRADES_FILE, UPLOAD_FILE,
                   FEEDBACK_ZIP, CHANGED_ZIP, SIMILAR_FILE);
         *name; name++) {
        AUTO_FREE char *path = path_join(folder->path, *name);
        if (folder_has(folder, *name))
            json_array_append_new(json_object_get(writer->summary, "files"), string_to_json(path));
    }
}

static json_t *history_of_column(json_t *uploads, const struct roster *roster) {
    json_auto_t *heading = string_to_json(roster_grade_heading(roster));
    const char *key = heading ? json_string_value(heading) : "";
    if (!json_is_object(json_object_get(uploads, key)))
        put(uploads, key, json_object());
    return json_incref(json_object_get(uploads, key));
}

// Weighs the run against the last, before anything is replaced.
static bool look_back(const struct result_writer *writer, struct error *error) {
    const struct publication *publication = writer->publication;
    AUTO(records_free) struct records before = records_read_briefs(publication->last->path);
    return outdated_rows_find(publication, &before, error) &&
           total_follow_aliases(&writer->rules, publication->adjustments, publication->records,
                                error) &&
           overrule_check(&writer->rules, publication->records, error) &&
           named_files_resolve(publication, error) &&
           last_run_protect(publication->folder, publication->last, &before, publication->records,
                            error);
}

json_t *publish(const struct publication *publication, struct error *error) {
    struct folder *folder = publication->folder;
    json_t *uploads = publication->last->uploads;
    AUTO(writer_free)
    struct result_writer writer = {
        .publication = publication,
        .rules = {.outline = publication->outline,
                  .late = late_policy_from_json(json_object_get(publication->about, "late")),
                  .due = json_integer_value(json_object_get(publication->about, "due")),
                  .adjustments = publication->adjustments},
        .upload = {.roster = publication->roster, .overwrite = publication->overwrite},
        .back = hand_back_begin(publication),
        .uploads = json_is_object(uploads) ? json_incref(uploads) : json_object(),
        .totals = json_object(),
        .totals_before = folder_get_json(folder, TOTALS_FILE),
        .todo = {.adjustments = publication->adjustments, .group_lines = json_object()},
        .page = class_page_begin(publication->outline),
        .summary = summary_begin(folder->path),
        .outcomes = json_object(),
        .work_files = json_object(),
    };
    writer.upload.history = history_of_column(writer.uploads, publication->roster);
    if (!look_back(&writer, error))
        return NULL;
    // This comes first, so that its memory is free again before the class report grows.
    writer.similar =
        is_whole_class(publication) ? similarity_find(publication, error) : json_array();
    if (!writer.similar)
        return NULL;
    if (!draft_begin(folder, RESULTS_FILE, &writer.results, error) ||
        !draft_begin(folder, JUDGED_ROWS_FILE, &writer.judged_rows, error) ||
        !draft_begin(folder, SOURCES_FILE, &writer.sources, error))
        return NULL;
    grades_add_heading(&writer.rules, &writer.grades);
    for (size_t i = 0; i < publication->records->count; i++)
        if (!write_student(&writer, i, error))
            return NULL;
    warn_of_lateness(&writer);
    if (!remove_leavers(&writer, error) || !write_upload(&writer, error) || !commit(&writer, error))
        return NULL;
    AUTO_FREE char *mark_rows = todo_mark_rows(&writer.todo);
    struct error unfilled;
    if (is_whole_class(publication) &&
        !adjustments_prefill(publication->adjustments, mark_rows, &unfilled))
        summary_warn(writer.summary, "%s", unfilled.message);
    finish_summary(&writer);
    return json_incref(writer.summary);
}
