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
    const char
        *tone; // a class in page.css: "good" is accepted, "none" missing, "open" needs a look
};

struct standing standing_of(const json_t *row);
json_t *standing_to_json(struct standing standing);
bool row_is_graded(const json_t *row);
// {"score", "max_score", "ungraded": how many rows have no score}, or null if none has one.
json_t *total_to_json(const json_t *rows);
// The student's name, or the id where there is none.
const char *student_name(const json_t *rows);
