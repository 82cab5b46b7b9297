// Who is in the class, and which files of the download are whose.
#pragma once

#include "grading/download/download.h"
#include "grading/download/names.h"
#include "grading/roster/roster.h"
#include "problem/problem.h"

struct submitted_file {
    char *name; // the path that the student gave it
    const struct entry *entry;
    bool of_attempt; // a later attempt on Blackboard replaces it
};

struct student {
    char *id, *name;
    bool late;
    bool shares_headers;                // in a folder with a file a student
    char attempt[sizeof ATTEMPT_SHAPE]; // the latest on Blackboard, or ""
    struct submitted_file *files;
    size_t file_count;
};

// Starts as {.download, .roster, .problems, .problem_count}.
struct class {
    const struct download *download;
    const struct roster *roster;
    const struct problem *problems;
    size_t problem_count;
    struct student *students; // sorted by id
    size_t count;
    struct student shared; // holds the headers that lie beside the files of all
    struct strings warnings;
};
#define AUTO_CLASS AUTO(class_free)

// Everyone on the roster or in the download becomes a student.
bool class_gather(struct class *class, struct error *error);
void class_free(struct class *class);
