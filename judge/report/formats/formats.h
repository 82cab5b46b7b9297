// The ways to print a report.
#pragma once

#include "base/json.h"
#include "base/terminal.h"

// formats.c
struct printout {
    const json_t *report; // already what its reader may see
    bool colour;
    const struct problem *problem; // which may be only partly loaded
    const struct source *source;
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

// text.c: The report on one screen.
void render_text(const json_t *report, bool colour, struct buffer *out);
// Only its first line: the verdict and the score.
void render_headline(const json_t *report, bool colour, struct buffer *out);
// Only the part that an "explanation" object gives.
void render_explanation(const json_t *explanation, bool colour, struct buffer *out);

// text_difference.c: A failing case of a text problem, on a terminal.

// The input, then the expected and the actual lines side by side.
void write_text_input(const struct terminal *terminal, const json_t *explanation);
void write_text_difference(const struct terminal *terminal, const json_t *explanation);

// text_own_input.c: What report_on_own_input returns, on a terminal.
void render_own_input(const json_t *report, bool colour, struct buffer *out);

// text_values.c: A failing input of a declared problem, on a terminal.
void write_counterexample(const struct terminal *terminal, const json_t *explanation);
