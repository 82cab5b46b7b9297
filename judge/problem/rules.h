// A course's rules about how a solution is written: the key "rules" of problem.json.
// evaluate/rules.c checks them.
#pragma once

#include "lang/language.h"
#include "problem/schema.h"

enum rule_kind {
    RULE_NO_CALLS,
    RULE_MUST_CALL,
    RULE_RECURSIVE,
    RULE_NO_LEAKS,
    RULE_NO_MEMORY_ERRORS,
    RULE_NO_WARNINGS,
};

struct course_rule {
    enum rule_kind kind;
    double penalty;
    struct strings names; // of functions, for the first three kinds
};

// Starts as {0}.
struct rules {
    struct course_rule *items;
    size_t count;
};

// What one broken rule costs. The message gives away no input or answer.
struct deduction {
    enum rule_kind kind;
    double points;
    char *message;
    const char *case_name; // whose run showed the breach, and so chose its lines; or NULL
};

// Starts as {0}.
struct deductions {
    struct deduction *items;
    size_t count;
};

// `takes` says which languages the problem takes.
bool read_rules(const struct node *root, const bool takes[LANGUAGE_COUNT], struct rules *rules,
                struct error *error);
void rules_free(struct rules *rules);
void deductions_free(struct deductions *deductions);
// As problem.json and the report spell it.
const char *rule_name(enum rule_kind kind);
