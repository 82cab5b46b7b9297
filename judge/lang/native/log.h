// The text that gcc, clang and ld print.
#pragma once

#include "lang/fileset.h"

// What a main that is left out of the build is renamed to.
#define IGNORED_MAIN "__judge_ignored_main"

// The log with the files' real names in it, nothing of what the judge added, and a bounded size.
// A message that names no file is put down to `unit_name`.
char *log_for_student(const char *log, const struct fileset *files, const char *unit_name);
// Adds each warning or error about a student's file, as one line, unless it is in the list.
void log_list_complaints(const char *log, const struct fileset *files, struct strings *complaints);
size_t log_error_count(const char *log);
// The first line that reports an error, or else the last line.
char *log_first_error(const char *log);
// Whether there are errors in the teacher's files, and no error or note on one is in a student's.
bool log_blames_only_teacher(const char *log, const struct fileset *files);
