// A file of lines, read one at a time.
#pragma once

#include <stdio.h>

#include "base/json.h"

struct lines {
    FILE *file;         // NULL, with errno, if it could not be opened; it then has no lines
    struct buffer line; // with its newline, if it has one
};
#define AUTO_LINES AUTO(lines_close)

struct lines lines_open(const char *path);
struct lines lines_open_in(const char *folder, const char *name);
bool lines_next(struct lines *lines);
// The next line as JSON; NULL at the end, or if it is not JSON.
json_t *lines_next_json(struct lines *lines);
void lines_close(struct lines *lines);
