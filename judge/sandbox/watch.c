#include "sandbox/internal.h"

#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>

#include "base/files.h"
#include "sandbox/policy.h"

enum {
    STARVATION_FACTOR = 60, // wall limits that may pass before the host is blamed
    // Ordinary use of the whole memory limit needs page tables of 1/512 of its size. Twice that is
    // free, so that for ordinary programs the limit is on the peak that the report shows.
    FREE_PAGE_TABLE_SHARE = 256,
};

void watch_kill(struct watch *watch, enum ending ending) {
    if (watch->killed)
        return;
    watch->killed = true;
    watch->result->outcome.ending = ending;
    if (watch->running)
        kill(-watch->child.pid, SIGKILL);
}

static bool output_is_over(const struct request *request) {
    int64_t limit = request->limits.output_bytes, cutoff = request->limits.cutoff_bytes;
    return (request->output_limit_is_fatal &&
            file_size(request->descriptors[STREAM_OUTPUT]) > (cutoff ? cutoff : limit)) ||
           (request->errors_limit_is_fatal &&
            file_size(request->descriptors[STREAM_ERRORS]) > limit);
}

void watch_note_denial(struct watch *watch, const char *call, const char *path) {
    struct outcome *outcome = &watch->result->outcome;
    // Whether a flood gets as far as a later call is a matter of chance.
    if (*outcome->denied || output_is_over(watch->request))
        return;
    snprintf(outcome->denied, sizeof outcome->denied, path ? "%s on %.90s" : "%s", call, path);
    for (char *byte = outcome->denied; *byte; byte++)
        if (*byte < ' ' || *byte > '~')
            *byte = '?';
}

void watch_check_output(struct watch *watch) {
    if (output_is_over(watch->request))
        watch_kill(watch, ENDED_OUTPUT_LIMIT);
}

static bool memory_is_over(const struct proc_status *status, int64_t limit) {
    int64_t tables = MAX(0, status->page_table_bytes - limit / FREE_PAGE_TABLE_SHARE);
    return status->resident_bytes + tables > limit;
}

void watch_sample(struct watch *watch) {
    watch->status = run_kind_of(watch)->sample(watch);
}

double watch_enforce(struct watch *watch, double gap_ms) {
    const struct limits *limits = &watch->request->limits;
    double cpu_ms = run_kind_of(watch)->cpu_ms(watch);
    watch->elapsed_ms += gap_ms;
    if (watch->status.asleep)
        watch->asleep_ms += gap_ms;
    // Without /proc, sleeping cannot be told from waiting, and all time counts.
    double wall_ms = watch->status.known ? cpu_ms + watch->asleep_ms : watch->elapsed_ms;
    watch->starved = watch->elapsed_ms > (double)STARVATION_FACTOR * limits->wall_ms;
    if (memory_is_over(&watch->status, limits->memory_bytes))
        watch_kill(watch, ENDED_MEMORY_LIMIT);
    else if (output_is_over(watch->request))
        watch_kill(watch, ENDED_OUTPUT_LIMIT);
    else if (run_kind_of(watch)->folder_is_over(watch))
        watch_kill(watch, ENDED_FOLDER_LIMIT);
    else if (cpu_ms > limits->cpu_ms)
        watch_kill(watch, ENDED_CPU_LIMIT);
    else if (wall_ms > limits->wall_ms || watch->starved)
        watch_kill(watch, ENDED_WALL_LIMIT);
    else if (request_traits(watch->request) & (THREADS | TREE))
        threads_enforce(watch, gap_ms);
    return limits->cpu_ms - cpu_ms;
}

bool watch_reap(struct watch *watch) {
    if (watch->running && run_kind_of(watch)->reap(watch))
        watch->running = false;
    return !watch->running;
}

// A limit may have been passed since the last sample. The order is that of the verdicts.
static enum ending final_ending(const struct watch *watch) {
    const struct outcome *outcome = &watch->result->outcome;
    const struct request *request = watch->request;
    const struct profile *profile = &request->profile;
    int signal = WIFSIGNALED(watch->wait_status) ? outcome->code : 0;
    if (watch->killed &&
        (outcome->ending == ENDED_FORBIDDEN_CALL || outcome->ending == ENDED_CANCELLED))
        return outcome->ending;
    if (signal == SIGSYS && watch->child.listener < 0 && !profile->is_unconfined &&
        !watch->child.tracer)
        return ENDED_FORBIDDEN_CALL;
    if (outcome->peak_kib * KIB > request->limits.memory_bytes)
        return ENDED_MEMORY_LIMIT;
    if (output_is_over(request))
        return ENDED_OUTPUT_LIMIT;
    if (signal == SIGXFSZ && profile->is_tool && !profile->is_unconfined)
        return ENDED_OUTPUT_LIMIT;
    if (run_kind_of(watch)->folder_is_over(watch))
        return ENDED_FOLDER_LIMIT;
    if (watch->killed)
        return outcome->ending;
    if (outcome->cpu_ms > request->limits.cpu_ms)
        return ENDED_CPU_LIMIT;
    return signal ? ENDED_SIGNAL : ENDED_EXIT;
}

static bool may_be_due_to_a_low_limit(const struct outcome *outcome,
                                      const struct profile *profile) {
    if (outcome->ending == ENDED_SIGNAL || outcome->ending == ENDED_OUTPUT_LIMIT)
        return true;
    // The compiler's failures are mostly the student's, and its log says when they are not.
    bool is_compiler = profile->is_tool && !profile->is_unconfined;
    return outcome->ending == ENDED_EXIT && outcome->code != 0 && !is_compiler;
}

bool watch_conclude(struct watch *watch, struct error *error) {
    watch->result->outcome.ending = threads_ending(&watch->threads, final_ending(watch));
    watch->result->outcome.may_have_written |= watch->child.listener < 0;
    watch->result->capped_resource = watch->child.capped_resource;
    if (watch->keyboard.error_number)
        return fail(error, ERROR_HOST, "cannot give a program its input: %s",
                    strerror(watch->keyboard.error_number));
    const struct run_kind *kind = run_kind_of(watch);
    if (kind->check_start && !kind->check_start(watch, error))
        return false;
    if (watch->starved)
        return fail(error, ERROR_HOST, "the host is too busy: a run was starved of processor time");
    if (kind->was_killed_from_outside(watch))
        return fail(error, ERROR_HOST,
                    "a run was killed from outside; the host may be short of memory");
    const struct outcome outcome = unpack_outcome(watch->result);
    if (outcome.host_capped_limit && may_be_due_to_a_low_limit(&outcome, &watch->request->profile))
        return fail(error, ERROR_HOST,
                    "a run failed while the host's hard limit on %s was lower than the run needs; "
                    "raise that limit",
                    outcome.host_capped_limit);
    return true;
}

void watch_free(struct watch *watch) {
    close_indirect(&watch->child.listener);
    mapped_files_free(&watch->mapped);
    tree_free(watch->child.tracer);
    free(watch->threads.parents);
    free(watch->put_off);
}
