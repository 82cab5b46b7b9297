#include "grading/grade.h"

#include "base/files.h"
#include "grading/matching/load_submission.h"
#include "grading/results/journal.h"
#include "report/report.h"

// By the id alone, so that a late addition moves nobody else to another shard.
static bool is_in_shard(const struct student *student, struct shard shard) {
    struct digest digest = digest_begin();
    digest_string(&digest, student->id);
    struct hash key = digest_end(&digest);
    key.hex[8] = '\0';
    return strtoll(key.hex, NULL, 16) % shard.count == shard.index - 1;
}

static json_t *task_report(const struct queue *queue, const struct task *task,
                           struct error *error) {
    const struct problem *problem = &queue->assignment->problems[task->problem];
    const struct match *match = &task->match;
    if (match->status == ROW_JUDGE_ERROR)
        return report_judge_error(problem, path_name(match->file->name),
                                  queue->assignment->judging.seed, match->message);
    if (match->status != ROW_GRADED)
        return json_pack("{sn so sn so si so}", "verdict", "message",
                         string_to_json(match->message), "score", "max_score",
                         score_to_json(problem_max_score(problem)), "schema", REPORT_SCHEMA,
                         "problem", string_to_json(problem->id));
    json_t *report = journal_report(&queue->journal, task->report, error);
    if (json_object_get(report, "held")) {
        json_auto_t *held = report;
        return json_pack("{ss sn sO sn sO si sO}", "status", row_status_name(ROW_AMBIGUOUS),
                         "verdict", "message", json_object_get(held, "held"), "score", "max_score",
                         json_object_get(held, "max_score"), "schema", REPORT_SCHEMA, "problem",
                         json_object_get(held, "problem"));
    }
    if (match->message)
        json_array_append_new(json_object_get(report, "notes"), string_to_json(match->message));
    return report;
}

static bool add_row(const struct queue *queue, const struct task *task, json_t *rows,
                    json_t *sources, struct error *error) {
    const struct student *student = task->student;
    json_auto_t *report = task_report(queue, task, error);
    AUTO_SOURCE struct source source = {0};
    struct hash sha256;
    if (!report || (task->match.file && !submission_load(queue->class, student, task->match.file,
                                                         &source, &sha256, error)))
        return false;
    json_t *row =
        json_pack("{s{so so} ss sb ss*}", "student", "id", string_to_json(student->id), "name",
                  string_to_json(student->name), "status", row_status_name(task->match.status),
                  "late", student->late, "source_sha256", task->match.file ? sha256.hex : NULL);
    json_object_update(row, report);
    json_array_append_new(rows, row);
    json_array_append_new(sources, task->match.file ? string_to_json(buffer_string(&source.text))
                                                    : json_null());
    return true;
}

static bool read_student(size_t index, void *context, json_t *rows, json_t *sources,
                         struct error *error) {
    const struct queue *queue = context;
    size_t problem_count = queue->assignment->count;
    for (size_t i = 0; i < problem_count; i++)
        if (!add_row(queue, &queue->tasks[index * problem_count + i], rows, sources, error))
            return false;
    return true;
}

// Of all that the shards of one run must share. Their machines may differ.
static bool find_class_key(const struct grading *grading, const struct download *download,
                           struct hash *key, struct error *error) {
    struct digest digest = digest_begin();
    for (size_t i = 0; i < grading->assignment->count; i++)
        digest_string(&digest, grading->assignment->rules[i].hex);
    const char *column = roster_grade_heading(grading->roster);
    digest_string(&digest, column ? column : "");
    digest_bytes(&digest, grading->roster->table.text.data, grading->roster->table.text.length);
    bool read = download_digest(download, &digest, error);
    *key = digest_end(&digest);
    return read;
}

static json_t *publish_queue(const struct grading *grading, struct queue *queue,
                             const struct folder *folder, struct error *error) {
    struct hash class_key;
    if (!find_class_key(grading, queue->class->download, &class_key, error))
        return NULL;
    json_auto_t *problems = assignment_to_json(grading->assignment);
    json_auto_t *warnings = strings_to_json(&grading->roster->warnings);
    json_auto_t *class_warnings = strings_to_json(&queue->class->warnings);
    json_array_extend(warnings, class_warnings);
    const struct publication publication = {
        .folder = folder,
        .problems = problems,
        .roster = grading->roster,
        .shard = grading->shard,
        .class_key = class_key.hex,
        .warnings = warnings,
        .student_count = queue->count / grading->assignment->count,
        .read_student = read_student,
        .context = queue,
    };
    json_t *summary = publish(&publication, error);
    json_object_set_new(summary, "judged", json_integer((json_int_t)queue->judged));
    json_object_set_new(summary, "reused", json_integer((json_int_t)queue->reused));
    return summary;
}

json_t *grade_class(const struct grading *grading, struct error *error) {
    struct assignment *assignment = grading->assignment;
    AUTO_DOWNLOAD struct download download = {0};
    if (!download_read(grading->submissions, grading->out, &download, error))
        return NULL;
    AUTO_CLASS struct class class = {.download = &download,
                                     .roster = grading->roster,
                                     .problems = assignment->problems,
                                     .problem_count = assignment->count};
    if (!class_gather(&class, error)) {
        fail_within(error, "%s", grading->submissions);
        return NULL;
    }
    AUTO_FOLDER struct folder folder = {0};
    if (!assignment_open(assignment, error) || !folder_open_to_write(grading->out, &folder, error))
        return NULL;
    AUTO_QUEUE struct queue queue = {.assignment = assignment,
                                     .class = &class,
                                     .progress = grading->progress,
                                     .context = grading->context};
    for (size_t i = 0; i < class.count; i++)
        if (is_in_shard(&class.students[i], grading->shard) &&
            !queue_add(&queue, &class.students[i], error))
            return NULL;
    AUTO_FREE char *journal = path_join(folder.path, JOURNAL_FILE);
    return queue_run(&queue, journal, error) ? publish_queue(grading, &queue, &folder, error)
                                             : NULL;
}
