#include "evaluate/rules.h"

#include "evaluate/evaluate.h"
#include "lang/inspect.h"
#include "run/sanitizer.h"
#include "runtime/wire.h"

#define MAX_LISTED 5
// A student needs the name of every function that must go.
#define MAX_LISTED_CALLS 50

struct rule_check {
    const struct source *source;
    const struct result *result;
    struct compile_options options;
    bool has_calls;
    struct call_facts calls;
    struct strings entered, recursed; // the functions that a run has shown to
    struct strings banned;            // by any rule
    struct judged_marks judged;
};

void rule_doubt(struct rule_outcome *outcome, const char *clause) {
    if (clause && !outcome->doubt)
        outcome->doubt = xstrdup(clause);
}

void rule_hold(struct rule_outcome *outcome, const char *clause) {
    if (!clause || outcome->holds)
        return;
    free(outcome->doubt);
    outcome->doubt = xstrdup(clause);
    outcome->holds = true;
}

void rule_outcome_free(struct rule_outcome *outcome) {
    strings_free(&outcome->breaches);
    strings_free(&outcome->marks);
    free(outcome->diff);
    free(outcome->doubt);
}

bool case_ended_by_itself(const struct case_result *result) {
    return result->verdict == VERDICT_AC || result->verdict == VERDICT_WA ||
           result->verdict == VERDICT_RTE;
}

static void add_forbidden_use(const struct function_use *use, struct rule_outcome *outcome) {
    const char *name = use->function->name;
    strings_take(&outcome->breaches, use->place.file
                                         ? xformat("%s is not allowed, and is used at %s:%d", name,
                                                   use->place.file, use->place.line)
                                         : xformat("%s is not allowed, and is used", name));
}

// A student who may not call strlen may write a function of that name.
static bool check_no_call(struct rule_check *check, const char *name, struct rule_outcome *outcome,
                          struct error *error) {
    (void)error;
    const struct call_facts *calls = &check->calls;
    for (const struct function_use *use = calls->uses; use < calls->uses + calls->use_count;
         use++) {
        if (use->function->is_students || !equal(use->function->name, name))
            continue;
        add_forbidden_use(use, outcome);
        return true;
    }
    AUTO_FREE char *clause = xformat("the judged build uses %s, and no call of it was found", name);
    rule_hold(outcome, call_facts_miss(calls, &check->result->compilation, name) ? clause : NULL);
    return true;
}

static void check_only_calls(const struct rule_check *check, const struct strings *allowed,
                             struct rule_outcome *outcome) {
    const struct call_facts *calls = &check->calls;
    AUTO_STRINGS struct strings named = {0};
    for (const struct function_use *use = calls->uses; use < calls->uses + calls->use_count;
         use++) {
        const char *name = use->function->name;
        if (!use->function->is_library_call || strings_contain(allowed, name) ||
            strings_contain(&named, name))
            continue;
        strings_add(&named, name);
        add_forbidden_use(use, outcome);
    }
    if (strings_contain(&calls->marks, ASSEMBLY_MARK))
        rule_hold(outcome, "the code has assembly, which can do what any function does");
}

// Runs a build that watches calls on the cases, until `name` is among those that it has seen.
static bool watch_for(const struct rule_check *check, const struct compile_options *options,
                      const char *name, struct strings *seen, struct rule_outcome *outcome,
                      struct error *error) {
    if (strings_contain(seen, name))
        return true;
    const struct result *result = check->result;
    AUTO_COMPILATION struct compilation build = {0};
    if (!compile(check->source, options, &build, error))
        return false;
    rule_hold(outcome, build.built ? NULL : RULE_NOT_BUILT);
    const struct solution plain = result_solution(result);
    const struct solution solution = sanitized_solution(&plain, &build.executable);
    size_t count = build.built ? result->suite->problem->case_count : 0;
    AUTO_STRINGS struct strings reports = {0};
    for (size_t i = 0; i < count && !strings_contain(seen, name); i++) {
        if (!case_ended_by_itself(&result->cases[i]))
            continue;
        AUTO_RESPONSE struct response response = {0};
        if (!solution_run(&solution, &result->suite->cases[i], NULL, &response, error))
            return false;
        AUTO_FREE char *report = report_of(&response.run);
        if (strstr(report, WIRE_TRIPPED))
            strings_add(seen, name);
        else if (!strings_contain(&reports, report) &&
                 !inspect_watched_calls(&build.executable, &check->calls, report, seen, error))
            return false;
        strings_add(&reports, report);
        // Every further case could take as long.
        if (response.run.outcome.ending == ENDED_CPU_LIMIT)
            break;
    }
    return true;
}

