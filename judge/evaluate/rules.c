#include "evaluate/rules.h"

#include "evaluate/evaluate.h"

#define MAX_LISTED 5
// A student needs the name of every function that must go.
#define MAX_LISTED_CALLS 50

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
        ran = check_call_rule(check, rule, outcome, error);
        break;
    case RULE_NO_LEAKS:
        options.purpose = BUILD_LEAKS;
        ran = check_run_rule(check, &options, outcome, error);
        break;
    case RULE_NO_MEMORY_ERRORS:
        options.purpose = BUILD_RECOVERING;
        ran = check_run_rule(check, &options, outcome, error);
        break;
    case RULE_NO_RACES:
        options.purpose = BUILD_RACES;
        ran = check_run_rule(check, &options, outcome, error);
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
            result_hold(result, reason);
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
