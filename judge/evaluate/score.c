#include "evaluate/evaluate.h"

#include "base/files.h"
#include "problem/groups.h"

struct grader {
    const struct data_node *root;
    const struct grade *cases;
    double *groups;
    struct strings *notes;
};

static bool passes_all(const struct grader *grader, const struct data_node *node) {
    for (size_t i = 0; i < node->child_count; i++)
        if (!passes_all(grader, node->children[i]))
            return false;
    return node->child_count || grader->cases[node->case_index].verdict == VERDICT_AC;
}

// A group that had to be passed first, and was not; NULL if there is none.
static const struct data_node *find_unmet(const struct grader *grader,
                                          const struct data_node *group) {
    for (size_t i = 0; i < group->rules.required.count; i++) {
        const struct data_node *required =
            find_data_group(grader->root, group->rules.required.items[i]);
        if (!required)
            continue;
        const struct data_node *unmet =
            passes_all(grader, required) ? find_unmet(grader, required) : required;
        if (unmet)
            return unmet;
    }
    return NULL;
}

static int severity_of(enum verdict verdict) {
    static const int severities[VERDICT_COUNT] = {
        [VERDICT_SKIPPED] = 1, [VERDICT_WA] = 2,  [VERDICT_OLE] = 3, [VERDICT_TLE] = 4,
        [VERDICT_MLE] = 5,     [VERDICT_RTE] = 6, [VERDICT_SV] = 7};
    return severities[verdict];
}

static enum verdict next_verdict(enum verdict_rule rule, enum verdict so_far, enum verdict next) {
    if (rule == ALWAYS_ACCEPT || (rule == FIRST_ERROR && verdict_is_rejection(so_far)))
        return so_far;
    return severity_of(next) > severity_of(so_far) ? next : so_far;
}

static void forget_scores(const struct grader *grader, const struct data_node *node) {
    if (node->group != NO_GROUP)
        grader->groups[node->group] = 0;
    for (size_t i = 0; i < node->child_count; i++)
        forget_scores(grader, node->children[i]);
}

static struct grade grade_node(const struct grader *grader, const struct data_node *node);

static struct grade grade_group(const struct grader *grader, const struct data_node *group) {
    const struct group_rules *rules = &group->rules;
    const struct data_node *unmet = find_unmet(grader, group);
    if (unmet) {
        strings_take(grader->notes,
                     xformat("Group %s earns no points until every case of group %s passes.",
                             path_name(group->path), path_name(unmet->path)));
        return (struct grade){.verdict = VERDICT_SKIPPED};
    }
    AUTO_FREE double *scores = xcalloc(group->child_count, sizeof *scores);
    size_t count = 0;
    enum verdict verdict = VERDICT_AC;
    bool any_accepted = false;
    for (size_t i = 0; i < group->child_count; i++) {
        if (!counts_child(group, group->children[i]))
            continue;
        const struct grade child = grade_node(grader, group->children[i]);
        scores[count++] = child.score;
        any_accepted |= child.verdict == VERDICT_AC;
        verdict = next_verdict(rules->verdict_rule, verdict, child.verdict);
        if (child.verdict != VERDICT_AC && rules->stops_at_rejection)
            break;
    }
    if (rules->accepts_if_any && any_accepted)
        verdict = VERDICT_AC;
    // A group that goes on after a rejection keeps what its children have earned.
    if (count && (verdict == VERDICT_AC || !rules->stops_at_rejection))
        return (struct grade){.verdict = verdict, .score = aggregate_scores(rules, scores, count)};
    forget_scores(grader, group);
    return (struct grade){.verdict = verdict};
}

static struct grade grade_node(const struct grader *grader, const struct data_node *node) {
    struct grade grade =
        node->child_count ? grade_group(grader, node) : grader->cases[node->case_index];
    if (!node->child_count && grade.verdict != VERDICT_AC)
        grade.score = node->reject_score;
    if (node->group != NO_GROUP)
        grader->groups[node->group] += grade.score;
    return grade;
}

struct grade grade_cases(const struct problem *problem, const struct grade cases[], double groups[],
                         struct strings *notes) {
    const struct grader grader = {
        .root = problem->scores, .cases = cases, .groups = groups, .notes = notes};
    memset(groups, 0, problem->group_count * sizeof *groups);
    struct grade grade = grade_node(&grader, problem->scores);
    if (!problem->is_pass_fail)
        return grade;
    bool passed = grade.verdict == VERDICT_AC;
    for (size_t i = 0; i < problem->group_count; i++)
        groups[i] = passed ? problem->groups[i].points : 0;
    grade.score = passed ? problem->max_score : 0;
    return grade;
}
