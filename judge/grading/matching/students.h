// Who is in the class, and which files are whose.
//
// students.c gives each entry of the download to a student, and kept_work.c adds what an earlier
// run stored. Then, a hand-in at a time, classify_files.c notes what each file is, claims.c works
// out which problems it may answer, match.c picks the files for each problem, and selection.c
// makes them a source to judge.
#pragma once

#include "grading/assignment.h"
#include "grading/matching/handin.h"
#include "grading/roster/roster.h"

struct student {
    char *id, *name;
    const char *doubt;      // why a member of the roster who seems to fit was not taken; or NULL
    struct handin *handins; // the newest last
    size_t handin_count;
    const json_t *census_entry;         // of work that another shard may hold; or NULL
    char attempt[sizeof ATTEMPT_SHAPE]; // the latest on Blackboard or Brightspace, or ""
};

// student.c

// All that a download has of one student is one hand-in, which is returned. Only earlier
// attempts, on Blackboard and Brightspace, become hand-ins of their own, before it.
struct handin *student_hand_in(struct student *student, const struct origin *origin,
                               const struct submitted_file *entry);
// NULL if there is none.
struct handin *student_newest(const struct student *student);
void student_free(struct student *student);
// Passes over a folder or a receipt.
void handin_add_entry(struct handin *handin, const struct origin *origin,
                      const struct submitted_file *entry);

// students.c

// Starts as {.download, .roster, .assignment, .known_ids, .census, .stored_layout}.
struct class {
    struct download *download;
    const struct roster *roster;
    const struct assignment *assignment;
    // With --add, the ids of the earlier run as keys. The download may then be empty, or hold only
    // strangers.
    const json_t *known_ids;
    json_t *census;            // with --add to a shard, its class_census of the earlier run
    enum layout stored_layout; // with --add, of the earlier work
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

// doubles.c

// Holds the work of students who may be one person. The class must be whole, and not yet sorted.
void class_hold_doubles(struct class *class);
// What that needs to know of everyone who has work, since a shard stores only its own students:
// {ID: {"name", "filed_as", "code": whether there is any}}.
json_t *class_census(const struct class *class);

// served_class.c

// The rest of class_gather, for the data folder of `judge serve`.
bool class_gather_served(struct class *class, struct error *error);
