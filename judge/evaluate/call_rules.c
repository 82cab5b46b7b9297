#include "evaluate/rules.h"

#include "evaluate/evaluate.h"
#include "run/sanitizer.h"
#include "runtime/wire.h"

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

bool check_call_rule(struct rule_check *check, const struct course_rule *rule,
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
