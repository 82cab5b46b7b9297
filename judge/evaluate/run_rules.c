#include "evaluate/rules.h"

#include "evaluate/evaluate.h"
#include "run/sanitizer.h"
#include "runtime/wire.h"

static bool find_leaks(const struct rule_check *check, const struct program *program,
                       const struct judgement *judgement, struct rule_outcome *outcome,
                       struct error *error) {
    // The driver gave up on the result, and so did not take over its blocks.
    if (judgement->response.decoded.complaint)
        return true;
    AUTO_FREE char *report = report_of(&judgement->response.run);
    static const struct {
        const char *word, *before_place, *after_place, *if_unplaced;
    } kinds[] = {
        {WIRE_LEAKED, "memory that is allocated at", "is never freed",
         "a block is never freed, and it is not known whose line allocated it"},
        {WIRE_UNCLOSED, "the file that is opened at", "is never closed",
         "a file is never closed, and it is not known whose line opened it"},
    };
    for (size_t kind = 0; kind < COUNT(kinds); kind++) {
        AUTO_STRINGS struct strings places = {0};
        bool are_all_placed;
        if (!inspect_leaks(program, check->source, check->options.recipe, report, kinds[kind].word,
                           &places, &are_all_placed, error))
            return false;
        for (size_t i = 0; i < places.count; i++)
            strings_take(&outcome->breaches, xformat("%s %s %s", kinds[kind].before_place,
                                                     places.items[i], kinds[kind].after_place));
        rule_hold(outcome, are_all_placed ? NULL : kinds[kind].if_unplaced);
    }
    return true;
}

static bool find_memory_error(const struct rule_check *check, const struct program *program,
                              const struct judgement *judgement, struct rule_outcome *outcome,
                              struct error *error) {
    AUTO_FAULT struct fault fault = memory_fault_of(&judgement->response.run);
    if (!fault.kind)
        return true;
    if (!fault_place(&fault, program, check->source, error))
        return false;
    const struct place *place = &fault.place;
    if (place->file) {
        strings_take(&outcome->breaches,
                     xformat("%s at %s:%d", fault.name, place->file, place->line));
        return true;
    }
    // A driver may be the first to use a bad pointer that the student's code gave it.
    const struct source *provided = recipe_provided(check->options.recipe, check->source->language);
    if (fault.location)
        inspect_provided_place(provided, fault.location, &fault.place);
    strings_take(&outcome->breaches, place->file
                                         ? xformat("%s in the provided %s:%d, where %s", fault.name,
                                                   place->file, place->line, fault.meaning)
                                         : xformat("%s: %s", fault.name, fault.meaning));
    return true;
}

struct solution racing_solution(const struct solution *plain, const struct program *watched) {
    struct solution solution = sanitized_solution(plain, watched);
    // It keeps four words of history for each that is used, and a thread in each process.
    solution.limits.memory_bytes += 4 * plain->limits.memory_bytes;
    solution.limits.processes = 2 * plain->limits.processes + 1;
    solution.limits.cpu_ms *= 2;
    solution.limits.wall_ms *= 2;
    return solution;
}

static char *describe_access(const struct access *access) {
    const char *verb = access->writes ? "writes" : "reads";
    return access->place.file
               ? xformat("%s it at %s:%d", verb, access->place.file, access->place.line)
               : xformat("%s it in other code", verb);
}

static bool find_race(const struct rule_check *check, const struct program *program,
                      const struct judgement *judgement, struct rule_outcome *outcome,
                      struct error *error) {
    AUTO_FREE char *report = report_of(&judgement->response.run);
    AUTO_RACE struct race race = {0};
    if (!inspect_race(program, check->source, report, &race, error))
        return false;
    if (!race.memory)
        return true;
    AUTO_FREE char *one = describe_access(&race.accesses[0]);
    AUTO_FREE char *other = describe_access(&race.accesses[1]);
    if (!race.accesses[0].place.file)
        rule_hold(outcome, "there is a race in the provided code, which may be that code's fault");
    else if (orders_threads_unseen(check->source, check->options.recipe))
        rule_hold(outcome, "what looks like a race may be kept in order by a fence, a futex or "
                           "assembly, which ThreadSanitizer cannot follow");
    else
        strings_take(&outcome->breaches, xformat("a data race on %s: one thread %s, and another %s",
                                                 race.memory, one, other));
    return true;
}

