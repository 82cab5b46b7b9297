// The text that gcc, clang and ld print.
#pragma once

#include "base/strings.h"

// What a main that is left out of the build is renamed to.
#define IGNORED_MAIN "__judge_ignored_main"

// The log with the student's file name in it, nothing of what the judge added, and a bounded size.
char *log_for_student(const char *log, const char *file_name);
size_t log_error_count(const char *log);
// The first line that reports an error, or else the last line.
char *log_first_error(const char *log);
