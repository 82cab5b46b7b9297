#include "grading/queue.h"

#include "grading/matching/load_submission.h"
#include "grading/results/journal.h"
#include "report/cases.h"
#include "report/report.h"

static void blame_judge(struct task *task, const char *message) {
    free(task->match.message);
    task->match.status = ROW_JUDGE_ERROR;
    task->match.message = xstrdup(message);
}

static bool load(const struct queue *queue, const struct task *task, struct source *source,
                 struct error *error) {
    return submission_load(queue->class, task->student, task->match.file, source, NULL, error);
}

bool queue_add(struct queue *queue, const struct student *student, struct error *error) {
    struct match matches[MAX_PROBLEMS];
    if (!match_files(queue->class, student, matches, error))
        return false;
    for (size_t i = 0; i < queue->assignment->count; i++) {
        struct task *task = PUSH(queue->tasks, queue->count);
        *task = (struct task){.student = student, .problem = i, .match = matches[i]};
        AUTO_SOURCE struct source source = {0};
        struct error failure;
        if (task->match.file &&
            (!load(queue, task, &source, &failure) ||
             !assignment_key(queue->assignment, i, &source, &task->key, &failure)))
            blame_judge(task, failure.message);
    }
    return true;
}

static int compare_keys(const void *a, const void *b) {
    return strcmp((*(struct task *const *)a)->key.hex, (*(struct task *const *)b)->key.hex);
}

// Of tasks with one key, only the first is ever looked at; share_results serves the others.
static bool repeats(const struct queue *queue, size_t index) {
    return index > 0 && compare_keys(&queue->by_key[index - 1], &queue->by_key[index]) == 0;
}

static void recall(const struct journal_record *record, void *context) {
    const struct queue *queue = context;
    const struct task *wanted = &(struct task){.key = record->key};
    struct task **found =
        bsearch(&wanted, queue->by_key, queue->keyed_count, sizeof *queue->by_key, compare_keys);
    if (!found)
        return;
    while (repeats(queue, found - queue->by_key))
        found--;
    (*found)->report = record->report;
}

static void share_results(struct queue *queue) {
    for (size_t i = 0; i < queue->keyed_count; i++) {
        if (!repeats(queue, i))
            continue;
        const struct task *first = queue->by_key[i - 1];
        queue->by_key[i]->report = first->report;
        if (first->match.status == ROW_JUDGE_ERROR)
            blame_judge(queue->by_key[i], first->match.message);
    }
}

// An explanation has a time budget, which building the known mistakes would use up.
static bool prepare_explanations(struct queue *queue, struct error *error) {
    const struct judge_options *judging = &queue->assignment->judging;
    for (size_t i = 0; !judging->no_explain && !judging->exam && i < queue->pending_count; i++)
        if (!explain_load_mistakes(&queue->assignment->explain_contexts[queue->pending[i]->problem],
                                   judging->jobs, error))
            return false;
    return true;
}

static bool judge_task(size_t index, void *context, struct error *error) {
    struct queue *queue = context;
    struct task *task = queue->pending[index];
    struct judge_options judging = queue->assignment->judging;
    judging.jobs = 1;
    AUTO_SOURCE struct source source = {0};
    struct error failure;
    json_auto_t *report = load(queue, task, &source, &failure)
                              ? report_on(&queue->assignment->explain_contexts[task->problem],
                                          &source, &judging, &failure)
                              : NULL;
    bool is_final = report && verdict_in(report) != VERDICT_JE;
    if (!is_final)
        blame_judge(task, report ? member_string(report, "message") : failure.message);
    pthread_mutex_lock(&queue->lock);
    bool stored =
        !is_final || journal_add(&queue->journal, &task->key, report, &task->report, error);
    queue->progress(++queue->judged, queue->pending_count, queue->context);
    pthread_mutex_unlock(&queue->lock);
    return stored;
}

bool queue_run(struct queue *queue, const char *journal_path, struct error *error) {
    queue->by_key = xcalloc(queue->count + 1, sizeof *queue->by_key);
    queue->pending = xcalloc(queue->count + 1, sizeof *queue->pending);
    for (size_t i = 0; i < queue->count; i++)
        if (queue->tasks[i].match.status == ROW_GRADED)
            queue->by_key[queue->keyed_count++] = &queue->tasks[i];
    // This order is as good as random, which keeps the estimate of the time left honest.
    qsort(queue->by_key, queue->keyed_count, sizeof *queue->by_key, compare_keys);
    if (!journal_open(journal_path, recall, queue, &queue->journal, error))
        return false;
    for (size_t i = 0; i < queue->keyed_count; i++)
        if (!repeats(queue, i) && !queue->by_key[i]->report.length)
            queue->pending[queue->pending_count++] = queue->by_key[i];
    queue->reused = queue->keyed_count - queue->pending_count;
    if (!prepare_explanations(queue, error))
        return false;
    queue->progress(0, queue->pending_count, queue->context);
    if (!parallel_for(queue->pending_count, queue->assignment->judging.jobs, judge_task, queue,
                      error))
        return false;
    share_results(queue);
    return true;
}

void queue_free(struct queue *queue) {
    for (size_t i = 0; i < queue->count; i++)
        free(queue->tasks[i].match.message);
    free(queue->tasks);
    free(queue->by_key);
    free(queue->pending);
    blob_file_close(&queue->journal);
}
