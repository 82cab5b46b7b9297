// The pages of `judge grade`: static, self-contained, and the same for the same rows.
//
// `problems` is [{"id", "title", "max_score"}]. `rows` are one student's, one a problem and in the
// same order. A row is a report plus "student", "status", "late" and, if a file was judged,
// "source_sha256". A row that was not judged has a null "score".
#pragma once

#include "base/json.h"

struct class_page *class_page_begin(const json_t *problems);
// Keeps only a small summary of the rows. `feedback_href` is a relative URL, or NULL.
void class_page_add(struct class_page *page, const json_t *rows, const char *feedback_href);
// Renders index.html and frees the page.
void class_page_finish(struct class_page *page, struct buffer *out);

// `sources[i]` is the decoded text that `rows[i]` judged, or NULL.
void render_feedback_page(const json_t *problems, const json_t *rows, const char *const sources[],
                          struct buffer *out);
