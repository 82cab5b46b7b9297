// statement.md as the LaTeX that the legacy format asks for.
#pragma once

#include "problem/problem.h"

// It knows headings, lists, tables, code and bold text. Anything else stays as plain text.
bool export_statement(const struct problem *problem, const char *package, struct strings *notes,
                      struct error *error);
