#include "grading/queue.h"

#include "report/report.h"

// Judges the source and stores its report, unless the judge fails.
static bool judge_into_journal(const struct queue *queue, size_t problem,
                               const struct source *source, const struct judge_options *judging,
                               const struct hash *key, struct error *error) {
    json_auto_t *report =
        report_on(&queue->assignment->parts[problem].explain_context, source, judging, error);
    if (report && verdict_in(report) == VERDICT_JE)
        return fail(error, ERROR_HOST, "%s", member_string(report, "message"));
    return report && journal_add(queue->journal, key, report, error);
}

// The journal keeps the full report, which is cut down for an exam only when it is shown.
static struct judge_options options_for_one(const struct queue *queue) {
    struct judge_options judging = queue->assignment->judging;
    judging.jobs = 1;
    judging.exam = false;
    return judging;
}

static bool run_samples(void *context, size_t problem, const struct source *source,
                        enum sample_result *result, struct error *error) {
    const struct queue *queue = context;
    const struct judge_options judging = sample_options(&queue->assignment->judging);
    struct hash key;
    if (!part_key(&queue->assignment->parts[problem], &judging, source, &key, error))
        return false;
    if (!journal_has(queue->journal, &key) &&
        !judge_into_journal(queue, problem, source, &judging, &key, error))
        return false;
    json_auto_t *report = journal_report(queue->journal, &key, error);
    *result = sample_result_of(report);
    return report;
}

static void add_task(const struct queue *queue, const struct selection *selection,
                     struct slot *slot) {
    struct task *task = PUSH(slot->tasks, slot->task_count);
    task->selection = selection;
    AUTO_SOURCE struct source source = {0};
    struct error failure;
    if (!submission_prepare(queue->class, selection, &source, &failure) ||
        !part_key(&queue->assignment->parts[selection->problem], &queue->assignment->judging,
                  &source, &task->key, &failure))
        task->failure = xstrdup(failure.message);
}

static bool match_one(size_t index, void *context, struct error *error) {
    struct queue *queue = context;
    const struct sample_runner runner = {.run = run_samples, .context = queue};
    struct match matches[MAX_PROBLEMS] = {0};
    bool matched = match_student(queue->class, queue->students[index], queue->adjustments, &runner,
                                 matches, error);
    for (size_t i = 0; i < queue->assignment->count; i++) {
        struct slot *slot = &queue->slots[index * queue->assignment->count + i];
        struct match *match = &slot->match;
        *match = matches[i];
        if (!matched) {
            match_free(match);
            *match = (struct match){.status = ROW_JUDGE_ERROR, .message = xstrdup(error->message)};
        }
        if (match->status == ROW_GRADED && !match->handin->fixed_row)
            add_task(queue, &match->selection, slot);
        for (size_t j = 0; queue->judges_choices && j < match->choice_count; j++)
            add_task(queue, &match->choices[j], slot);
    }
    // A mistake in the adjustments or in a problem is no student's, and stops the run.
    return matched || error->kind != ERROR_INPUT;
}

// The tasks that have a key, and those of them that must be judged now.
struct task_batch {
    struct queue *queue;
    struct task **by_key, **pending;
    size_t keyed_count, pending_count;
};

static void batch_free(struct task_batch *batch) {
    free(batch->by_key);
    free(batch->pending);
}

static int compare_keys(const void *a, const void *b) {
    return strcmp((*(struct task *const *)a)->key.hex, (*(struct task *const *)b)->key.hex);
}

// Of tasks with one key, only the first is judged.
static bool repeats(const struct task_batch *batch, size_t index) {
    return index > 0 && compare_keys(&batch->by_key[index - 1], &batch->by_key[index]) == 0;
}

static void find_pending(struct task_batch *batch) {
    const struct queue *queue = batch->queue;
    for (size_t i = 0; i < queue->count * queue->assignment->count; i++)
        for (size_t j = 0; j < queue->slots[i].task_count; j++)
            if (!queue->slots[i].tasks[j].failure)
                *PUSH(batch->by_key, batch->keyed_count) = &queue->slots[i].tasks[j];
    // This order is as good as random, which keeps the estimate of the time left honest.
    if (batch->keyed_count)
        qsort(batch->by_key, batch->keyed_count, sizeof *batch->by_key, compare_keys);
    for (size_t i = 0; i < batch->keyed_count; i++)
        if (!repeats(batch, i) && !journal_has(queue->journal, &batch->by_key[i]->key))
            *PUSH(batch->pending, batch->pending_count) = batch->by_key[i];
}

// The known mistakes are built on all processors now, rather than on one while the others wait.
static bool prepare_explanations(const struct task_batch *batch, struct error *error) {
    struct assignment *assignment = batch->queue->assignment;
    for (size_t i = 0; !assignment->judging.no_explain && i < batch->pending_count; i++)
        if (!explain_load_mistakes(
                &assignment->parts[batch->pending[i]->selection->problem].explain_context,
                assignment->judging.jobs, error))
            return false;
    return true;
}

static bool judge_one(size_t index, void *context, struct error *error) {
    struct task_batch *batch = context;
    struct queue *queue = batch->queue;
    struct task *task = batch->pending[index];
    const struct judge_options judging = options_for_one(queue);
    AUTO_SOURCE struct source source = {0};
    bool judged =
        submission_prepare(queue->class, task->selection, &source, error) &&
        judge_into_journal(queue, task->selection->problem, &source, &judging, &task->key, error);
    if (!judged)
        task->failure = xstrdup(error->message);
    if (!judged && *error->for_staff)
        task->for_staff = xstrdup(error->for_staff);
    queue->progress("submissions judged", ++queue->judged, batch->pending_count);
    return judged || error->kind != ERROR_INPUT;
}

void queue_add(struct queue *queue, const struct student *student) {
    *PUSH(queue->students, queue->count) = student;
}

bool queue_run(struct queue *queue, struct error *error) {
    int jobs = queue->assignment->judging.jobs;
    queue->slots = xcalloc(queue->count * queue->assignment->count + 1, sizeof *queue->slots);
    if (!parallel_for(queue->count, jobs, match_one, queue, error))
        return false;
    AUTO(batch_free) struct task_batch batch = {.queue = queue};
    find_pending(&batch);
    queue->reused = batch.keyed_count - batch.pending_count;
    if (!prepare_explanations(&batch, error))
        return false;
    queue->progress("submissions judged", 0, batch.pending_count);
    if (!parallel_for(batch.pending_count, jobs, judge_one, &batch, error))
        return false;
    for (size_t i = 0; i < batch.keyed_count; i++) {
        if (repeats(&batch, i) && batch.by_key[i - 1]->failure)
            batch.by_key[i]->failure = xstrdup(batch.by_key[i - 1]->failure);
        if (repeats(&batch, i) && batch.by_key[i - 1]->for_staff)
            batch.by_key[i]->for_staff = xstrdup(batch.by_key[i - 1]->for_staff);
    }
    return true;
}

void queue_free(struct queue *queue) {
    for (size_t i = 0; queue->slots && i < queue->count * queue->assignment->count; i++) {
        struct slot *slot = &queue->slots[i];
        for (size_t j = 0; j < slot->task_count; j++) {
            free(slot->tasks[j].failure);
            free(slot->tasks[j].for_staff);
        }
        free(slot->tasks);
        match_free(&slot->match);
    }
    free(queue->slots);
    free(queue->students);
}