// A call that nothing leads to is none. One that no case makes may be for show, or may be for an
// input that the cases lack, and only a person can tell which.
static bool check_must_call(struct rule_check *check, const char *name,
                            struct rule_outcome *outcome, struct error *error) {
    const struct call_facts *calls = &check->calls;
    AUTO_STRINGS struct strings symbols = {0};
    bool is_written = false;
    for (const struct function_use *use = calls->uses; use < calls->uses + calls->use_count;
         use++) {
        if (!equal(use->function->name, name))
            continue;
        is_written = true;
        if (use->is_live && !strings_contain(&symbols, use->function->symbol))
            strings_add(&symbols, use->function->symbol);
    }
    if (!symbols.count)
        strings_take(&outcome->breaches,
                     xformat("%s must be called, and %s", name,
                             is_written ? "is called only in code that never runs" : "never is"));
    // An assert that holds calls nothing.
    if (!symbols.count || equal(name, "assert"))
        return true;
    struct compile_options options = check->options;
    options.purpose = BUILD_ENTRIES;
    options.tripwires = &symbols;
    if (!watch_for(check, &options, name, &check->entered, outcome, error))
        return false;
    AUTO_FREE char *clause = xformat("no case was seen to reach a call of %s", name);
    rule_doubt(outcome, strings_contain(&check->entered, name) ? NULL : clause);
    return true;
}

// A recursion that is seen in a run counts even if the graph lacks it, as one through a pointer.
static bool check_recursive(struct rule_check *check, const char *name,
                            struct rule_outcome *outcome, struct error *error) {
    const struct call_facts *calls = &check->calls;
    bool is_defined = false, is_live = false, has_cycle = false;
    for (size_t i = 0; i < calls->function_count; i++) {
        const struct known_function *function = &calls->functions[i];
        if (!function->is_students || !equal(function->name, name))
            continue;
        is_defined = true;
        is_live |= function->is_live;
        has_cycle |= function->is_live && function->is_recursive;
    }
    struct compile_options options = check->options;
    options.purpose = BUILD_RECURSION;
    if ((has_cycle || (is_live && calls->calls_through_pointer)) &&
        !watch_for(check, &options, name, &check->recursed, outcome, error))
        return false;
    if (strings_contain(&check->recursed, name))
        return true;
    AUTO_FREE char *clause = xformat("no case was seen to make %s recurse", name);
    const char *lack = is_live ? "never calls itself" : "is never called";
    if (has_cycle)
        rule_doubt(outcome, clause);
    else
        strings_take(&outcome->breaches, xformat("%s must be recursive, and %s", name,
                                                 is_defined ? lack : "is not defined"));
    return true;
}

static bool check_calls(struct rule_check *check, const struct course_rule *rule,
                        struct rule_outcome *outcome, struct error *error) {
    static __typeof__(check_no_call) *const check_name[] = {[RULE_NO_CALLS] = check_no_call,
                                                            [RULE_MUST_CALL] = check_must_call,
                                                            [RULE_RECURSIVE] = check_recursive};
    struct compile_options options = check->options;
    options.banned = &check->banned;
    if (!check->has_calls && !inspect_calls(check->source, &options, &check->calls, error))
        return false;
    check->has_calls = true;
    outcome->is_built = check->calls.is_known;
    strings_add_all(&outcome->marks, &check->calls.marks);
    if (!check->calls.is_known)
        return true;
    if (rule->kind == RULE_ONLY_CALLS) {
        check_only_calls(check, &rule->names, outcome);
        return true;
    }
    for (size_t i = 0; i < rule->names.count; i++)
        if (!check_name[rule->kind](check, rule->names.items[i], outcome, error))
            return false;
    return true;
}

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

