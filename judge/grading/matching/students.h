// Who is in the class, and which files are whose.
//
// students.c gives each entry of the download to a student, and kept_work.c adds what an earlier
// run stored. Then, a hand-in at a time, classify_files.c notes what each file is, claims.c works
// out which problems it may answer, match.c picks the files for each problem, and selection.c
// makes them a source to judge.
#pragma once

#include "grading/assignment.h"
#include "grading/matching/student.h"
#include "grading/roster/roster.h"

// Starts as {.download, .roster, .assignment, .known_ids}.
struct class {
    struct download *download;
    const struct roster *roster;
    const struct assignment *assignment;
    // With --add, the ids of the earlier run as keys. The download may then be empty, or hold only
    // strangers.
    const json_t *known_ids;
    struct student *students;
    size_t count;
    json_t *places; // maps an id to an index of `students`, until they are sorted
    struct strings warnings;
};

// Everyone on the roster or in the download becomes a student.
bool class_gather(struct class *class, struct error *error);
// Adds the student if nobody has that id.
struct student *class_student(struct class *class, const char *id, const char *name);
// By id. No student can be added afterwards.
void class_sort(struct class *class);
void class_free(struct class *class);
