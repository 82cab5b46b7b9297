#include "explain/hints/hints.h"

#include <math.h>

#include "evaluate/judge_case.h"
#include "problem/declared/answer.h"

enum {
    STUDENT_RUNS = 1000,
    STUDENT_MS = 1200,
    // The student's budget is looked at after this many probes, whatever the number of jobs.
    ROUND = 4,
    CONFIRMATIONS = 8,
};
// After a crash the rest is sent again, so not too much is sent at once.
#define MAX_SENT_BYTES (80 * KIB)

static bool record_answer(const struct problem *problem, bool is_right, struct blob answer,
                          const struct ruling *ruling, struct probe_result *result,
                          struct error *error) {
    *result = (struct probe_result){.verdict = is_right ? PROBE_RIGHT : PROBE_WRONG};
    if (checker_of(problem) == CHECKER_VALUES)
        answer_as_integer(answer, &result->integer);
    return is_right || hash_wrong_answer(problem, answer, ruling, &result->answer_hash, error);
}

static bool run_probe(const struct solution *solution, const struct testcase *probe,
                      struct probe_result *result, struct budget *cost, struct error *error) {
    AUTO_JUDGEMENT struct judgement judgement = {0};
    if (!judge_case(solution, probe, NULL, &judgement, error))
        return false;
    *cost = budget_cost(solution->program, &judgement.response.run.outcome, 0);
    // After a timeout there is no point in going on: the probes that remain are no smaller.
    if (judgement.verdict == VERDICT_TLE)
        cost->overtime_ms = INFINITY;
    if (judgement.response.answered)
        return record_answer(solution->problem, judgement.verdict == VERDICT_AC,
                             judgement.response.answer, &judgement.ruling, result, error);
    *result = (struct probe_result){.verdict = judgement.verdict == VERDICT_RTE ? PROBE_CRASH
                                                                                : PROBE_UNKNOWN};
    return true;
}

struct round {
    const struct solution *student;
    const struct testcase *probes;
    struct probe_result *results;
    struct budget costs[ROUND];
};

static bool run_in_round(size_t index, void *context, struct error *error) {
    struct round *round = context;
    return run_probe(round->student, &round->probes[index], &round->results[index],
                     &round->costs[index], error);
}

static bool fingerprint_separately(const struct probes *probes, const struct solution *student,
                                   int jobs, struct probe_result results[], struct error *error) {
    struct budget budget = {.runs = STUDENT_RUNS, .overtime_ms = STUDENT_MS};
    for (size_t at = 0; at < probes->count && !budget_is_spent(&budget); at += ROUND) {
        struct round round = {
            .student = student, .probes = probes->cases + at, .results = results + at};
        if (!parallel_for(MIN(ROUND, probes->count - at), jobs, run_in_round, &round, error))
            return false;
        for (size_t i = 0; i < ROUND; i++)
            budget_spend(&budget, round.costs[i]);
    }
    return true;
}

// Advances `at` past the probes that one process got through.
static bool run_together(const struct probes *probes, const struct solution *solution, size_t *at,
                         size_t end, struct budget *budget, struct probe_result results[],
                         struct error *error) {
    size_t sent = 0;
    for (int64_t bytes = 0; *at + sent < end && bytes < MAX_SENT_BYTES; sent++)
        bytes += probes->cases[*at + sent].input.length;
    AUTO_ANSWERS struct answers answers = {0};
    if (!solution_run_many(solution, probes->cases + *at, sent, NULL, budget, &answers, error))
        return false;
    for (size_t i = 0; i < answers.count; i++, ++*at) {
        struct blob answer = blob_of_buffer(&answers.items[i]);
        struct ruling ruling;
        if (!check_answer(solution->problem, &probes->cases[*at], answer, &ruling, error) ||
            !record_answer(solution->problem, ruling.is_right, answer, &ruling, &results[*at],
                           error))
            return false;
    }
    if (answers.count < sent && !budget_is_spent(budget))
        results[(*at)++] = (struct probe_result){.verdict = PROBE_CRASH};
    return true;
}

bool fingerprint_part(const struct probes *probes, const struct solution *solution, size_t first,
                      size_t count, struct budget *budget, struct probe_result results[],
                      struct error *error) {
    for (size_t at = first; at < first + count && !budget_is_spent(budget);) {
        if (solution->program->form == FORM_FUNCTION) {
            if (!run_together(probes, solution, &at, first + count, budget, results, error))
                return false;
            continue;
        }
        struct budget cost;
        if (!run_probe(solution, &probes->cases[at], &results[at], &cost, error))
            return false;
        budget_spend(budget, cost);
        at++;
    }
    return true;
}

bool probe_fails(struct probe_result result) {
    return result.verdict == PROBE_WRONG || result.verdict == PROBE_CRASH;
}

// Whether a spread of the failures comes out the same in fresh processes. It does not for a
// function whose globals carry over from one probe to the next.
static bool confirm(const struct probes *probes, const struct solution *student,
                    const struct probe_result results[], bool *holds, struct error *error) {
    size_t failures = 0;
    for (size_t i = 0; i < probes->count; i++)
        failures += probe_fails(results[i]);
    size_t stride = 1 + failures / CONFIRMATIONS;
    *holds = true;
    for (size_t i = 0, seen = 0; i < probes->count && *holds; i++) {
        if (!probe_fails(results[i]) || seen++ % stride)
            continue;
        struct probe_result fresh;
        struct budget cost;
        if (!run_probe(student, &probes->cases[i], &fresh, &cost, error))
            return false;
        *holds = fresh.verdict == results[i].verdict && fresh.answer_hash == results[i].answer_hash;
    }
    return true;
}

bool fingerprint_student(const struct probes *probes, const struct solution *student, int jobs,
                         struct probe_result results[], struct error *error) {
    if (solution_shares_process(student)) {
        struct budget budget = {.runs = STUDENT_RUNS, .overtime_ms = STUDENT_MS};
        bool holds;
        if (!fingerprint_part(probes, student, 0, probes->count, &budget, results, error))
            return false;
        if (!confirm(probes, student, results, &holds, error))
            return false;
        if (holds)
            return true;
        memset(results, 0, probes->count * sizeof *results);
    }
    return fingerprint_separately(probes, student, jobs, results, error);
}

struct known_answers *known_answers_make(size_t mistakes, const struct probes *probes) {
    struct known_answers *all = xcalloc(mistakes + 1, sizeof *all);
    for (size_t i = 0; i < mistakes; i++)
        all[i] =
            (struct known_answers){.lock = PTHREAD_MUTEX_INITIALIZER,
                                   .alone = xcalloc(probes->count + 1, sizeof *all->alone),
                                   .together = xcalloc(probes->count + 1, sizeof *all->together)};
    return all;
}

void known_answers_free(struct known_answers *all) {
    for (struct known_answers *one = all; one && one->alone; one++) {
        free(one->alone);
        free(one->together);
    }
    free(all);
}
