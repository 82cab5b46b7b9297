// The solutions that come with a problem: their verdicts, and their distance from the limits.
#include "author/stress/stress.h"
#include "author/verify/verify.h"
#include "base/files.h"
#include "problem/groups.h"
#include "problem/programs.h"

enum {
    // A right solution must pass on a machine this many times slower,
    FAST_MARGIN = 4,
    // and a slow one must fail on a machine this many times faster.
    SLOW_MARGIN = 2,
    // A student's right solution may well need this many times the memory of the teacher's.
    MEMORY_MARGIN = 2,
};

// What came of one known solution.
struct hearing {
    char *fault;       // as in "gets WA, not AC"; or NULL
    char *skipped;     // why it was not judged; or NULL
    char *thin_margin; // a fault of the time limit; or NULL
    char *thin_memory; // a fault of the memory limit; or NULL
    json_t *details;   // for the row that it has in a package's report
    struct program executable;
    double slowest_ms;
};

struct hearings {
    struct verification *verification;
    bool (*hear)(const struct verification *verification, struct known_solution *known,
                 struct hearing *hearing, struct error *error);
    struct known_solutions known;
    struct hearing *items; // one for each of those
    atomic_size_t done;
};

static void hearings_free(struct hearings *hearings) {
    for (size_t i = 0; hearings->items && i < hearings->known.count; i++) {
        struct hearing *hearing = &hearings->items[i];
        free(hearing->fault);
        free(hearing->skipped);
        free(hearing->thin_margin);
        free(hearing->thin_memory);
        json_decref(hearing->details);
        program_close(&hearing->executable);
    }
    free(hearings->items);
    known_solutions_free(&hearings->known);
}

// What else can be done about a limit that a right solution comes near.
static const char *other_remedy(const struct problem *problem) {
    return problem_is_declared(problem) ? "or lower the bounds or the \"total\""
                                        : "or make the largest cases smaller";
}

static char *doubt_memory(const struct known_solution *known, const struct solution *solution,
                          int64_t peak_kib) {
    int64_t limit = solution->limits.memory_bytes, peak = peak_kib * KIB;
    if (!is_right_solution(known) || peak * MEMORY_MARGIN <= limit)
        return NULL;
    int needed_mib = (int)((peak + MIB - 1) / MIB);
    return xformat("%s needs %d MiB, over half of the limit of %d MiB; raise limits.%s to %d or "
                   "more, %s",
                   known->name, needed_mib, (int)(limit / MIB),
                   solution->problem->kind->has_own_format ? "memory" : "memory_mib",
                   MEMORY_MARGIN * needed_mib, other_remedy(solution->problem));
}

static void rule_on(const struct known_solution *known, const struct solution *solution,
                    const struct first_failure *first, struct hearing *hearing) {
    int limit = submission_limits(solution->problem, known->source.language, 0, 0).cpu_ms;
    enum verdict verdict = first_failure_verdict(first),
                 wanted = verdict_from_id(known->folder->verdict);
    hearing->slowest_ms = first->slowest_ms;
    if (wanted == VERDICT_TLE && verdict != VERDICT_TLE && first->slowest_ms > limit) {
        hearing->thin_margin = xformat("%s takes only %.0f ms, under %d times the limit",
                                       known->name, first->slowest_ms, SLOW_MARGIN);
    } else if (verdict != wanted) {
        AUTO_FREE char *message = verdict == VERDICT_AC ? xstrdup("it passes every case")
                                                        : first_failure_message(first, solution);
        const struct failure *failure = &first->failure;
        bool lacks_echo = wanted == VERDICT_AC &&
                          answer_holds_input(&failure->testcase, &failure->judgement.ruling, true);
        hearing->fault = xformat("gets %s, not %s: %s%s", verdict_id(verdict), verdict_id(wanted),
                                 message, lacks_echo ? ". The answer file " ECHO_ADVICE : "");
    } else if (verdict == VERDICT_AC && first->worse_views == ALL_VIEWS) {
        hearing->fault = xstrdup("would be held. " TWO_VIEWS_REASON);
    } else if (verdict == VERDICT_AC && first->slowest_ms * FAST_MARGIN > limit) {
        bool is_python = known->source.language->id == LANGUAGE_PYTHON;
        hearing->thin_margin =
            xformat("%s takes %.0f ms, over 1/%d of the limit of %d ms; raise limits.%s, %s",
                    known->name, first->slowest_ms, FAST_MARGIN, limit,
                    is_python ? "python_time_factor" : "time_ms", other_remedy(solution->problem));
    }
    if (verdict == VERDICT_AC)
        hearing->thin_memory = doubt_memory(known, solution, first->peak_kib);
}

static bool is_slow(const struct known_solution *known) {
    return known->folder->verdict && verdict_from_id(known->folder->verdict) == VERDICT_TLE;
}

