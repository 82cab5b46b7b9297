// What the check of one rule hands over. rules.c has the checks, but for that of no-unset-reads,
// which needs the traced build and so is in explain/findings/unset_rule.c.
#pragma once

#include "evaluate/result.h"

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

// For what the host, the cases or an honest accident leave open. The first doubt stays. Here and
// below, a NULL clause does nothing.
void rule_doubt(struct rule_outcome *outcome, const char *clause);
// For what a student could bring about on purpose, and must not gain points by.
void rule_hold(struct rule_outcome *outcome, const char *clause);
// Only such a case is run again for a rule.
bool case_ended_by_itself(const struct case_result *result);
// The same solution with a build of BUILD_RACES, and room for ThreadSanitizer.
struct solution racing_solution(const struct solution *plain, const struct program *watched);
// Takes the points off, or says why the rule could not be checked.
void rule_record(const struct course_rule *rule, const struct rule_outcome *outcome,
                 struct result *result, struct deductions *deductions);
void rule_outcome_free(struct rule_outcome *outcome);
