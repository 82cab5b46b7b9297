// Groups: their points, how those are earned, and what students see.
#pragma once

#include "problem/problem.h"

enum aggregation {
    AGGREGATE_SUM,
    AGGREGATE_AVERAGE,
    AGGREGATE_MIN,
    AGGREGATE_MAX,
    AGGREGATE_PASS_FAIL, // the group's maximum, or nothing
    // The children's scores are shares of the group's maximum, from 0 to 1.
    AGGREGATE_LEAST_SHARE,
    AGGREGATE_MEAN_SHARE,
};

enum verdict_rule {
    WORST_ERROR,
    FIRST_ERROR,
    ALWAYS_ACCEPT,
};

struct group_rules {
    enum aggregation aggregation;
    enum verdict_rule verdict_rule;
    bool stops_at_rejection, accepts_if_any, ignores_sample;
    double max_score;        // as stated; INFINITY if it is not
    struct strings required; // the paths of the groups that must be passed first
};

// A case, or a group of cases and groups. Scores and verdicts are passed up through these.
struct data_node {
    char *path;        // in a package: "secret/easy/1"; otherwise NULL
    json_t *settings;  // in a package: its own, over those that it inherits
    double best_score; // INFINITY if there is no bound
    // Its score counts toward this group of the problem's. NO_GROUP if it is within such a node.
    size_t group;

    struct data_node **children; // none for a case
    size_t child_count;
    struct group_rules rules;

    size_t case_index;
    struct case_check check;
    double reject_score;
};
#define NO_GROUP SIZE_MAX

void data_node_free(struct data_node *node);
// The group at that path; NULL if there is none.
const struct data_node *find_data_group(const struct data_node *root, const char *path);
// Whether the group's grader looks at that child at all.
bool counts_child(const struct data_node *group, const struct data_node *child);
// A group's score from the scores of its children, of which there is at least one.
double aggregate_scores(const struct group_rules *rules, const double scores[], size_t count);
// Makes the tree of a problem whose groups hold only cases.
void plan_flat_scores(struct problem *problem);

// The keys that read_group_options reads.
#define GROUP_OPTION_KEYS "points", "scoring", "show"
#define MAX_GROUPS 100

// The group's `scoring` is left as it is unless the key is there.
bool read_group_options(const struct node *node, struct group *group, struct error *error);
// Reads "groups" for a problem whose groups are the subfolders of its tests.
bool read_folder_groups(const struct node *root, struct problem *problem, struct error *error);
// Applies the problem's own "show" to the groups that have none.
bool read_default_show(const struct node *root, struct problem *problem, struct error *error);
const char *show_name(enum show show);
