// The problems of one grading run with the rules of the assignment, and the keys that tell whether
// a stored report still holds.
#pragma once

#include "evaluate/evaluate.h"
#include "explain/explain.h"
#include "grading/lateness.h"

#define MAX_PROBLEMS 64
#define DEFAULT_TRIES_PER_HOUR 20

// A set of problems, with a bit for each.
typedef uint64_t problem_set;
#define PROBLEM_BIT(index) ((problem_set)1 << (index))

// One problem, as the assignment sets it.
struct part {
    struct problem problem;
    struct suite suite;
    struct explain_context explain_context;
    double points;        // what it is worth here
    struct strings files; // the names that students were told to use
    int time_limit_ms;    // known once the assignment is open
    bool has_driver;      // the teacher provides main
    // Of the problem's files, the options and the judge's version: the same on every machine.
    struct hash rules;
};

// Starts as {.judging, .has_seed}.
struct assignment {
    struct judge_options judging;
    bool has_seed;      // the command or the file names one
    char *title;        // or NULL
    clock_time due;     // or 0
    time_t due_instant; // 0 unless an offset in `due` stands in for the course's zone
    struct course_zone zone;
    struct late_policy late;
    int tries_per_hour; // for each student and problem, on a server
    struct part *parts;
    size_t count;
    json_t *marks; // the points that a person gives, as [{"name", "max_score"}]
};
#define AUTO_ASSIGNMENT AUTO(assignment_free)

// `names` are problems, or one assignment file.
bool assignment_load(struct assignment *assignment, char *const names[], size_t count,
                     struct error *error);
// False if other machines might judge it by other limits.
bool assignment_suits_shards(const struct assignment *assignment, struct error *error);
// Makes the cases. This is the part that needs the sandbox and the compiler.
bool assignment_open(struct assignment *assignment, struct error *error);
void assignment_free(struct assignment *assignment);
// {"title", "problems": [{"id", "title", "max_score", "given"}], "marks", "files", "seed", "due",
// "late", "exam", "encoding"}
json_t *assignment_to_json(const struct assignment *assignment);
// Adds all that decides a grade, apart from the students' work.
void assignment_digest(const struct assignment *assignment, struct digest *digest);

// NULL if it has no problem with that id.
const struct part *assignment_find(const struct assignment *assignment, const char *id);
// Those that take the language of a student's file, and do not replace the file.
problem_set problems_taking(const struct assignment *assignment, const char *name);
// Of all that decides the report. False if there is no compiler for the source.
bool part_key(const struct part *part, const struct judge_options *judging,
              const struct source *source, struct hash *key, struct error *error);

// assignment_file.c: An assignment file, such as lab3.json: the problems with their points and
// files, the marks, the seed, the deadline and the late policy.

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
    struct course_zone zone;
    struct late_policy late;
    int tries_per_hour;
    struct planned_part *parts;
    size_t count;
    json_t *marks; // as an assignment has them; or NULL
};
#define AUTO_ASSIGNMENT_FILE AUTO(assignment_file_free)

// Any JSON file but a problem's own.
bool is_assignment_file(const char *path);
bool assignment_file_read(const char *path, struct assignment_file *file, struct error *error);
void assignment_file_free(struct assignment_file *file);
// Refuses options that cannot work for the problem.
bool check_judging(const struct problem *problem, const struct judge_options *judging,
                   struct error *error);
