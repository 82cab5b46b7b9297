// The parts of the instructor's page, which class_page.c puts together.
//
// A student is one label, {"name", "id", "href", "files"}, that every list on the page shares. Each
// count is the length of such a list, and a cell of the table is made from the same row at the same
// time, so the two cannot disagree.
#pragma once

#include "report/html/html.h"

// class_lists.c

// Students who have something in common: a standing, a mistake, a way to fail, or a file. It is an
// object of views {"key", "standing", "students", "first"}, by key.
// The first to join gives the cohort its standing. Returns its view.
json_t *cohorts_join(json_t *cohorts, const char *key, const struct row *row, json_t *student);
// Those that have at least `min_size` students, the largest first, each with its "count".
json_t *cohorts_to_view(json_t *cohorts, size_t min_size);
// If the list is long, the item at which it folds gets "folds": how many are left; and the last
// gets "ends_fold". Returns the list.
json_t *list_fold(json_t *list);
// Rounded, but 0 means nobody and 100 everybody.
int percent_of(size_t part, size_t whole);

// class_problem.c: How the class did on one problem.

struct class_problem *class_problem_begin(const struct outline_problem *problem);
// Counts the student's row for problem `index`, and returns what their cell of the table shows.
json_t *class_problem_add(struct class_problem *stats, const struct transcript *student,
                          size_t index, json_t *label);
json_t *class_problem_to_view(struct class_problem *stats, const json_t *group_lines);
void class_problem_free(struct class_problem *stats);

// class_scores.c: The spread of one problem's scores, and how many passed each group.

// Starts as {0}.
struct class_scores {
    double *scores;
    size_t count;
    size_t judged;  // those whose grade began with the tests
    json_t *groups; // name -> {"name", "points", "passed"}
    json_t *tests;  // the same for each unit test, without points
};

void class_scores_add(struct class_scores *scores, const struct row *row);
// Null if nobody was graded.
json_t *class_scores_to_view(struct class_scores *scores, double max_score);
void class_scores_free(struct class_scores *scores);

// class_notes.c: What is known only once the whole class is in. `students` has each row of the
// table, {"student": the label, "cells"}, by id.

json_t *todo_to_view(const json_t *todo, const json_t *students);
json_t *similar_to_view(const json_t *similar, const json_t *students);
