// Files, folders and paths.
#pragma once

#include <stdio.h>

#include "base/blob.h"
#include "base/error.h"
#include "base/json.h"

// Appends a file of at most `limit` bytes. A failure names the path. A file that is absent or too
// large is an ERROR_INPUT, so the reader of one of the judge's own calls fail_as.
bool read_file(const char *path, size_t limit, struct buffer *content, struct error *error);
// Appends up to `length` bytes from `offset`; fewer if the file ends first.
bool read_range(int descriptor, int64_t offset, size_t length, struct buffer *content);
bool write_all(int descriptor, const void *bytes, size_t length);
bool write_file(const char *path, const void *bytes, size_t length, struct error *error);
// Waits until a file's bytes, or a folder's names, are on the disk.
bool sync_path(const char *path, struct error *error);
bool write_in(const char *folder, const char *name, const char *string, struct error *error);
// Makes the folders on the way to the file too.
bool write_below(const char *folder, const char *name, struct blob bytes, struct error *error);
// A close-on-exec file in memory, positioned at its start; -1 on failure.
int memory_file(const void *bytes, size_t length, struct error *error);
int64_t file_size(int descriptor);

bool is_folder(const char *path);
bool make_folders(const char *path, struct error *error);
// Makes it if need be. That it holds anything but hidden files is an ERROR_INPUT.
bool make_empty_folder(const char *folder, struct error *error);
// The names in a folder, sorted, without "." and "..". False, with errno, if it cannot be read.
bool list_folder(const char *path, struct strings *names);
// Never follows a link. A folder that its owner may not write is removed too.
void remove_tree(const char *path);

// `name` itself if it is absolute.
char *path_join(const char *folder, const char *name);
const char *path_name(const char *path);
char *path_parent(const char *path);
// Whether the path is below the folder, by their spelling alone.
bool lies_in(const char *path, const char *folder);
// The same, or it is the place itself. The place may end with a slash; nothing is within NULL.
bool is_within(const char *path, const char *place);
// False if the name is empty, or could lead out of the folder that it is joined to.
bool stays_inside(const char *name);
// Where PATH finds a program; NULL if nowhere.
char *find_program(const char *name);

// A file of lines, read one at a time.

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
