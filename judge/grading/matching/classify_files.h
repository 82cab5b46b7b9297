// What each file of a hand-in is, and what its text and its name say about the problem it is for.
#pragma once

#include "grading/matching/students.h"

#define MAX_SOURCES 100

struct candidate {
    const struct submitted_file *file;
    struct source source;
    struct hash content;
    struct strings functions; // that it defines
    json_t *calls;            // the words that it puts before a bracket, as keys
    problem_set taken_by;     // those that take its language
    problem_set defines;      // those whose function it defines
    problem_set attempts;     // those whose function it names, perhaps with a slip or broken syntax
    problem_set named_for;
    problem_set numbered_for; // "q2.c" is for the second
    problem_set listed_for;   // by the assignment's or the problem's "files"
    problem_set picked_for;   // in adjustments.csv
    problem_set claims;       // set by claims.c; empty if nothing says
    problem_set passes;       // set by claims.c: those whose samples it was seen to pass
    bool has_main;
    bool is_test;    // its main calls a problem's function, and it defines none
    bool is_program; // it reads input and is no test, so it may be an answer by itself
    bool is_helper;  // another file calls or imports it
    bool is_spare;   // it passes no samples, and each problem has a better file
    bool is_used;    // it is among the best for some problem
};

// Starts as {.class, .student, .handin}.
struct inventory {
    const struct class *class;
    const struct student *student;
    const struct handin *handin;
    struct candidate items[MAX_SOURCES];
    size_t count;
    struct strings errors; // files that cannot be read, each with the reason
    struct strings others; // files that are not code
    problem_set blocked;   // those that an unreadable source is named for
    problem_set mistaken;  // those that a document or the like is named for
    bool lost_unnamed;     // a source or an archive whose name says nothing cannot be read
    bool lost_other;       // so it is with a file that is no code
};
#define AUTO_INVENTORY AUTO(inventory_free)

// `picks` are the files that the teacher chose. Each counts even if it is a copy of another.
bool inventory_take(struct inventory *inventory, const struct strings *picks, struct error *error);
void inventory_free(struct inventory *inventory);
// Whether the one calls a function that only the other defines, or imports it.
bool candidate_uses(const struct candidate *user, const struct candidate *other);
problem_set all_problems(const struct class *class);
// The index in `names` of the pattern that a file's name fits; SIZE_MAX if there is none.
size_t listed_place(const char *name, const struct strings *names);
