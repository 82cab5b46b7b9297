// A course's rules about how a solution is written: the key "rules" of problem.json.
// evaluate/rules.h lists their checks.
#pragma once

#include "base/digest.h"
#include "lang/language.h"
#include "lang/recipe.h"
#include "problem/schema.h"

enum rule_kind {
    RULE_NO_CALLS,
    RULE_ONLY_CALLS,
    RULE_MUST_CALL,
    RULE_RECURSIVE,
    RULE_NO_LEAKS,
    RULE_NO_MEMORY_ERRORS,
    RULE_NO_UNSET_READS,
    RULE_NO_RACES,
    RULE_NO_WARNINGS,
    RULE_STYLE,
};

struct course_rule {
    enum rule_kind kind;
    double penalty;
    struct strings names; // of functions, for the first four kinds
    struct buffer config; // clang-format's, for RULE_STYLE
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
    char *diff;            // the change to the student's files that would mend it; or NULL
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
// Reads the files that those rules name, which start at `folder`, and adds them to the key.
bool read_rule_files(const struct node *root, const char *folder, struct rules *rules,
                     struct hash *key, struct error *error);
// Why races cannot be looked for in such a build; NULL if they can.
const char *races_refusal(const struct build_recipe *recipe);
// For a recipe that is complete.
bool check_rules_fit(const struct node *root, const struct rules *rules,
                     const struct build_recipe *recipe, struct error *error);
void rules_free(struct rules *rules);
void deductions_free(struct deductions *deductions);
// As problem.json and the report spell it.
const char *rule_name(enum rule_kind kind);
