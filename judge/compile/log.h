// The text that gcc, clang and ld print.
#pragma once

#include "base/text.h"

// The log with the student's file name in it, nothing of what the judge added, and a bounded size.
char *log_for_student(const char *log, const char *file_name);
// Ranks failed attempts at one file: the lower, the more the log is about the student's own slip.
size_t log_blame(const char *log);
// The first line that reports an error, or else the first line.
char *log_first_error(const char *log);
