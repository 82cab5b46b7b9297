// The ways to print a report.
#pragma once

#include "base/json.h"

struct printout {
    const json_t *report; // already what its reader may see
    bool colour;
    const char *title;     // the problem's
    const json_t *listing; // the student's files, as [{"name", "text"}]
};

struct format {
    const char *name;
    bool is_for_students; // it has no teacher's form
    void (*render)(const struct printout *printout, struct buffer *out);
};

// NULL if there is none of that name.
const struct format *format_named(const char *name);

// JUnit XML, for GitLab, Jenkins and the like.
void render_junit(const struct printout *printout, struct buffer *out);
// TAP version 13, which older releases of `prove` read too.
void render_tap(const struct printout *printout, struct buffer *out);
// Gradescope's results.json.
void render_gradescope(const struct printout *printout, struct buffer *out);
