// What the class page and the feedback page share.
#pragma once

#include "base/json.h"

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
