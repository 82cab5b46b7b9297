#include "grading/grade.h"

#include "base/files.h"
#include "grading/matching/matching.h"
#include "grading/results/work_files.h"
#include "grading/roster/roster.h"
#include "grading/similarity/similarity.h"
#include "problem/problem.h"
#include "report/report.h"

// Hexadecimal, and few enough that a double, as in JavaScript, holds the seed exactly.
#define SEED_DIGITS 13

// What one run holds, in the order in which it comes to have it.
struct run_state {
    const struct grading *grading;
    struct folder folder;
    struct last_run last;
    const json_t *known_ids; // as keys; NULL unless there is a class to --add to
    struct roster roster;
    struct download download;
    struct class class;
    struct adjustments adjustments;
    struct journal journal;
    struct records records;
    struct strings warnings; // about this run rather than the class
    json_t *about;
    struct outline outline; // of that
};

static void run_state_free(struct run_state *state) {
    outline_free(&state->outline);
    json_decref(state->about);
    strings_free(&state->warnings);
    records_free(&state->records);
    journal_close(&state->journal);
    adjustments_free(&state->adjustments);
    class_free(&state->class);
    download_free(&state->download);
    roster_free(&state->roster);
    last_run_free(&state->last);
    folder_close(&state->folder);
}

static bool open_folder(struct run_state *state, struct error *error) {
    return state->folder.path ||
           (folder_open_to_write(state->grading->out, &state->folder, error) &&
            last_run_open(&state->folder, &state->last, error));
}

// A shard holds the work of its own students alone.
static bool check_same_shard(const struct run_state *state, struct error *error) {
    const struct shard now = state->grading->shard, last = state->last.shard;
    return last.count == 1 || (last.index == now.index && last.count == now.count) ||
           fail(error, ERROR_INPUT,
                "%s holds only a part of the class; --add to it with --shard %d/%d, or to the "
                "merged folder",
                state->grading->out, last.index, last.count);
}

static bool was_exam(const struct run_state *state) {
    return state->last.was_exam || (state->folder.path && folder_has(&state->folder, EXAM_MARK));
}

// With --add, the earlier run supplies the class, and the roster if none is given.
static bool open_earlier_run(struct run_state *state, struct error *error) {
    const struct grading *grading = state->grading;
    if (state->last.damaged_file)
        return fail(error, ERROR_INPUT,
                    "the work stored in %s is damaged: %s is missing, cut or changed. Restore the "
                    "folder from a copy, or grade the whole class again without --add",
                    grading->out, state->last.damaged_file);
    // Forgetting the option must not put an exam's answers on the students' pages.
    grading->assignment->judging.exam |= was_exam(state);
    if (!state->last.manifest) {
        strings_take(&state->warnings, xformat("%s held no results to --add to", grading->out));
        return true;
    }
    if (!check_same_shard(state, error))
        return false;
    state->known_ids = state->last.outcomes;
    if (grading->roster || !state->last.has_roster)
        return true;
    if (!last_run_roster(&state->folder, &state->last, grading->column, &state->roster, error))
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
    if (!real || !*path_name(real) || state->download.served.title ||
        (!is_folder(path) && !name_archive_ending(path)))
        return NULL;
    bool undecoded = false;
    AUTO_FREE char *name = name_clean(path_name(real), &undecoded);
    AUTO_FREE char *folder = xformat("%s/", name);
    AUTO_ORIGIN struct origin origin = origin_of(folder);
    bool is_known = origin.layout == LAYOUT_BRIGHTSPACE ||
                    json_object_get(state->known_ids, origin.id) ||
                    roster_find_alias(&state->roster, origin.id);
    return is_known ? xstrdup(folder) : NULL;
}

static bool read_class(struct run_state *state, struct error *error) {
    const struct grading *grading = state->grading;
    if (folder_exists(grading->out) && !open_folder(state, error))
        return false;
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
    if (state->known_ids) {
        state->class.census = json_object_get(state->last.manifest, "census");
        state->class.stored_layout = kept_work_layout(state->last.path);
    }
    if (!class_gather(&state->class, error))
        return fail_within(error, "%s", grading->submissions);
    if (state->known_ids && !class_add_kept_work(&state->class, state->last.path, error))
        return false;
    class_sort(&state->class);
    return upgrade_check_zone(&state->last, &state->class, grading->out, error);
}

static void choose_seed(const struct run_state *state, struct hash download) {
    struct assignment *assignment = state->grading->assignment;
    uint64_t *seed = &assignment->judging.seed;
    download.hex[SEED_DIGITS] = '\0';
    if (!assignment->has_seed && !(state->folder.path && last_run_seed(&state->last, seed)))
        *seed = strtoull(download.hex, NULL, 16);
}

