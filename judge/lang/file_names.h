// What the names of a student's files suggest.
#pragma once

#include <stdbool.h>

// With its dot; "" if there is none.
const char *extension_of(const char *name);
// The language that the extension stands for, if it is one that the judge lacks; or NULL.
const char *foreign_language_of(const char *name);
bool is_header_name(const char *name);
// Whether it is that of a header, or of a source in a language that can be judged.
bool is_code_name(const char *name);
// Whether `name` stands for `wanted`: folders and letter case aside, and any counter that an upload
// or a download added, as in "Stack-1.c" and "stack (2).c".
bool name_stands_for(const char *name, const char *wanted);
// Whether a word of the path marks a test or an old copy, as in "old/list.c" and "listTest.c".
bool name_is_set_aside(const char *name);
// Of two names that both stand for the path, whether `a` is the likelier to be meant.
bool name_fits_better(const char *a, const char *b, const char *path);
// The name without folders and extension.
char *name_stem(const char *name);
