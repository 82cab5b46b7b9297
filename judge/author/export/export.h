// Writes a problem as an ICPC package in the legacy format, which both Kattis and DOMjudge read.
//
// Theory of operation
//
// export.c writes the cases of one seed, their groups and the solutions that are programs.
// validator.c finds an output validator that judges as the problem does, and statement.c turns the
// statement into LaTeX. What would change a verdict and has no place in a package is refused.
#pragma once

#include "problem/suite.h"

// export.c

// Fails, naming the cause, if the problem cannot be a package.
bool can_export(const struct problem *problem, struct error *error);
// `folder` must be empty. The notes say what the package lacks of the problem.
bool export_package(const struct suite *suite, const char *folder, struct strings *notes,
                    struct error *error);

// statement.c: statement.md as the LaTeX that the legacy format asks for, or for a web page.

// It knows headings, lists, tables, code and bold text. Anything else stays as plain text.
bool export_statement(const struct problem *problem, const char *package, struct strings *notes,
                      struct error *error);
// Appends nothing if there is no statement. The markup has no script, and fetches nothing.
bool statement_to_html(const struct problem *problem, struct buffer *html, struct error *error);

// validator.c: The validators of an exported package.
bool can_export_validator(const struct problem *problem, struct error *error);
// Writes output_validators/, if the default one would not do, and adds its keys to `yaml`.
bool export_output_validator(const struct suite *suite, const char *package, struct buffer *yaml,
                             struct error *error);
// The format requires one. It accepts just the files that were exported, which are known to be
// valid.
bool export_input_validator(const struct strings *inputs, const char *package, struct error *error);
