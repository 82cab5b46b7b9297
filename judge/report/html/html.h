// The pages of `judge grade`: static, self-contained, and the same for the same results.
//
// Theory of operation
//
// Each page is a template (templates/) filled from JSON, so a student's text is always escaped.
// `about` is the assignment: {"title", "problems": [{"id", "title", "max_score"}]}. A `student`
// has:
//
//   id, name, href  the last is the address of the student's page, from the class page
//   rows            one a problem: a report with "status" and "late", and a null "score" if it has
//                   no grade
//   groups          for each row, the id of its group of like failures, or null
//   listings        for each row, the judged files as [{"name", "text"}], or null
//   total           {"score", "max_score"}, or null if the student has no grade
//   changes         what was done to the sum, as [{"change", "comment"}]; a row may have its own
//
// A page shows all that it is given, so the caller cuts the rows down for a student's page.
#pragma once

#include "base/json.h"

// class_page.c
struct class_page *class_page_begin(const json_t *about);
// Keeps only a small summary of the student.
void class_page_add(struct class_page *page, const json_t *student);
// `extras` is {"todo", "similar": an item a problem, "warnings", "separator": of adjustments.csv}.
void class_page_render(struct class_page *page, const json_t *extras, struct buffer *out);
void class_page_free(struct class_page *page);

// feedback_page.c
void render_feedback_page(const json_t *about, const json_t *student, struct buffer *out);
// The scores and the teacher's changes in plain text, for a gradebook's comment.
char *feedback_in_one_line(const json_t *about, const json_t *student);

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

struct standing standing_of(const json_t *row);
json_t *standing_to_json(struct standing standing);
bool row_is_graded(const json_t *row);
// What was never handed in is not late.
bool row_is_late(const json_t *row);
// The name, with the id beside it unless they are the same: {"name", "id", "href"}.
json_t *student_label(const json_t *student);
// The student's "total", with "ungraded": how many rows have no score. Null if there is no grade.
json_t *total_to_view(const json_t *student);

// explanation.c: The part of a page that explains a failure: the input, the answers, the fault and
// the hint.
const char *explanation_style(void);
// A string of markup, for a report's "explanation", which may be NULL.
json_t *explanation_to_html(const json_t *explanation);

// listing.c: A student's source for the feedback page: coloured, numbered, and marked where the
// report points.

// {"name", "lines": [{"number", "code", "mark", "remarks"}], "cut_after"}; "code" is markup.
json_t *listing_to_json(const json_t *report, const char *name, const char *source);

// values.c: A failing input of a declared problem, on a page.

// Markup, or NULL if the explanation has no such input.
json_t *counterexample_to_html(const json_t *explanation);