// Runs another build on each case that ended by itself, until `find` reports a breach.
static bool check_runs(const struct rule_check *check, const struct compile_options *options,
                       __typeof__(find_leaks) *find, struct rule_outcome *outcome,
                       struct error *error) {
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
        if (!find(check, &build.executable, &judgement, outcome, error))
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

static bool check_style(const struct rule_check *check, const struct course_rule *rule,
                        struct rule_outcome *outcome, struct error *error) {
    struct style_facts facts = {0};
    bool ran = inspect_style(check->source, &check->options, &check->result->compilation,
                             &rule->config, &facts, error);
    outcome->breaches = facts.changes;
    outcome->diff = facts.diff.length ? buffer_take(&facts.diff) : NULL;
    rule_hold(outcome, facts.has_failed ? "clang-format failed on the code" : NULL);
    return ran;
}

static bool check_rule(struct rule_check *check, const struct course_rule *rule,
                       struct rule_outcome *outcome, struct error *error) {
    struct compile_options options = check->options;
    // A macro can make the attribute that exempts a function from a sanitizer.
    options.lists_marks = source_may_branch_by_build(check->source) ||
                          rule->kind == RULE_NO_RACES || rule->kind == RULE_NO_MEMORY_ERRORS;
    bool ran = true;
    switch (rule->kind) {
    case RULE_STYLE:
        return check_style(check, rule, outcome, error);
    case RULE_NO_UNSET_READS: // See rules.h.
        return true;
    case RULE_NO_CALLS:
    case RULE_ONLY_CALLS:
    case RULE_MUST_CALL:
    case RULE_RECURSIVE:
        ran = check_calls(check, rule, outcome, error);
        break;
    case RULE_NO_LEAKS:
        options.purpose = BUILD_LEAKS;
        ran = check_runs(check, &options, find_leaks, outcome, error);
        break;
    case RULE_NO_MEMORY_ERRORS:
        options.purpose = BUILD_RECOVERING;
        ran = check_runs(check, &options, find_memory_error, outcome, error);
        break;
    case RULE_NO_RACES:
        options.purpose = BUILD_RACES;
        ran = check_runs(check, &options, find_race, outcome, error);
        break;
    case RULE_NO_WARNINGS:
        ran = inspect_warnings(check->source, &options, &outcome->breaches, &outcome->marks,
                               &outcome->is_built, error);
        break;
    }
    if (!ran || outcome->breaches.count || outcome->holds)
        return ran;
    if (outcome->is_unavailable) {
        rule_doubt(outcome, "this host cannot run the build that it needs");
        return true;
    }
    const char *unlikeness = RULE_NOT_BUILT;
    if (outcome->is_built && !inspect_likeness(check->source, &check->options, &outcome->marks,
                                               &check->judged, &unlikeness, error))
        return false;
    rule_hold(outcome, unlikeness);
    return true;
}

static char *list_breaches(const struct strings *breaches, size_t most) {
    struct buffer text = {0};
    for (size_t i = 0; i < MIN(breaches->count, most); i++)
        buffer_printf(&text, "%s%s", i ? "; " : "", breaches->items[i]);
    if (breaches->count > most)
        buffer_printf(&text, "; and %zu more", breaches->count - most);
    return buffer_take(&text);
}

static void hold_result(struct result *result, const char *reason) {
    if (result->held)
        return;
    result->held = xstrdup(reason);
    AUTO_FREE char *plain = result->message;
    result->message =
        xformat("%s. %s, so there is no grade until a teacher has looked", plain, reason);
}

void rule_record(const struct course_rule *rule, const struct rule_outcome *outcome,
                 struct result *result, struct deductions *deductions) {
    if (outcome->breaches.count) {
        size_t most = rule->kind == RULE_ONLY_CALLS ? MAX_LISTED_CALLS : MAX_LISTED;
        *PUSH(deductions->items, deductions->count) =
            (struct deduction){.kind = rule->kind,
                               .points = rule->penalty,
                               .case_name = outcome->case_name,
                               .diff = outcome->diff ? xstrdup(outcome->diff) : NULL,
                               .message = list_breaches(&outcome->breaches, most)};
        result->score = score_round(MAX(result->score - rule->penalty, 0));
    } else if (outcome->doubt && result->score > 0) {
        AUTO_FREE char *reason = xformat("The rule %s could not be checked, since %s",
                                         rule_name(rule->kind), outcome->doubt);
        AUTO_FREE char *note = xformat("%s. No points were taken off.", reason);
        strings_add(&result->review, note);
        if (outcome->holds && rule->penalty > 0)
            hold_result(result, reason);
        else
            strings_add(&result->notes, note);
    }
}

bool check_rules(const struct rules *rules, const struct source *source, struct result *result,
                 struct deductions *deductions, struct error *error) {
    struct rule_check check = {.source = source,
                               .result = result,
                               .options = problem_compile_options(
                                   result->suite->problem, result->compilation.executable.form)};
    for (size_t i = 0; i < rules->count; i++) {
        if (rules->items[i].kind == RULE_NO_CALLS)
            strings_add_all(&check.banned, &rules->items[i].names);
        else if (rules->items[i].kind == RULE_ONLY_CALLS)
            strings_add_words(&check.banned, expanded_builtins);
    }
    bool ran = true;
    for (size_t i = 0; ran && i < rules->count; i++) {
        AUTO_RULE_OUTCOME struct rule_outcome outcome = {0};
        ran = check_rule(&check, &rules->items[i], &outcome, error);
        if (ran)
            rule_record(&rules->items[i], &outcome, result, deductions);
    }
    call_facts_free(&check.calls);
    strings_free(&check.entered);
    strings_free(&check.recursed);
    strings_free(&check.banned);
    strings_free(&check.judged.marks);
    return ran;
}
