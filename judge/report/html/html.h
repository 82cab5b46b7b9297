// The pages of `judge grade`: static, self-contained, and the same for the same results.
//
// Theory of operation
//
// Each page is a template (templates/) filled from JSON, so a student's text is always escaped.
// A page shows all that it is given, so the caller cuts the rows down for a student's page.
#pragma once

#include "report/row.h"

// class_page.c

struct class_page *class_page_begin(const struct outline *outline);
// Keeps only a small summary of the student.
void class_page_add(struct class_page *page, const struct transcript *student);

struct class_notes {
    json_t *todo, *warnings;
    const json_t *similar;     // an item a problem
    const json_t *group_lines; // the line of adjustments.csv for each group of failures, by its id
};

void class_page_render(struct class_page *page, const struct class_notes *notes,
                       struct buffer *out);
void class_page_free(struct class_page *page);

// feedback_page.c
void render_feedback_page(const struct outline *outline, const struct transcript *student,
                          struct buffer *out);
// Only one problem's part of it. `files` is as from report_listing, or NULL.
void render_feedback_section(const struct outline_problem *problem, const struct row *row,
                             const json_t *files, struct buffer *out);
// The like for a report on a student's own input.
void render_try_section(const json_t *report, struct buffer *out);
// A copy of the row's report, with its groups and deductions in the assignment's points.
json_t *report_on_one_scale(const struct row *row);

// feedback_text.c: What a student's page says, for where no page can go.
void render_feedback_text(const struct outline *outline, const struct transcript *student,
                          struct buffer *out);
// The scores and the teacher's changes in plain text, for a gradebook's comment.
char *feedback_in_one_line(const struct outline *outline, const struct transcript *student);

// changes.c: What the teacher changed or wrote, as a student reads it. `listing` is as from
// report_listing, and `handins` are a transcript's; either may be NULL.

// As "stack.c:20", or NULL if the change is for no line.
char *change_place(const json_t *change);
// The start of the student's line that it is for, or NULL.
char *change_source(const json_t *change, const json_t *listing, const json_t *handins);
// The id of a row's change in its listing.
json_t *change_anchor(const char *problem, size_t index);
// A string of markup. A comment that stands in the listing is only linked to.
json_t *changes_to_html(const json_t *changes, const char *problem, const json_t *listing,
                        const json_t *handins);

// page.c: What the class page and the feedback page share.

struct page {
    const char *title, *style, *script; // the script may be NULL
};

// The body goes between these two.
void page_open(const struct page *page, struct buffer *out);
void page_close(const struct page *page, struct buffer *out);

// How a row came out: its verdict, or why it has none. The strings are static.
struct standing {
    const char *title;
    // A class in page.css: "good" is accepted, "none" missing, and "open" needs a look.
    const char *tone;
};

struct standing standing_of(const struct row *row);
struct standing standing_of_verdict(enum verdict verdict);
json_t *standing_to_json(struct standing standing);
// As markup, in which a name between backquotes is set as code.
json_t *message_to_html(const char *message);
// A copy of a failed case, with its label as its name, and its message as "markup".
json_t *case_to_view(const json_t *item);
// The name, with the id beside it unless they are the same: {"name", "id", "href"}.
json_t *student_label(const char *id, const char *name, const char *href);

// explanation.c: The part of a page that explains a failure: the input, the answers, the fault and
// the hint.
const char *explanation_style(void);
// As markup, for a piece of advice: all that it has between backquotes is set as code.
json_t *sentence_to_html(const char *sentence);
// A string of markup, for a report's "explanation", which may be NULL.
json_t *explanation_to_html(const json_t *explanation);

// listing.c: A student's source for the feedback page: coloured, numbered, and marked where the
// report points.

// {"name", "lines": [{"number", "code", "mark", "remarks", "comments"}], "cut_after"}; "code" and
// the remarks are markup.
json_t *listing_to_json(const json_t *report, const char *name, const char *source);

// values.c: A failing input of a declared problem, on a page.

// Markup, or NULL if the explanation has no such input.
json_t *counterexample_to_html(const json_t *explanation);