// Outside a package, the first failure must have the folder's verdict.
static bool hear_by_verdict(const struct verification *verification, struct known_solution *known,
                            struct hearing *hearing, struct error *error) {
    const struct problem *problem = verification->suite->problem;
    const struct compile_options options = problem_compile_options(problem, FORM_ANY);
    AUTO_COMPILATION struct compilation build = {0};
    if (!solution_source(known->path, &problem->build, &known->source, error)) {
        hearing->fault = xformat("cannot be judged: %s", error->message);
        return true;
    }
    if (!compile(&known->source, &options, &build, error))
        return false;
    if (!build.built) {
        hearing->fault = xformat("does not compile: %s", build.message);
        return true;
    }
    int time_ms = problem->limits.cpu_ms * (is_slow(known) ? SLOW_MARGIN : 1);
    const struct solution solution = {
        .problem = problem,
        .program = &build.executable,
        .limits = submission_limits(problem, known->source.language, time_ms, 0)};
    AUTO_FIRST_FAILURE struct first_failure first = {
        .doubted_ms = is_right_solution(known) ? (double)solution.limits.cpu_ms / FAST_MARGIN : 0};
    if (!first_failure_find(verification->suite, &solution, NULL, &first, error))
        return false;
    rule_on(known, &solution, &first, hearing);
    if (is_right_solution(known)) {
        hearing->executable = build.executable;
        build.executable = (struct program){0};
    }
    return true;
}

static void put_result(json_t *row, const struct result *result) {
    const struct problem *problem = result->suite->problem;
    json_t *groups = json_array();
    double slowest_ms = 0;
    for (size_t i = 0; result->cases && i < problem->case_count; i++)
        slowest_ms = MAX(slowest_ms, result->cases[i].time_ms);
    for (size_t i = 0; i < problem->group_count; i++)
        json_array_append_new(
            groups, json_pack("{so ss so}", "name", string_to_json(problem->groups[i].name),
                              "verdict", verdict_id(result_group_verdict(result, i)), "score",
                              score_to_json(result_group_score(result, i))));
    put(row, "verdict", json_string(verdict_id(result->verdict)));
    put(row, "score", score_to_json(result->score));
    put(row, "time_ms", milliseconds_to_json(slowest_ms));
    put(row, "groups", groups);
}

// The format says which solutions the time limit must leave room for, and on which cases.
static bool check_package_margins(const struct verification *verification,
                                  const struct known_solution *known, const struct result *result,
                                  struct hearing *hearing, struct error *error) {
    const struct suite *suite = result->suite;
    const struct solution solution = result_solution(result);
    double margin = verification->time_margin;
    int64_t peak_kib = 0;
    for (size_t i = 0; result->cases && i < suite->case_count; i++) {
        const struct case_plan *plan = &suite->problem->cases[i];
        if (result->cases[i].verdict != VERDICT_AC)
            continue;
        peak_kib = MAX(peak_kib, result->cases[i].memory_kib);
        if (!margin || hearing->thin_margin || !bounds_time_limit(known, plan->node->path))
            continue;
        double ms = result->cases[i].time_ms, most_ms = solution.limits.cpu_ms / margin;
        if (!time_again(&solution, &suite->cases[i], most_ms, &ms, error))
            return false;
        if (ms > most_ms)
            hearing->thin_margin =
                xformat("%s takes %.0f ms on %s, over 1/%g of the limit of %d ms; raise the time "
                        "limit, %s",
                        known->name, ms, plan->name, margin, solution.limits.cpu_ms,
                        other_remedy(suite->problem));
    }
    hearing->thin_memory = doubt_memory(known, &solution, peak_kib);
    return true;
}

// A package has rules of its own for the verdicts of the cases, and for the scores.
static bool hear_by_rules(const struct verification *verification, struct known_solution *known,
                          struct hearing *hearing, struct error *error) {
    const struct suite *suite = verification->suite;
    struct judge_options judging = verification->judging;
    judging.jobs = 1;
    AUTO_RESULT struct result result = {0};
    *error = (struct error){0};
    hearing->details = json_object();
    if (known->obstacle) {
        hearing->skipped = xformat("it %s", known->obstacle);
    } else if (!json_array_size(known->rules)) {
        hearing->skipped = xstrdup("the format gives its folder no verdict");
    } else if (judge_against_rules(suite, known, &judging, &result, &hearing->fault, error)) {
        const char *said =
            result.verdict == VERDICT_CE ? result.message : result.failure.response.run.errors.data;
        if (betrays_python2(suite->problem->package, &known->source, said))
            hearing->skipped = xstrdup(IS_PYTHON2);
        else
            put_result(hearing->details, &result);
        if (!hearing->skipped && !hearing->fault)
            return check_package_margins(verification, known, &result, hearing, error);
    } else if (error->kind == ERROR_MISSING) {
        hearing->skipped = xstrdup(error->message);
    } else {
        hearing->fault = xformat("gets JE: %s%s%s", error->message, *error->for_staff ? "; " : "",
                                 error->for_staff);
        put(hearing->details, "verdict", json_string(verdict_id(VERDICT_JE)));
    }
    return true;
}

