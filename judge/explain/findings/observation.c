#include "explain/findings/observation.h"

#include "runtime/observe.h"
#include "runtime/wire.h"

enum {
    RUNS_FOR_ALL_STEPS = 60,
    // The steps end a run well before this, unless each of them is slow.
    PATIENCE_MS = 1500,
    KEPT_OUTPUT = 1 << 20,
    // Fewer turns, or fewer failures of a read, may be just what the program meant.
    MANY_TURNS = 16,
};

// The notes are a stranger's bytes, so each number in them is checked before it is used.
static const struct code_probe *probe_of(const struct code_probes *probes, unsigned number,
                                         enum probe_kind kind) {
    return number < probes->count && probes->items[number].kind == kind ? &probes->items[number]
                                                                        : NULL;
}

static void read_printings(const struct __judge_notes *notes, const struct code_probes *probes,
                           struct observation *observation) {
    size_t end = 0;
    for (size_t i = 0; i < MIN(notes->__printing_count, __JUDGE_PRINTINGS); i++) {
        const struct __judge_printing *noted = &notes->__printings[i];
        const struct code_probe *probe = probe_of(probes, noted->__probe, PROBE_PRINT);
        if (!probe || noted->__start < end || noted->__end <= noted->__start ||
            noted->__end > observation->output.length)
            continue;
        end = noted->__end;
        *PUSH(observation->printings, observation->printing_count) =
            (struct printing){probe->at, noted->__start, end - noted->__start};
    }
}

// Whether it happened many times, and as late as the last tenth of the run.
static bool went_on(const struct __judge_notes *notes, const struct __judge_probe *noted) {
    return noted->__count >= MANY_TURNS && noted->__last >= notes->__steps - notes->__steps / 10;
}

// An inner loop that keeps finishing was last entered late, and an outer one that waits for an
// endless one last turned early. A recursion is to blame only if no loop keeps starting it.
static struct code_probe busiest(const struct __judge_notes *notes,
                                 const struct code_probes *probes, enum probe_kind kind) {
    size_t best = 0;
    for (size_t i = 1; i < probes->count; i++) {
        const struct __judge_probe *noted = &notes->__probes[i];
        if (probes->items[i].kind == kind && went_on(notes, noted) &&
            noted->__first <= notes->__steps / 2 &&
            (kind == PROBE_LOOP || noted->__count >= notes->__steps / 100) &&
            (!best || noted->__last > notes->__probes[best].__last))
            best = i;
    }
    return best || kind == PROBE_RECURSION ? probes->items[best]
                                           : busiest(notes, probes, PROBE_RECURSION);
}

static void read_failures(const struct __judge_notes *notes, const struct code_probes *probes,
                          struct observation *observation) {
    AUTO_FREE unsigned *times = xcalloc(probes->count, sizeof *times);
    for (size_t i = 1; i < probes->count; i++) {
        const struct __judge_probe *noted = &notes->__probes[i];
        if (probes->items[i].kind != PROBE_READ || !noted->__count)
            continue;
        size_t place = observation->failed_read_count;
        PUSH(observation->failed_reads, observation->failed_read_count);
        for (; place && times[place - 1] > noted->__first; place--) {
            times[place] = times[place - 1];
            observation->failed_reads[place] = observation->failed_reads[place - 1];
        }
        times[place] = noted->__first;
        observation->failed_reads[place] =
            (struct failed_read){.at = probes->items[i].at,
                                 .last = probes->items[i].last,
                                 .has_read = noted->__has_read,
                                 .stored = noted->__stored,
                                 .met_end = noted->__at_end,
                                 .is_repeated = went_on(notes, noted),
                                 .left_at_end = noted->__left_at_end};
    }
}

