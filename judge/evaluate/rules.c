#include "evaluate/rules.h"

#include "lang/inspect.h"
#include "run/sanitizer.h"

#define MAX_LISTED 5
#define NOT_BUILT "the build that it needs failed"
#define NOT_AVAILABLE "this host cannot run the build that it needs"

struct rule_check {
    const struct source *source;
    const struct result *result;
    struct compile_options options;
    bool has_calls;
    struct call_facts calls;
};

// What checking one rule found. Starts as {0}, which means that the rule is kept.
struct rule_outcome {
    struct strings breaches;
    const char *doubt; // why it may be broken though there is no breach; or NULL
};

static const struct function_use *find_use(const struct call_facts *calls, const char *name,
                                           bool may_be_own) {
    for (const struct function_use *use = calls->uses; use < calls->uses + calls->use_count; use++)
        if (equal(use->name, name) && (may_be_own || !use->is_own))
            return use;
    return NULL;
}

// A student who may not call strlen may write a function of that name.
static char *breach_of_no_calls(const struct call_facts *calls, const char *name) {
    const struct function_use *use = find_use(calls, name, false);
    if (!use)
        return NULL;
    if (!use->place.file)
        return xformat("%s is not allowed, and is used", name);
    return xformat("%s is not allowed, and is used at %s:%d", name, use->place.file,
                   use->place.line);
}

static char *breach_of_must_call(const struct call_facts *calls, const char *name) {
    return find_use(calls, name, true) ? NULL : xformat("%s must be called, and never is", name);
}

static char *breach_of_recursive(const struct call_facts *calls, const char *name) {
    if (strings_contain(&calls->recursive, name))
        return NULL;
    return xformat("%s must be recursive, and %s", name,
                   strings_contain(&calls->defined, name) ? "never calls itself"
                                                          : "is not defined");
}

static bool check_calls(struct rule_check *check, const struct course_rule *rule,
                        struct rule_outcome *outcome, struct error *error) {
    static __typeof__(breach_of_no_calls) *const breach_of[] = {
        [RULE_NO_CALLS] = breach_of_no_calls,
        [RULE_MUST_CALL] = breach_of_must_call,
        [RULE_RECURSIVE] = breach_of_recursive};
    if (!check->has_calls && !inspect_calls(check->source, &check->options, &check->calls, error))
        return false;
    check->has_calls = true;
    outcome->doubt = check->calls.is_known ? NULL : NOT_BUILT;
    for (size_t i = 0; check->calls.is_known && i < rule->names.count; i++) {
        char *breach = breach_of[rule->kind](&check->calls, rule->names.items[i]);
        if (breach)
            strings_take(&outcome->breaches, breach);
    }
    return true;
}

static bool find_leaks(const struct rule_check *check, const struct program *program,
                       const struct judgement *judgement, struct rule_outcome *outcome,
                       struct error *error) {
    // The driver gave up on the result, and so did not take over its blocks.
    if (judgement->response.decoded.complaint)
        return true;
    AUTO_FREE char *report = report_of(&judgement->response.run);
    AUTO_STRINGS struct strings places = {0};
    bool are_all_placed;
    if (!inspect_leaks(program, check->source, check->options.recipe, report, &places,
                       &are_all_placed, error))
        return false;
    for (size_t i = 0; i < places.count; i++)
        strings_take(&outcome->breaches,
                     xformat("memory that is allocated at %s is never freed", places.items[i]));
    if (!are_all_placed)
        outcome->doubt = "a block is never freed, and it is not known whose line allocated it";
    return true;
}

static bool find_memory_error(const struct rule_check *check, const struct program *program,
                              const struct judgement *judgement, struct rule_outcome *outcome,
                              struct error *error) {
    AUTO_FAULT struct fault fault = memory_fault_of(&judgement->response.run);
    if (!fault.id)
        return true;
    if (!fault_place(&fault, program, check->source, error))
        return false;
    const struct place *place = &fault.place;
    strings_take(&outcome->breaches,
                 place->file ? xformat("%s at %s:%d", fault.name, place->file, place->line)
                             : xstrdup(fault.name));
    return true;
}

