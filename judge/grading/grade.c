#include "grading/grade.h"

#include "base/files.h"
#include "grading/make_record.h"
#include "grading/matching/kept_work.h"
#include "grading/results/last_run.h"
#include "grading/roster/read.h"
#include "grading/warnings.h"

// What one run holds, in the order in which it comes to have it.
struct run_state {
    const struct grading *grading;
    struct folder folder;
    json_t *known_ids;
    struct roster roster;
    struct download download;
    struct class class;
    struct adjustments adjustments;
    struct journal journal;
    struct records records;
    struct strings warnings; // about this run rather than the class
    json_t *about;
};

static void run_state_free(struct run_state *state) {
    json_decref(state->about);
    strings_free(&state->warnings);
    records_free(&state->records);
    journal_close(&state->journal);
    adjustments_free(&state->adjustments);
    class_free(&state->class);
    download_free(&state->download);
    roster_free(&state->roster);
    json_decref(state->known_ids);
    folder_close(&state->folder);
}

// With --add, the earlier run supplies the class, and the roster if none is given.
static bool open_earlier_run(struct run_state *state, struct error *error) {
    const struct grading *grading = state->grading;
    if (folder_exists(grading->out) && !folder_open_to_write(grading->out, &state->folder, error))
        return false;
    if (!state->folder.path || !folder_has(&state->folder, SOURCES_FILE)) {
        strings_take(&state->warnings, xformat("%s held no results to --add to", grading->out));
        return true;
    }
    state->known_ids = last_run_outcomes(&state->folder);
    // Forgetting the option must not put an exam's answers on the students' pages.
    json_auto_t *manifest = folder_get_json(&state->folder, MANIFEST_FILE);
    grading->assignment->judging.exam |= json_is_true(json_object_get(manifest, "exam"));
    if (grading->roster || !folder_has(&state->folder, ROSTER_FILE))
        return true;
    if (!last_run_roster(grading->out, grading->column, &state->roster, error))
        return false;
    if (roster_grade_heading(&state->roster))
        strings_add(&state->warnings,
                    UPLOAD_FILE " rests on the gradebook as it was at the last run; to keep grades "
                                "that were entered since, export it again and pass it as --roster");
    return true;
}

// What is added may be the folder or the archive of one student, named as a download would name it.
// Returns that name, with a slash after it, or NULL.
static char *one_students_folder(const struct run_state *state) {
    const char *path = state->grading->submissions;
    AUTO_FREE char *real = realpath(path, NULL);
    if (!real || !*path_name(real) || (!is_folder(path) && !name_archive_ending(path)))
        return NULL;
    bool undecoded = false;
    AUTO_FREE char *name = name_clean(path_name(real), &undecoded);
    AUTO_FREE char *folder = xformat("%s/", name);
    AUTO_ORIGIN struct origin origin = origin_of(folder);
    bool is_known = json_object_get(state->known_ids, origin.id) ||
                    roster_find_alias(&state->roster, origin.id);
    return is_known ? xstrdup(folder) : NULL;
}

static bool read_class(struct run_state *state, struct error *error) {
    const struct grading *grading = state->grading;
    if (grading->add && !open_earlier_run(state, error))
        return false;
    if (grading->roster && !roster_read(grading->roster, grading->column, &state->roster, error))
        return false;
    if (!download_read(grading->submissions, grading->out, &state->download, error))
        return false;
    AUTO_FREE char *own_folder = state->known_ids ? one_students_folder(state) : NULL;
    if (own_folder)
        download_put_in_folder(&state->download, own_folder);
    state->class = (struct class){.download = &state->download,
                                  .roster = &state->roster,
                                  .assignment = grading->assignment,
                                  .known_ids = state->known_ids};
    if (!class_gather(&state->class, error))
        return fail_within(error, "%s", grading->submissions);
    if (state->known_ids && !class_add_kept_work(&state->class, grading->out, error))
        return false;
    class_sort(&state->class);
    return true;
}

// Of all that the shards of one run must share. Their machines may differ.
static bool find_class_key(const struct run_state *state, struct hash *key, struct error *error) {
    struct digest digest = digest_begin();
    assignment_digest(state->grading->assignment, &digest);
    const char *column = roster_grade_heading(&state->roster);
    digest_string(&digest, column ? column : "");
    digest_string(&digest, buffer_string(&state->roster.table.text));
    digest_integer(&digest, state->grading->overwrite);
    bool read = download_digest(&state->download, &digest, error);
    *key = digest_end(&digest);
    return read;
}

