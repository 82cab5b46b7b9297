// An assignment file, such as lab3.json: the problems with their points and files, the seed, the
// deadline and the late policy.
#pragma once

#include "base/strings.h"
#include "grading/lateness.h"

struct planned_part {
    char *problem; // a path, or the id of an installed problem
    double points; // 0 for the problem's own
    struct strings files;
};

// Starts as {0}.
struct assignment_file {
    char *title;
    bool has_seed;
    int64_t seed;
    clock_time due;
    time_t due_instant;
    struct late_policy late;
    struct planned_part *parts;
    size_t count;
};
#define AUTO_ASSIGNMENT_FILE AUTO(assignment_file_free)

// Any JSON file but a problem's own.
bool is_assignment_file(const char *path);
bool assignment_file_read(const char *path, struct assignment_file *file, struct error *error);
void assignment_file_free(struct assignment_file *file);
