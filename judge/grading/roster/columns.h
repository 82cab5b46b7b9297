// What a roster's headings say: whose table it is, and which column holds what.
#pragma once

#include "base/csv.h"

enum roster_kind {
    ROSTER_NONE,
    ROSTER_PLAIN,
    ROSTER_CANVAS,
    ROSTER_MOODLE,
    ROSTER_BLACKBOARD,
};

// A column that the table lacks is NO_COLUMN.
struct columns {
    enum roster_kind kind;
    size_t header_row;
    size_t id, username, name, last_name, first_name;
    size_t grade;
    size_t group, status, submitted, due, maximum, changeable, comment; // Moodle's
};

// `wanted` picks one of a gradebook's assignments, by title or id, and may be NULL.
bool columns_find(const struct sheet *table, const char *wanted, struct columns *columns,
                  struct error *error);
// The columns that the system's import takes, in its order. NO_COLUMN ends the list.
size_t *columns_to_upload(const struct sheet *table, const struct columns *columns);
// Whether a column with this heading holds another id, a login or an e-mail address.
bool heading_is_alias(const char *heading);
// What follows "[Total Pts: " in a heading of Blackboard's; NULL in any other heading.
const char *heading_points(const char *heading);