// The digest of each download that the class's work came from, in the order of their first coming.
static json_t *list_downloads(const struct run_state *state, const struct hash *download) {
    const json_t *manifest = state->known_ids ? state->last.manifest : NULL;
    json_t *downloads = json_array();
    json_array_extend(downloads, json_object_get(manifest, "downloads"));
    json_auto_t *newest = json_string(download->hex);
    if (state->download.count && !list_holds(downloads, newest))
        json_array_append(downloads, newest);
    return downloads;
}

// Of all that the shards of one run must share. Their machines may differ.
static struct hash class_key(const struct run_state *state, const json_t *downloads) {
    struct digest digest = digest_begin();
    assignment_digest(state->grading->assignment, &digest);
    const char *column = roster_grade_heading(&state->roster);
    digest_string(&digest, column ? column : "");
    digest_string(&digest, buffer_string(&state->roster.table.text));
    digest_integer(&digest, state->grading->overwrite);
    AUTO_BUFFER struct buffer list = {0};
    buffer_add_json(&list, downloads);
    digest_string(&digest, list.data);
    return digest_end(&digest);
}

static void warn_of_seed(const struct class *class, struct strings *warnings) {
    const struct assignment *assignment = class->assignment;
    AUTO_STRINGS struct strings public_ids = {0};
    for (size_t i = 0; assignment->judging.seed == DEFAULT_SEED && i < assignment->count; i++)
        if (problem_is_installed(&assignment->parts[i].problem) &&
            problem_is_declared(&assignment->parts[i].problem))
            strings_add(&public_ids, assignment->parts[i].problem.id);
    AUTO_FREE char *ids = names_list_some(&public_ids);
    if (public_ids.count)
        strings_take(warnings,
                     xformat("anyone can make the cases of %s for the public seed, and hand in a "
                             "table of their answers; choose a --seed, and keep it to yourself",
                             ids));
}

static void warn_of_scale(const struct class *class, struct strings *warnings) {
    const struct assignment *assignment = class->assignment;
    for (size_t i = 0; roster_grade_heading(class->roster) && i < assignment->count; i++)
        if (problem_max_score(&assignment->parts[i].problem) == 0)
            strings_take(
                warnings,
                xformat("problem %s states no maximum score, so its points cannot be scaled "
                        "to the gradebook's",
                        assignment->parts[i].problem.id));
}

static void warn_of_times(const struct class *class, struct strings *warnings) {
    const struct assignment *assignment = class->assignment;
    AUTO_STRINGS struct strings untimed = {0};
    bool has_times = false;
    for (const struct student *student = class->students; student < class->students + class->count;
         student++)
        for (size_t i = 0; i < student->handin_count; i++) {
            const struct handin *handin = &student->handins[i];
            has_times |= handin->timing.time && !handin->served_for;
            if (handin->is_new && !handin_is_timed(handin) && !handin->doubt)
                strings_add(&untimed, student->id);
        }
    if (has_times && assignment->due_instant == assignment->due &&
        clock_at(assignment->due_instant, NULL) != assignment->due)
        strings_add(warnings, "\"due\" is in UTC, so the download's times are read as UTC too; if "
                              "the course's clock is another, name it as \"timezone\"");
    AUTO_FREE char *ids = names_list_some(&untimed);
    if (untimed.count && (assignment->due || assignment->late.percent > 0))
        strings_take(
            warnings,
            xformat("the download has no times for %s, so nothing in it makes them late; give "
                    "days under \"late\" in adjustments.csv",
                    ids));
}

static json_t *points_of(const json_t *about) {
    json_t *points = json_object(), *problem;
    size_t i;
    json_array_foreach(json_object_get(about, "problems"), i, problem) {
        json_object_set(points, member_string(problem, "id"),
                        json_object_get(problem, "max_score"));
    }
    return points;
}

// For --add: `manifest` is the earlier run's, and `about` describes this one in the same keys.
static void warn_of_other_terms(const json_t *manifest, const json_t *about,
                                struct strings *warnings) {
    static const struct {
        const char *key, *words;
    } terms[] = {{"seed", "the seed"},        {"due", "the deadline"},
                 {"late", "the late policy"}, {"files", "the listed files"},
                 {"marks", "the marks"},      {"exam", "--exam"},
                 {"encoding", "--encoding"}};
    AUTO_STRINGS struct strings changed = {0};
    json_auto_t *old_points = points_of(manifest), *new_points = points_of(about);
    if (manifest && !json_equal(old_points, new_points))
        strings_add(&changed, "the problems or their points");
    for (size_t i = 0; i < COUNT(terms); i++) {
        const json_t *old = json_object_get(manifest, terms[i].key);
        if (old && !json_equal(old, json_object_get(about, terms[i].key)))
            strings_add(&changed, terms[i].words);
    }
    AUTO_FREE char *list = join(strings_words(&changed), ", ");
    if (changed.count)
        strings_take(
            warnings,
            xformat("this run differs from the last in %s, for the whole class; if you did "
                    "not mean that, run again as you did then",
                    list));
}