// A run with no breach in it shows that the rule is kept only if it was watched to its end, and did
// what the judged run did. A case that crashed when it was judged has no end to be watched to.
static const char *doubt_of_run(enum verdict judged, const struct judgement *watched) {
    if (watched->verdict == VERDICT_TLE)
        return "the build that it needs ran too long";
    if (judged == VERDICT_RTE)
        return NULL;
    AUTO_FREE char *report = report_of(&watched->response.run);
    if (!report_is_whole(report))
        return "the build that it needs ended without its report";
    if (judged == VERDICT_AC && watched->verdict != VERDICT_AC)
        return "the build that it needs fails a case that the judged one passes";
    return NULL;
}

// Runs another build on each case that ended by itself, until `find` reports a breach.
static bool check_runs(const struct rule_check *check, const struct compile_options *options,
                       __typeof__(find_leaks) *find, struct rule_outcome *outcome,
                       struct error *error) {
    const struct result *result = check->result;
    AUTO_COMPILATION struct compilation build = {0};
    if (!compile(check->source, options, &build, error))
        return false;
    if (!build.built) {
        outcome->doubt = build.is_unavailable ? NOT_AVAILABLE : NOT_BUILT;
        return true;
    }
    const struct solution plain = result_solution(result);
    const struct solution solution = sanitized_solution(&plain, &build.executable);
    for (size_t i = 0; i < result->suite->problem->case_count && !outcome->breaches.count; i++) {
        enum verdict verdict = result->cases[i].verdict;
        if (verdict != VERDICT_AC && verdict != VERDICT_WA && verdict != VERDICT_RTE)
            continue;
        AUTO_JUDGEMENT struct judgement judgement = {0};
        if (!judge_case(&solution, &result->suite->cases[i], NULL, &judgement, error))
            return false;
        if (!find(check, &build.executable, &judgement, outcome, error))
            return false;
        if (!outcome->doubt)
            outcome->doubt = doubt_of_run(verdict, &judgement);
        // Every further case could take as long.
        if (judgement.verdict == VERDICT_TLE)
            break;
    }
    return true;
}

static bool check_rule(struct rule_check *check, const struct course_rule *rule,
                       struct rule_outcome *outcome, struct error *error) {
    struct compile_options options = check->options;
    switch (rule->kind) {
    case RULE_NO_CALLS:
    case RULE_MUST_CALL:
    case RULE_RECURSIVE:
        return check_calls(check, rule, outcome, error);
    case RULE_NO_LEAKS:
        options.inspection = INSPECT_LEAKS;
        return check_runs(check, &options, find_leaks, outcome, error);
    case RULE_NO_MEMORY_ERRORS:
        options.sanitize = options.recovers = true;
        return check_runs(check, &options, find_memory_error, outcome, error);
    case RULE_NO_WARNINGS:
        return inspect_warnings(check->source, &options, &outcome->breaches, error);
    }
    return true;
}

static char *list_breaches(const struct strings *breaches) {
    struct buffer text = {0};
    for (size_t i = 0; i < MIN(breaches->count, MAX_LISTED); i++)
        buffer_printf(&text, "%s%s", i ? "; " : "", breaches->items[i]);
    if (breaches->count > MAX_LISTED)
        buffer_printf(&text, "; and %zu more", breaches->count - MAX_LISTED);
    return buffer_take(&text);
}

static void record(const struct course_rule *rule, const struct rule_outcome *outcome,
                   struct result *result, struct deductions *deductions) {
    if (outcome->breaches.count) {
        *PUSH(deductions->items, deductions->count) =
            (struct deduction){.kind = rule->kind,
                               .points = rule->penalty,
                               .message = list_breaches(&outcome->breaches)};
        result->score = score_round(MAX(result->score - rule->penalty, 0));
    } else if (outcome->doubt) {
        AUTO_FREE char *note =
            xformat("The rule %s could not be checked, since %s. No points were taken off.",
                    rule_name(rule->kind), outcome->doubt);
        strings_add(&result->notes, note);
        strings_add(&result->review, note);
    }
}

bool check_rules(const struct rules *rules, const struct source *source, struct result *result,
                 struct deductions *deductions, struct error *error) {
    struct rule_check check = {.source = source,
                               .result = result,
                               .options = problem_compile_options(
                                   result->suite->problem, result->compilation.executable.form)};
    bool ran = true;
    for (size_t i = 0; ran && i < rules->count; i++) {
        struct rule_outcome outcome = {0};
        ran = check_rule(&check, &rules->items[i], &outcome, error);
        if (ran)
            record(&rules->items[i], &outcome, result, deductions);
        strings_free(&outcome.breaches);
    }
    call_facts_free(&check.calls);
    return ran;
}
