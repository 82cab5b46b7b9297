// The teacher's page of all that one student handed in. It is never handed back.
#pragma once

#include "report/row.h"

#define WORK_FOLDER "work"

// The page's address from the class page, for the student whose feedback is at `feedback_href`. It
// leads to `file`, unless that is NULL.
char *work_href(const char *feedback_href, const char *file);

// How much text a page has so far. Starts as {0}.
struct work_room {
    size_t bytes, lines;
};

// Returns the length of the start of the text, in whole lines, for which the page has room.
size_t work_room_take(struct work_room *room, const char *text);

// `handins` are [{"facts": [TEXT], "files": [FILE]}], the newest first. A file has its "name", and
// "why_not" if it cannot be shown. A text has "decoded", "is_code", and the length that is "shown".
// Whatever is not shown whole has the address of its "copy".
void render_work_page(const struct transcript *student, const json_t *handins, struct buffer *out);