static bool hear(size_t index, void *context, struct error *error) {
    struct hearings *hearings = context;
    const struct verification *verification = hearings->verification;
    if (!hearings->hear(verification, &hearings->known.items[index], &hearings->items[index],
                        error))
        return false;
    if (verification->progress)
        verification->progress("solutions judged", ++hearings->done, hearings->known.count);
    return true;
}

static bool hear_all(struct hearings *hearings, struct strings *faults, struct error *error) {
    const struct known_solutions *known = &hearings->known;
    hearings->items = xcalloc(known->count, sizeof *hearings->items);
    if (!parallel_for(known->count, hearings->verification->judging.jobs, hear, hearings, error))
        return false;
    for (size_t i = 0; i < known->count; i++)
        if (hearings->items[i].fault && !hearings->items[i].skipped)
            strings_take(faults, xformat("%s %s", known->items[i].name, hearings->items[i].fault));
    return true;
}

// The check appears only if it fails.
static void record_memory(const struct hearings *hearings) {
    AUTO_STRINGS struct strings faults = {0};
    for (size_t i = 0; i < hearings->known.count; i++)
        if (hearings->items[i].thin_memory)
            strings_add(&faults, hearings->items[i].thin_memory);
    if (faults.count)
        verification_record(hearings->verification, "memory", &faults,
                            "right solutions need over half of the limit");
}

bool check_jury(struct verification *verification, struct error *error) {
    AUTO(hearings_free)
    struct hearings hearings = {.verification = verification, .hear = hear_by_rules};
    AUTO_STRINGS struct strings faults = {0}, thin = {0};
    if (!jury_read(verification->suite->problem, &hearings.known, error) ||
        !hear_all(&hearings, &faults, error))
        return false;
    size_t judged = 0;
    bool has_accepted = false;
    for (size_t i = 0; i < hearings.known.count; i++) {
        const struct known_solution *known = &hearings.known.items[i];
        const struct hearing *hearing = &hearings.items[i];
        const char *status = hearing->fault ? "failed" : "passed";
        json_t *row = json_pack("{so ss}", "name", string_to_json(known->name), "status",
                                hearing->skipped ? "skipped" : status);
        put(row, "reason", string_to_json(hearing->skipped ? hearing->skipped : hearing->fault));
        json_object_update(row, hearing->details);
        json_array_append_new(json_object_get(verification->report, "submissions"), row);
        has_accepted |= is_right_solution(known);
        judged += !hearing->skipped;
        if (hearing->thin_margin)
            strings_add(&thin, hearing->thin_margin);
        AUTO_FREE char *path = path_join("submissions", known->name);
        if (hearing->skipped)
            record_skipped(verification, path, hearing->skipped);
    }
    if (!has_accepted)
        record_skipped(verification, "submissions/accepted", "the package has none");
    if (judged)
        verification_record(verification, "submissions", &faults,
                            "%zu of %zu judged against the verdict of their folder", judged,
                            hearings.known.count);
    if (thin.count)
        verification_record(verification, "margin", &thin,
                            "the time limit is too near what the solutions take");
    record_memory(&hearings);
    return true;
}

// The right solutions that have passed go on to the later checks.
bool check_submissions(struct verification *verification, struct error *error) {
    const struct problem *problem = verification->suite->problem;
    AUTO(hearings_free)
    struct hearings hearings = {.verification = verification, .hear = hear_by_verdict};
    AUTO_STRINGS struct strings faults = {0}, thin = {0};
    known_solutions_list(problem, &hearings.known, &faults);
    if (!hear_all(&hearings, &faults, error))
        return false;
    double slowest_ms = 0;
    size_t slow_count = 0;
    for (size_t i = 0; i < hearings.known.count; i++) {
        struct known_solution *known = &hearings.known.items[i];
        struct hearing *hearing = &hearings.items[i];
        slow_count += is_slow(known) && !hearing->fault && !hearing->thin_margin;
        if (hearing->thin_margin)
            strings_add(&thin, hearing->thin_margin);
        if (hearing->fault || !is_right_solution(known))
            continue;
        slowest_ms = MAX(slowest_ms, hearing->slowest_ms);
        *PUSH(verification->originals, verification->original_count) = (struct original){
            .name = xstrdup(known->name),
            .file = is_folder(known->path) ? path_join(known->name, known->source.name)
                                           : xstrdup(known->name),
            .source = known->source,
            .executable = hearing->executable,
            .is_reference = known->is_reference,
            .slowest_ms = hearing->slowest_ms};
        known->source = (struct source){0};
        hearing->executable = (struct program){0};
    }
    verification_record(verification, "submissions", &faults,
                        "%zu judged against the verdict of their folder",
                        hearings.known.count - (problem->reference != NULL));
    AUTO_FREE char *right = verification->original_count
                                ? xformat("right solutions take up to %.0f ms", slowest_ms)
                                : xstrdup("no right solution to time");
    verification_record(verification, "time", &thin, "limit %d ms; %s; slow ones over %d ms: %zu",
                        problem->limits.cpu_ms, right, SLOW_MARGIN * problem->limits.cpu_ms,
                        slow_count);
    record_memory(&hearings);
    return true;
}
