// Reads a roster's file.
#pragma once

#include "grading/roster/roster.h"

// `column` picks one of a gradebook's assignments, by title or id, and may be NULL.
bool roster_read(const char *path, const char *column, struct roster *roster, struct error *error);