// A run with no breach in it shows that the rule is kept only if it was watched to its end, and did
// what the judged run did. A case that crashed when it was judged has no end to be watched to, nor
// has one that an interactor cut short. Among processes, one may rightly be killed or call exec.
static void doubt_run(const struct problem *problem, enum verdict judged,
                      const struct judgement *watched, struct reported_runs runs,
                      struct rule_outcome *outcome) {
    bool was_watched = runs.ended || (runs.started && needs_tree(problem->build.may));
    bool has_end =
        judged == VERDICT_AC || (judged == VERDICT_WA && !watched->response.run.interaction);
    if (watched->verdict == VERDICT_TLE)
        rule_doubt(outcome, "the build that it needs ran too long");
    else if (watched->verdict == VERDICT_MLE)
        rule_doubt(outcome, "the build that it needs ran out of memory");
    else if (has_end && !was_watched)
        rule_hold(outcome, "the build that it needs ended without its report");
    else if (judged == VERDICT_AC && watched->verdict != VERDICT_AC)
        rule_doubt(outcome, "the build that it needs fails a case that the judged one passes");
}

// Of the program's runs in a tree of processes.
struct ends {
    size_t reached, cut;
    size_t cut_by_script; // of those that were cut, as far as its words tell
};

static void count_ends(struct ends *ends, struct reported_runs runs, const struct result *result,
                       size_t index) {
    const struct script *script = result->suite->cases[index].setup.script;
    ends->reached += runs.ended;
    if (runs.started <= runs.ended || result->cases[index].verdict == VERDICT_RTE ||
        !needs_tree(result->suite->problem->build.may))
        return;
    ends->cut++;
    ends->cut_by_script +=
        script && script->run && (strstr(script->run, "kill") || strstr(script->run, "timeout"));
}

// The other faults are reported as they happen, but a leak shows only at the end.
static void doubt_ends(const struct ends *ends, struct rule_outcome *outcome) {
    const char *clause =
        "a leak shows only when the program exits, and it was killed or called exec";
    if (ends->cut > ends->cut_by_script)
        rule_hold(outcome, clause);
    else if (ends->cut && !ends->reached)
        rule_doubt(outcome, clause);
}

bool check_run_rule(const struct rule_check *check, const struct compile_options *options,
                    struct rule_outcome *outcome, struct error *error) {
    static __typeof__(find_leaks) *const finders[] = {[BUILD_LEAKS] = find_leaks,
                                                      [BUILD_RECOVERING] = find_memory_error,
                                                      [BUILD_RACES] = find_race};
    const struct result *result = check->result;
    AUTO_COMPILATION struct compilation build = {0};
    if (!compile(check->source, options, &build, error))
        return false;
    outcome->is_built = build.built;
    outcome->is_unavailable = build.is_unavailable;
    strings_add_all(&outcome->marks, &build.marks);
    if (!build.built)
        return true;
    const struct solution plain = result_solution(result);
    const struct problem *problem = result->suite->problem;
    bool is_for_races = options->purpose == BUILD_RACES;
    const struct solution solution =
        (is_for_races ? racing_solution : sanitized_solution)(&plain, &build.executable);
    // Which accesses meet depends on the schedule.
    size_t runs = problem->case_count * (is_for_races ? problem->repeat : 1);
    struct ends ends = {0};
    bool has_kept_a_pass = false, has_lost_a_pass = false;
    for (size_t run = 0; run < runs && !outcome->breaches.count; run++) {
        size_t i = run % problem->case_count;
        if (!case_ended_by_itself(&result->cases[i]))
            continue;
        AUTO_JUDGEMENT struct judgement judgement = {0};
        if (!judge_case(&solution, &result->suite->cases[i], NULL, &judgement, error))
            return false;
        if (!finders[options->purpose](check, &build.executable, &judgement, outcome, error))
            return false;
        outcome->case_name = problem->cases[i].name;
        AUTO_FREE char *report = report_of(&judgement.response.run);
        const struct reported_runs seen = report_count_runs(report);
        doubt_run(problem, result->cases[i].verdict, &judgement, seen, outcome);
        count_ends(&ends, seen, result, i);
        if (result->cases[i].verdict == VERDICT_AC) {
            has_kept_a_pass |= judgement.verdict == VERDICT_AC;
            has_lost_a_pass |= judgement.verdict == VERDICT_WA || judgement.verdict == VERDICT_RTE;
        }
        // Every further case could take as long.
        if (judgement.verdict == VERDICT_TLE)
            break;
    }
    if (options->purpose == BUILD_LEAKS)
        doubt_ends(&ends, outcome);
    // Code can tell that build by its addresses, and then keep its threads back.
    if (is_for_races && has_lost_a_pass && !has_kept_a_pass)
        rule_hold(outcome, "the build that it needs fails every case that the judged one passes");
    return true;
}