void observation_read(const struct code *code, const struct buffer *bytes,
                      struct observation *observation) {
    const struct __judge_notes *notes = (const void *)bytes->data;
    if (bytes->length < sizeof *notes || notes->__step_limit != OBSERVED_STEPS)
        return;
    struct code_probes probes = probes_find(code);
    const struct code_probe *way_out = probe_of(&probes, notes->__exit, PROBE_EXIT);
    observation->is_made = true;
    observation->was_stopped = notes->__steps >= OBSERVED_STEPS;
    observation->exit_at = way_out && !observation->was_stopped ? way_out->at : 0;
    observation->busy = busiest(notes, &probes, PROBE_LOOP);
    read_printings(notes, &probes, observation);
    read_failures(notes, &probes, observation);
    free(probes.items);
}

static bool read_notes(const struct subject *subject, const struct run *run,
                       struct observation *observation) {
    const struct problem *problem = subject->solution.problem;
    AUTO_BUFFER struct buffer bytes = {0};
    if (!blob_read(blob_part(run->answers, sizeof(struct wire_answer), WIRE_REPORT_BYTES),
                   &bytes) ||
        !blob_read(blob_part(run->output, 0, KEPT_OUTPUT), &observation->output))
        return false;
    observation_read(&subject->code, &bytes, observation);
    if (problem->echoes || problem->ignores_prompts)
        observation->printing_count = 0;
    if (run->outcome.ending != ENDED_EXIT)
        observation->exit_at = 0;
    return true;
}

// A flood that ran on until the supervisor saw it would be in another loop each time, or in none.
// So its copy ends by itself at the output limit. The cutoff would be too soon, since a loop that
// only prints too much may come before the one that never ends.
static bool run_probed(struct subject *subject, const struct testcase *testcase,
                       struct observation *observation, struct error *error) {
    if (!subject->has_probes)
        return true;
    bool is_flood = testcase == subject->failing_case && subject->failure->verdict == VERDICT_OLE;
    AUTO_PROGRAM_COPY struct program program = program_with_variables(
        &subject->traced.executable, WIRE_STEPS_VARIABLE "=%d " WIRE_FLOOD_VARIABLE "=%lld",
        OBSERVED_STEPS, is_flood ? (long long)subject->solution.limits.output_bytes : 0);
    struct solution solution = subject->solution;
    solution.program = &program;
    solution.has_no_cutoff = is_flood;
    solution.limits.wall_ms += MAX(PATIENCE_MS - solution.limits.cpu_ms, 0);
    solution.limits.cpu_ms = MAX(solution.limits.cpu_ms, PATIENCE_MS);
    AUTO_JUDGEMENT struct judgement judgement = {0};
    if (!judge_case(&solution, testcase, NULL, &judgement, error))
        return false;
    const struct run *run = &judgement.response.run;
    budget_spend(&subject->budget, budget_cost(&program, &run->outcome, testcase->input.length));
    if (!read_notes(subject, run, observation))
        return fail_errno(error, ERROR_HOST, "cannot read a run's output");
    if (!observation->was_stopped)
        return behaviour_of(solution.problem, &judgement, &observation->behaviour, error);
    budget_spend(&subject->budget, (struct budget){.runs = RUNS_FOR_ALL_STEPS});
    observation->behaviour.verdict = VERDICT_TLE;
    return true;
}

bool observe(struct subject *subject, const struct testcase *testcase,
             struct observation *observation, struct error *error) {
    *observation = (struct observation){0};
    return budget_is_spent(&subject->budget) || run_probed(subject, testcase, observation, error);
}

bool observe_failure(struct subject *subject, const struct observation **observation,
                     struct error *error) {
    bool is_new = !subject->observed_failure;
    if (is_new)
        subject->observed_failure = xcalloc(1, sizeof *subject->observed_failure);
    *observation = subject->observed_failure;
    return !is_new || run_probed(subject, subject->failing_case, subject->observed_failure, error);
}

const struct printing *printing_of(const struct observation *observation, size_t offset) {
    for (size_t i = 0; i < observation->printing_count; i++) {
        const struct printing *printing = &observation->printings[i];
        if (offset >= printing->offset && offset - printing->offset < printing->length)
            return printing;
    }
    return NULL;
}

void observation_free(struct observation *observation) {
    buffer_free(&observation->output);
    free(observation->printings);
    free(observation->failed_reads);
    *observation = (struct observation){0};
}
