#include "evaluate/judge_case.h"

#include "base/utf8.h"
#include "runtime/wire.h"

#define MAX_TIMINGS 3
// How many time limits a runaway recursion gets to reach its error. launch.py counts on this.
#define RUNAWAY_FACTOR 10

// The sandbox has already put the limits in order: SV, MLE, OLE, TLE. VERDICT_AC leaves the
// decision to the checker.
static enum verdict verdict_of_run(const struct solution *solution, const struct testcase *testcase,
                                   const struct response *response) {
    const struct outcome *outcome = &response->run.outcome;
    switch (outcome->ending) {
    case ENDED_CANCELLED:
        return VERDICT_SKIPPED;
    case ENDED_FORBIDDEN_CALL:
    case ENDED_PROCESS_LIMIT:
        return VERDICT_SV;
    case ENDED_MEMORY_LIMIT:
        return VERDICT_MLE;
    case ENDED_OUTPUT_LIMIT:
    case ENDED_FOLDER_LIMIT:
        return VERDICT_OLE;
    case ENDED_CPU_LIMIT:
    case ENDED_WALL_LIMIT:
    case ENDED_DEADLOCK:
        return VERDICT_TLE;
    case ENDED_SIGNAL:
    case ENDED_EXIT:
        break;
    }
    if (!ended_as_expected(&response->run, testcase)) {
        if (ran_out_of_memory(outcome))
            return VERDICT_MLE;
        // Where the status is part of the answer, another status is a wrong answer and no crash.
        return outcome->ending == ENDED_EXIT && case_status(testcase) ? VERDICT_WA : VERDICT_RTE;
    }
    if (response->decoded.complaint)
        return VERDICT_WA;
    if (!response->answered)
        return solution->program->form == FORM_FUNCTION ? VERDICT_RTE : VERDICT_WA;
    return VERDICT_AC;
}

// An interactor that fails is the problem's fault, whatever the solution did. One that rejects
// while the solution still runs has the last word, since a crash may only be the result of its
// leaving.
static bool consult_interactor(const struct problem *problem, const struct testcase *testcase,
                               struct judgement *judgement, struct error *error) {
    struct run *run = &judgement->response.run;
    if (run->interaction->interactor.outcome.ending == ENDED_CANCELLED) {
        if (judgement->verdict == VERDICT_AC)
            judgement->verdict = VERDICT_SKIPPED;
        return true;
    }
    bool accepts;
    if (!read_exit(problem->interactor, &run->interaction->interactor, &accepts, error))
        return false;
    bool was_first =
        run->interaction->interactor_ended_first || run->outcome.ending == ENDED_CANCELLED;
    if (judgement->verdict != VERDICT_AC && (accepts || !was_first))
        return true;
    judgement->verdict = VERDICT_AC;
    return check_interaction(problem, testcase, run, &judgement->ruling, error);
}

static bool rule(const struct solution *solution, const struct testcase *testcase,
                 struct judgement *judgement, struct error *error) {
    const struct problem *problem = solution->problem;
    struct response *response = &judgement->response;
    struct ruling *ruling = &judgement->ruling;
    if (problem->kind->check_run && !problem->kind->check_run(problem, &response->run, error))
        return false;
    judgement->verdict = verdict_of_run(solution, testcase, response);
    if (response->run.interaction && !consult_interactor(problem, testcase, judgement, error))
        return false;
    if (judgement->verdict != VERDICT_AC)
        return true;
    if (!response->run.interaction && !check_response(problem, testcase, response, ruling, error))
        return false;
    if (!check_side_effects(problem, testcase, &response->run, ruling, error))
        return false;
    if (!ruling->is_right)
        judgement->verdict = VERDICT_WA;
    return true;
}

static double share_of(const struct judgement *judgement) {
    const struct ruling *ruling = &judgement->ruling;
    return judgement->verdict == VERDICT_AC ? 1 - ruling->remarks.lost_share : -1;
}

static void take_view(struct response *response, size_t index) {
    run_take_view(&response->run, index);
    response->answer = response->run.output;
}

