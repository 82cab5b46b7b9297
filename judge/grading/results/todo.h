// The top of the class report: each student about whom the teacher must decide something, with the
// reason and the lines of adjustments.csv that would settle it.
#pragma once

#include "grading/results/total.h"

// The most pressing first.
enum todo_kind {
    TODO_HELD,
    TODO_UNLISTED,
    TODO_KEPT,
    TODO_REVIEW,
    TODO_MISSING,
    TODO_KIND_COUNT,
};

// Starts as {.adjustments, .summary}.
struct todo {
    const struct adjustments *adjustments;
    json_t *summary; // borrowed, for the warnings
    json_t *lists[TODO_KIND_COUNT];
};

// `student` is the view that html.h describes.
void todo_add_student(struct todo *todo, const json_t *student, const struct total *total,
                      bool is_unlisted);
// The gradebook's `cell` holds a grade of somebody else's, out of `maximum`.
void todo_add_kept(struct todo *todo, const json_t *student, const struct total *total,
                   const char *cell, double maximum);
// [{"title", "items": [{"id", "name", "href", "problem", "reason", "lines"}]}]
json_t *todo_to_json(const struct todo *todo);
void todo_free(struct todo *todo);
