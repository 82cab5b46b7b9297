// The instructor's list of students: a Canvas gradebook, a Moodle worksheet, or any table with an
// id column. The first two are handed back with grades in them and no other cell touched.
#pragma once

#include "base/csv.h"
#include "base/json.h"

enum roster_kind {
    ROSTER_NONE,
    ROSTER_PLAIN,
    ROSTER_CANVAS,
    ROSTER_MOODLE,
};

#define NO_COLUMN SIZE_MAX

struct member {
    char *id, *name;
    const char *group; // Moodle's, or ""
    char *group_key;
    const char *label; // the id as the table has it: "Participant 7301"
    size_t row;
    bool late;
    double maximum; // 0 if the roster states none
    bool has_grade;
    double grade;
};

// Starts as {0}, which is no roster.
struct roster {
    enum roster_kind kind;
    struct buffer bytes;
    struct sheet table;
    size_t header_row, grade_column;
    bool decimal_comma;
    struct member *members; // in the table's order
    size_t count;
    json_t *ids, *logins, *aliases; // each maps to an index, or to null if it fits two members
    struct strings warnings;
};
#define AUTO_ROSTER AUTO(roster_free)

// `column` picks one of a Canvas gradebook's assignments, by title or id, and may be NULL.
bool roster_read(const char *path, const char *column, struct roster *roster, struct error *error);
void roster_free(struct roster *roster);
// The heading of the column that takes the grades; NULL if there is none.
const char *roster_grade_heading(const struct roster *roster);