// A run on a terminal may have several views. The best counts, and of equals the likely one.
static bool rule_best_view(const struct solution *solution, const struct testcase *testcase,
                           struct judgement *judgement, struct error *error) {
    struct response *response = &judgement->response;
    if (!rule(solution, testcase, judgement, error))
        return false;
    if (response->run.view_count < 2 || !response->answered)
        return true;
    struct judgement best = *judgement; // Only its verdict and its ruling are used.
    size_t best_index = 0;
    unsigned as_good = response->run.views[0].set;
    for (size_t i = 1; i < response->run.view_count; i++) {
        take_view(response, i);
        judgement->ruling = (struct ruling){0};
        bool ruled = rule(solution, testcase, judgement, error);
        // A checker that breaks on a prompt must not undo a pass.
        if (!ruled && best.verdict != VERDICT_AC)
            return false;
        if (ruled && share_of(judgement) > share_of(&best)) {
            best = *judgement;
            best_index = i;
            as_good = 0;
        }
        if (ruled && share_of(judgement) == share_of(&best))
            as_good |= response->run.views[i].set;
    }
    take_view(response, best_index);
    judgement->verdict = best.verdict;
    judgement->ruling = best.ruling;
    judgement->worse_views = ALL_VIEWS & ~as_good;
    return true;
}

// A full disk may be why a program failed, unless it got as far as filling its own folder. It may
// also have kept a checker from writing down a lower score.
static bool may_be_due_to_disk(const struct problem *problem, const struct room *room,
                               const struct judgement *judgement) {
    const struct outcome *outcome = &judgement->response.run.outcome;
    bool has_checker = problem->checker_program || problem->interactor;
    if (verdict_is_rejection(judgement->verdict))
        return (outcome->may_have_written || has_checker) && outcome->ending != ENDED_FOLDER_LIMIT;
    return room->was_short && has_checker;
}

// A program that prints for ever is stopped long before the output limit. If what it has printed by
// then could still be right, it runs again with all the room that it is due.
static bool run_while_there_is_hope(const struct solution *solution,
                                    const struct testcase *testcase, const struct stop *stop,
                                    struct judgement *judgement, struct error *error) {
    struct response *response = &judgement->response;
    int64_t cutoff = solution->has_no_cutoff ? 0 : output_cutoff(solution->problem, testcase);
    struct solution curbed = *solution;
    if (cutoff < solution->limits.output_bytes)
        curbed.limits.cutoff_bytes = cutoff;
    if (!solution_run(&curbed, testcase, stop, response, error))
        return false;
    struct outcome *outcome = &response->run.outcome;
    if (!curbed.limits.cutoff_bytes || outcome->ending == ENDED_CANCELLED ||
        response->run.output.length <= cutoff)
        return true;
    judgement->is_cut_off = is_hopeless(response->run.output, cutoff);
    // Whether it got as far as another fault before it was stopped is a matter of chance.
    if (judgement->is_cut_off) {
        outcome->ending = ENDED_OUTPUT_LIMIT;
        return true;
    }
    response_free(response);
    return solution_run(solution, testcase, stop, response, error);
}

bool judge_case(const struct solution *solution, const struct testcase *testcase,
                const struct stop *stop, struct judgement *judgement, struct error *error) {
    *judgement = (struct judgement){0};
    struct run *run = &judgement->response.run;
    AUTO_ROOM struct room room = case_room(solution->problem, testcase);
    if (!run_while_there_is_hope(solution, testcase, stop, judgement, error) ||
        !rule_best_view(solution, testcase, judgement, error))
        return false;
    if (run->interaction)
        workdir_remove(&run->interaction->interactor.workdir);
    if (may_be_due_to_disk(solution->problem, &room, judgement))
        return room_confirm(&room, &run->workdir, error);
    workdir_remove(&run->workdir);
    return true;
}

static bool ended_by_itself(const struct outcome *outcome) {
    return outcome->ending == ENDED_EXIT || outcome->ending == ENDED_SIGNAL;
}

// A run that crashed or gave up early says nothing of how long the answer takes.
static bool did_as_well(const struct judgement *again, const struct judgement *first) {
    return ended_by_itself(&again->response.run.outcome) && again->verdict == first->verdict &&
           again->ruling.score == first->ruling.score &&
           again->ruling.remarks.lost_share == first->ruling.remarks.lost_share;
}

// An interactor that rejected while the program still ran keeps the last word.
static void rule_too_slow(struct judgement *judgement) {
    struct run *run = &judgement->response.run;
    run->outcome.ending = ENDED_CPU_LIMIT;
    if (judgement->verdict == VERDICT_WA && run->interaction &&
        run->interaction->interactor_ended_first)
        return;
    judgement->verdict = VERDICT_TLE;
    judgement->ruling = (struct ruling){0};
}

static bool went_too_deep(const struct solution *solution, const struct judgement *judgement) {
    bool is_interpreted = solution->program->folder;
    return is_interpreted && blob_ends_with(judgement->response.run.answers, WIRE_TOO_DEEP);
}

