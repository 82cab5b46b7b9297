// What the name of a file in a download says. These are pure functions on bytes.
#pragma once

#include "base/strings.h"

enum layout {
    LAYOUT_FILE,        // ada.c
    LAYOUT_FOLDER,      // ada/paths.c, ada.zip/paths.c
    LAYOUT_CANVAS,      // quillada_LATE_48211_990017_paths.c
    LAYOUT_MOODLE,      // Ada Quill_7301_assignsubmission_file/paths.c
    LAYOUT_BLACKBOARD,  // Lab 3_aquill_attempt_2026-03-08-21-14-05_paths.c
    LAYOUT_BRIGHTSPACE, // 40117-88231 - Ada Quill - Mar 8, 2026 914 PM/paths.c
    LAYOUT_COUNT,
};

#define ATTEMPT_SHAPE "0000-00-00-00-00-00"

struct origin {
    enum layout layout;
    char *id, *name;
    char *file; // the path that the student gave it; "" for their folder or a receipt
    char attempt[sizeof ATTEMPT_SHAPE]; // its time on Blackboard or Brightspace, or ""
    char *attachment;                   // the number that Canvas gave the file, or NULL
    char *folder;                       // Brightspace's name for the attempt, or NULL
    bool late;
};
#define AUTO_ORIGIN AUTO(origin_free)

// `path` comes from name_clean, and is not empty. A folder's ends with a slash.
struct origin origin_of(const char *path);
// False unless it has the marks of that system. A Canvas name may have several pairs of numbers,
// and `split` says how many of them to pass over.
bool origin_read(const char *path, enum layout layout, size_t split, struct origin *origin);
// brightspace.c: `attempt` is empty if the time cannot be read.
bool origin_read_brightspace(const char *path, struct origin *origin);
// The group in "Lab A - Team 1 - Ada Quill", where Ada handed the attempt in; or NULL.
char *name_without_member(const char *name);
void origin_free(struct origin *origin);

// A name that is not UTF-8 gets "%E9" for each byte above 127, so that two such names stay apart.
char *name_spell_bytes(const char *name);
// An entry's name in UTF-8, with single forward slashes and no "." parts. Sets `undecoded` if its
// bytes had to be spelt out.
char *name_clean(const char *raw, bool *undecoded);
// Whether it is absolute or has a ".." part.
bool name_escapes(const char *path);
// Hidden files, and what archivers and editors leave behind.
bool name_is_junk(const char *path);
// "paths.c" for "paths.c.txt", as some editors save it. Any other name stays as it is.
char *name_as_source(const char *path);
// A source or a header, perhaps named so.
bool name_is_code(const char *path);
// A document, a picture or another language: what is handed in by mistake for a source.
bool name_is_mistaken(const char *path);
bool name_is_receipt(const char *path);
// The start that all of one student's files on Blackboard share, as in "Lab 3_aquill"; or "".
char *name_attempt_stem(const char *path);
// The length of the ending that makes it an archive, as in ".tar.gz"; 0 if it is none.
size_t name_archive_ending(const char *path);
// The length of the first of `endings` that it has in either case; or 0.
size_t name_ending(const char *path, const char *const endings[]);
// After clashes of names on Canvas, "grid.h" is "grid-1.h" or "grid-1-1.h".
char *name_without_counter(const char *path);
// A file name that is safe anywhere, and differs for different ids.
char *name_for_file(const char *id);
// "a, b, c", with "and 4 more" in place of the end of a long list.
char *names_list_some(const struct strings *names);
// The name in feedback.zip by which Moodle knows whose page it is.
char *name_for_moodle(const char *id, const char *name);
// The same for the system that `origin` is from; NULL if that takes no pages back.
char *name_for_feedback(const struct origin *origin);

// What feedback must be if it is to open under the name of a student's file, from worst to best.
enum feedback_form {
    FEEDBACK_NONE,
    FEEDBACK_ARCHIVE,
    FEEDBACK_TEXT,
    FEEDBACK_PAGE,
    FEEDBACK_COMMENT,
};

enum feedback_form name_feedback_form(const char *file);

// How well a file's path fits a name that a teacher typed, from worst to best.
enum name_match {
    NAME_DIFFERS,
    NAME_ALIKE, // case, folders and the prefix and counters of a download aside
    NAME_OF_FILE,
    NAME_EXACT,
};

enum name_match name_match(const char *path, const char *typed);
