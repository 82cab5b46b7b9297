#include "base/lines.h"

#include "base/files.h"

struct lines lines_open(const char *path) {
    return (struct lines){.file = fopen(path, "re")};
}

struct lines lines_open_in(const char *folder, const char *name) {
    AUTO_FREE char *path = path_join(folder, name);
    return lines_open(path);
}

bool lines_next(struct lines *lines) {
    struct buffer *line = &lines->line;
    ssize_t length = lines->file ? getline(&line->data, &line->capacity, lines->file) : -1;
    line->length = MAX(length, 0);
    return length > 0;
}

json_t *lines_next_json(struct lines *lines) {
    return lines_next(lines) ? json_loadb(lines->line.data, lines->line.length, 0, NULL) : NULL;
}

void lines_close(struct lines *lines) {
    if (lines->file)
        fclose(lines->file);
    buffer_free(&lines->line);
    lines->file = NULL;
}
