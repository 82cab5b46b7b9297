// The class's results on one problem, counted for the class page.
#pragma once

#include "report/html/page.h"

// What the page keeps of one row.
struct student_result {
    json_t *student; // borrowed
    struct standing standing;
    bool graded, late, is_adjusted;
    bool has_twin; // another student handed in the same file; set by class_stats_to_json
    double score;
    json_t *deductions; // or NULL
    // Each is NULL if there is none.
    char *mistake, *source_hash, *group;
    char *obstacle; // why a file that was handed in has no grade
};

struct class_stats {
    struct student_result *entries; // in the order of class_stats_add
    size_t count;
    json_t *groups;   // name -> {"name", "points", "passed"}
    json_t *failures; // the id of a group of like failures -> how its first member failed
};

// `group` is the id of the row's group of like failures, or NULL.
void class_stats_add(struct class_stats *stats, const json_t *row, const char *group,
                     json_t *student);
// The problem's part of the view for class.html. `separator` is that of adjustments.csv.
json_t *class_stats_to_json(struct class_stats *stats, const json_t *problem,
                            const char *separator);
void class_stats_free(struct class_stats *stats);
