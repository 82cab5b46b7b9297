// The class's results on one problem, counted for the class page.
#pragma once

#include "report/html/page.h"

// What the page keeps of one row.
struct student_result {
    json_t *student; // borrowed
    struct standing standing;
    bool graded, late;
    bool has_twin; // another student handed in the same file; set by class_stats_to_json
    double score;
    // Each is NULL if there is none.
    char *mistake, *source_hash;
    char *obstacle; // why a file that was handed in has no grade
};

struct class_stats {
    struct student_result *entries; // in the order of class_stats_add
    size_t count;
    json_t *groups; // name -> {"name", "points", "passed"}
};

void class_stats_add(struct class_stats *stats, const json_t *row, json_t *student);
// The problem's part of the view for class.html.
json_t *class_stats_to_json(struct class_stats *stats, const json_t *problem);
void class_stats_free(struct class_stats *stats);