// An --add leaves a mark that names its download, and only a commit takes a mark away.
static bool track_additions(struct run_state *state, const struct hash *download,
                            struct error *error) {
    const struct folder *folder = &state->folder;
    if (!folder->path)
        return true;
    AUTO_FREE char *own = xformat(ADD_MARK "%.12s", download->hex);
    if (state->known_ids && state->download.count &&
        !folder_create(folder, own, state->grading->submissions, error))
        return false;
    AUTO_FREE char *state_path = path_join(folder->path, "state");
    AUTO_STRINGS struct strings names = {0};
    list_folder(state_path, &names);
    for (size_t i = 0; i < names.count; i++) {
        AUTO_FREE char *mark = path_join("state", names.items[i]);
        AUTO_FREE char *path = path_join(folder->path, mark);
        AUTO_BUFFER struct buffer name = {0};
        if (!starts_with(mark, ADD_MARK))
            continue;
        bool is_over = !state->grading->add || equal(mark, own);
        if (!(is_over ? folder_remove(folder, mark, error) : read_file(path, MIB, &name, error)))
            return false;
        if (!is_over)
            strings_take(&state->warnings,
                         xformat("the --add of %s did not finish, so what it brought is not in "
                                 "these results; add it again, or delete %s to do without it",
                                 buffer_string(&name), path));
    }
    return true;
}

static bool describe_run(struct run_state *state, struct error *error) {
    struct digest digest = digest_begin();
    if (!download_digest(&state->download, &digest, error))
        return false;
    const struct hash download = digest_end(&digest);
    if (!track_additions(state, &download, error))
        return false;
    if (was_exam(state) && !state->grading->assignment->judging.exam)
        strings_add(&state->warnings,
                    "the last run had --exam and this one has not, so the students' feedback now "
                    "shows cases and answers; run again with --exam before you hand it back, "
                    "unless you mean that");
    choose_seed(state, download);
    json_t *downloads = list_downloads(state, &download);
    const struct hash key = class_key(state, downloads);
    state->about = assignment_to_json(state->grading->assignment);
    state->outline = outline_parse(state->about);
    put(state->about, "downloads", downloads);
    if (state->grading->shard.count > 1)
        put(state->about, "census", class_census(&state->class));
    if (state->known_ids)
        put(state->about, "against", json_incref(json_object_get(state->last.manifest, "against")));
    if (!known_work_note(state->grading->against, state->grading->out, state->about, error))
        return false;
    warn_of_other_terms(state->known_ids ? state->last.manifest : NULL, state->about,
                        &state->warnings);
    warn_of_seed(&state->class, &state->warnings);
    warn_of_scale(&state->class, &state->warnings);
    warn_of_times(&state->class, &state->warnings);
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
        put(names, state->class.students[i].id, string_to_json(state->class.students[i].name));
    return adjustments_read(&state->folder, &state->outline, &state->adjustments, error) &&
           adjustments_resolve(&state->adjustments, names, &state->roster, error);
}

static bool open_results(struct run_state *state, struct error *error) {
    const struct grading *grading = state->grading;
    if (!open_folder(state, error))
        return false;
    // Should this run be killed, --add must not forget --exam, nor `merge` take the shard as it
    // was.
    if ((grading->assignment->judging.exam &&
         !folder_create(&state->folder, EXAM_MARK, "", error)) ||
        (grading->shard.count > 1 && !folder_create(&state->folder, SHARD_MARK, "", error)))
        return false;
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
        if (!record || !records_add(&state->records, record, error) ||
            !work_files_bring(&state->folder, queue->students[i], error))
            return false;
    }
    return true;
}

json_t *grade_class(const struct grading *grading, struct error *error) {
    AUTO(run_state_free)
    struct run_state state = {.grading = grading,
                              .download = {.assignment = grading->assignment},
                              .adjustments = {.separator = ','}};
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
                                            .last = &state.last,
                                            .about = state.about,
                                            .outline = &state.outline,
                                            .roster = &state.roster,
                                            .adjustments = &state.adjustments,
                                            .records = &state.records,
                                            .shard = grading->shard,
                                            .overwrite = grading->overwrite};
    json_t *summary = publish(&publication, error);
    put(summary, "judged", json_integer((json_int_t)queue.judged));
    put(summary, "reused", json_integer((json_int_t)queue.reused));
    return summary;
}
