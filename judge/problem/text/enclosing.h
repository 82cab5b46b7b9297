// The problem that a folder of tests belongs to. Judged alone, that folder would lose the problem's
// rules and limits, and show cases that are meant to be hidden.
#pragma once

#include "base/error.h"

// Sets `problem` to that problem's folder, or leaves it NULL if the folder stands alone. It is an
// error if the folder is only a part of a problem's tests.
bool find_enclosing(const char *folder, char **problem, struct error *error);
// Whether the name is problem.json, or what Windows makes of that.
bool resembles_problem_file(const char *name);
bool is_same_file(const char *a, const char *b);