// Whether Python's RecursionError or the time limit comes first depends on the host's speed. Only
// more time can tell an endless recursion from a slow one.
static bool follow_runaway(const struct solution *solution, const struct testcase *testcase,
                           const struct stop *stop, struct judgement *judgement,
                           struct error *error) {
    if (judgement->verdict != VERDICT_TLE || !went_too_deep(solution, judgement))
        return true;
    struct solution patient = *solution;
    patient.limits.cpu_ms *= RUNAWAY_FACTOR;
    patient.limits.wall_ms += patient.limits.cpu_ms;
    AUTO_JUDGEMENT struct judgement again = {0};
    if (!judge_case(&patient, testcase, stop, &again, error))
        return false;
    if (again.verdict == VERDICT_RTE && went_too_deep(solution, &again))
        judgement_move(judgement, &again);
    return true;
}

bool judge_timed_case(const struct solution *solution, const struct testcase *testcase,
                      const struct stop *stop, struct judgement *judgement, struct error *error) {
    int limit_ms = solution->limits.cpu_ms;
    struct solution patient = *solution;
    patient.limits.cpu_ms = (int)(NEAR_LIMIT_FACTOR * limit_ms);
    if (!judge_case(&patient, testcase, stop, judgement, error))
        return false;
    struct outcome *best = &judgement->response.run.outcome;
    judgement->is_near_limit =
        ended_by_itself(best) && best->cpu_ms >= limit_ms / NEAR_LIMIT_FACTOR;
    // A third timing could change the verdict only of a run that is still too slow.
    for (int timings = 1;
         judgement->is_near_limit && timings < (best->cpu_ms > limit_ms ? MAX_TIMINGS : 2);
         timings++) {
        AUTO_JUDGEMENT struct judgement again = {0};
        if (!judge_case(&patient, testcase, stop, &again, error))
            return false;
        if (did_as_well(&again, judgement))
            best->cpu_ms = MIN(best->cpu_ms, again.response.run.outcome.cpu_ms);
    }
    if (ended_by_itself(best) && best->cpu_ms > limit_ms)
        rule_too_slow(judgement);
    return follow_runaway(solution, testcase, stop, judgement, error);
}

char *judgement_reason(const struct solution *solution, const struct testcase *testcase,
                       const struct judgement *judgement, bool may_quote) {
    const struct run *run = &judgement->response.run;
    int64_t static_bytes = solution->program->static_bytes;
    if (run->outcome.ending == ENDED_MEMORY_LIMIT && static_bytes > solution->limits.memory_bytes)
        return xformat(
            "over the memory limit of %d MiB; its global and static arrays take %lld MiB",
            (int)(solution->limits.memory_bytes / MIB), (long long)(static_bytes / MIB));
    if (judgement->is_cut_off)
        return xstrdup("it printed far more than the answer holds, and was stopped");
    if (judgement->verdict == VERDICT_WA && !may_quote)
        return xstrdup("wrong answer");
    if (judgement->verdict == VERDICT_WA && !run->interaction && !ended_as_expected(run, testcase))
        return xformat("expected exit status %d, got %d", case_status(testcase), run->outcome.code);
    if (judgement->verdict == VERDICT_WA)
        return describe_wrong_answer(solution->problem, testcase, &judgement->response,
                                     &judgement->ruling);
    if (run->interaction && run->interaction->deadlocked)
        return xstrdup("it waited for input while the judge waited for its output; the usual "
                       "causes are output that was not flushed, a line without its newline, and "
                       "white space at the end of a scanf format");
    if (outcome_is_success(&run->outcome))
        return xformat("%s never returned: the program exited inside it",
                       solution->problem->interface.function);
    AUTO_FREE char *ending = describe_ending(run, &solution->limits, may_quote);
    return xformat("%s%s", ending,
                   may_quote && run->outran_input
                       ? "; before that, it asked for more input than the case has"
                       : "");
}

char *debug_output_of(const struct solution *solution, const struct run *run) {
    AUTO_BUFFER struct buffer printed = {0};
    if (solution->problem->kind->ignores_output ||
        (solution->program->form == FORM_FUNCTION && solution->problem->returns_values))
        blob_read(blob_part(run->output, 0, KEPT_DEBUG), &printed);
    if (!solution->program->sanitized)
        buffer_add_bytes(&printed, run->first_errors.data, run->first_errors.length);
    if (printed.length >= KEPT_DEBUG) {
        buffer_truncate(&printed, KEPT_DEBUG);
        buffer_add(&printed, "\n[cut short]\n");
    }
    AUTO_FREE char *repaired = utf8_repair(printed.data, printed.length);
    return printed.length ? reword_assertions(repaired) : NULL;
}

void judgement_move(struct judgement *to, struct judgement *from) {
    judgement_free(to);
    *to = *from;
    *from = (struct judgement){0};
}

void judgement_free(struct judgement *judgement) {
    response_free(&judgement->response);
    *judgement = (struct judgement){0};
}
