// The checks of a course's rules, and what each hands over. That of no-unset-reads needs the traced
// build, and so is in explain/findings/unset_rule.c.
#pragma once

#include "evaluate/result.h"
#include "lang/inspect.h"

#define RULE_NOT_BUILT "the build that it needs failed"

// Starts as {0}, which means that the rule is kept.
struct rule_outcome {
    struct strings breaches;
    const char *case_name; // whose run showed them; or NULL
    char *diff;            // what would mend them; or NULL
    char *doubt;           // why it may be broken though there is no breach; or NULL
    bool holds;            // that doubt is the program's own doing
    bool is_built, is_unavailable;
    struct strings marks; // of its build
};
#define AUTO_RULE_OUTCOME AUTO(rule_outcome_free)

// What the checks of one submission share.
struct rule_check {
    const struct source *source;
    const struct result *result;
    struct compile_options options;
    bool has_calls;
    struct call_facts calls;
    struct strings entered, recursed; // the functions that a run was seen to enter, or recurse in
    struct strings banned;            // by any rule
    struct judged_marks judged;
};

// rules.c: Chooses each rule's check, and records what it found.

// For what the host, the cases or an honest accident leave open. The first doubt stays. Here and
// below, a NULL clause does nothing.
void rule_doubt(struct rule_outcome *outcome, const char *clause);
// For what a student could bring about on purpose, and must not gain points by.
void rule_hold(struct rule_outcome *outcome, const char *clause);
// Only such a case is run again for a rule.
bool case_ended_by_itself(const struct case_result *result);
// Takes the points off, or says why the rule could not be checked.
void rule_record(const struct course_rule *rule, const struct rule_outcome *outcome,
                 struct result *result, struct deductions *deductions);
void rule_outcome_free(struct rule_outcome *outcome);

// call_rules.c: The rules on which functions are called, and on recursion.
bool check_call_rule(struct rule_check *check, const struct course_rule *rule,
                     struct rule_outcome *outcome, struct error *error);

// run_rules.c: The rules on leaks, memory errors and races.

// Runs the options' build on each case that ended by itself, until it shows a breach.
bool check_run_rule(const struct rule_check *check, const struct compile_options *options,
                    struct rule_outcome *outcome, struct error *error);
// The same solution with a build of BUILD_RACES, and room for ThreadSanitizer.
struct solution racing_solution(const struct solution *plain, const struct program *watched);
