// What a roster's headings say: whose table it is, and which column holds what.
#pragma once

#include "grading/roster/roster.h"

// NO_COLUMN for each that the table lacks.
struct columns {
    size_t id, name, last_name, first_name, group, status, maximum;
};

// Sets the header row and the kind, which the other functions need.
bool find_header(struct roster *roster, struct error *error);
// `wanted` is the `column` of roster_read.
bool find_grade_column(struct roster *roster, const char *wanted, struct error *error);
struct columns locate_columns(const struct roster *roster);
size_t column_count(const struct roster *roster);
// It holds another id, a login or an e-mail address.
bool is_alias_column(const struct roster *roster, size_t column);