static bool describe_run(struct run_state *state, struct error *error) {
    struct hash key;
    if (!find_class_key(state, &key, error))
        return false;
    state->about = assignment_to_json(state->grading->assignment);
    json_auto_t *earlier = state->known_ids ? folder_get_json(&state->folder, MANIFEST_FILE) : NULL;
    warn_of_other_terms(earlier, state->about, &state->warnings);
    warn_of_class(&state->class, &state->warnings);
    strings_add_all(&state->warnings, &state->roster.warnings);
    strings_add_all(&state->warnings, &state->class.warnings);
    json_object_update_new(state->about, json_pack("{ss sb so}", "class", key.hex, "overwrite",
                                                   state->grading->overwrite, "warnings",
                                                   strings_to_json(&state->warnings)));
    return true;
}

// A shard has none: `merge` reads those in its own folder.
static bool read_adjustments(struct run_state *state, struct error *error) {
    if (state->grading->shard.count > 1) {
        if (folder_has(&state->folder, ADJUSTMENTS_FILE))
            strings_add(&state->adjustments.warnings,
                        "a shard's " ADJUSTMENTS_FILE
                        " is not read; put it in the --out of `judge merge`");
        return true;
    }
    json_auto_t *names = json_object();
    for (size_t i = 0; i < state->class.count; i++)
        json_object_set_new(names, state->class.students[i].id,
                            string_to_json(state->class.students[i].name));
    return adjustments_read(&state->folder, json_object_get(state->about, "problems"),
                            &state->adjustments, error) &&
           adjustments_resolve(&state->adjustments, names, &state->roster, error);
}

static bool open_results(struct run_state *state, struct error *error) {
    const struct grading *grading = state->grading;
    if (!state->folder.path && !folder_open_to_write(grading->out, &state->folder, error))
        return false;
    // A shard that is being graded again must not be merged as it was.
    if (grading->shard.count > 1)
        folder_remove(&state->folder, MANIFEST_FILE);
    AUTO_FREE char *journal = path_join(grading->out, JOURNAL_FILE);
    return read_adjustments(state, error) && journal_open(journal, &state->journal, error);
}

// By the id alone, so that a late addition moves nobody else to another shard.
static bool is_in_shard(const struct student *student, struct shard shard) {
    struct digest digest = digest_begin();
    digest_string(&digest, student->id);
    struct hash key = digest_end(&digest);
    key.hex[8] = '\0';
    return strtoll(key.hex, NULL, 16) % shard.count == shard.index - 1;
}

static bool judge_class(struct run_state *state, struct queue *queue, struct error *error) {
    for (size_t i = 0; i < state->class.count; i++)
        if (is_in_shard(&state->class.students[i], state->grading->shard))
            queue_add(queue, &state->class.students[i]);
    if (!queue_run(queue, error))
        return false;
    for (size_t i = 0; i < queue->count; i++) {
        json_auto_t *record = make_record(queue, i, error);
        if (!record || !records_add(&state->records, record, error))
            return false;
    }
    return true;
}

json_t *grade_class(const struct grading *grading, struct error *error) {
    AUTO(run_state_free)
    struct run_state state = {.grading = grading, .adjustments = {.separator = ','}};
    if (grading->shard.count > 1 && !assignment_suits_shards(grading->assignment, error))
        return NULL;
    if (!read_class(&state, error) || !describe_run(&state, error))
        return NULL;
    if (!assignment_open(grading->assignment, error) || !open_results(&state, error))
        return NULL;
    AUTO_QUEUE struct queue queue = {.assignment = grading->assignment,
                                     .class = &state.class,
                                     .adjustments = &state.adjustments,
                                     .journal = &state.journal,
                                     .judges_choices = grading->shard.count > 1,
                                     .progress = grading->progress};
    if (!judge_class(&state, &queue, error))
        return NULL;
    const struct publication publication = {.folder = &state.folder,
                                            .about = state.about,
                                            .roster = &state.roster,
                                            .adjustments = &state.adjustments,
                                            .records = &state.records,
                                            .shard = grading->shard,
                                            .overwrite = grading->overwrite};
    json_t *summary = publish(&publication, error);
    json_object_set_new(summary, "judged", json_integer((json_int_t)queue.judged));
    json_object_set_new(summary, "reused", json_integer((json_int_t)queue.reused));
    return summary;
}
