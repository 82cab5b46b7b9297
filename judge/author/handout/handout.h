// A copy of a problem that students may keep. It is made by choosing what goes in, never by
// choosing what stays out, so that nothing new can leak.
#pragma once

#include "problem/suite.h"

// The folder must be new or empty. Adds the paths of the files that it writes to `written`, and
// what the teacher should know to `notes`.
bool handout_write(const struct suite *suite, const char *folder, struct strings *written,
                   struct strings *notes, struct error *error);
// The sources and headers that a student starts from, as [{"name", "text"}]. It is empty if the
// problem names its files, and they are in another language.
json_t *handout_starter(const struct problem *problem, const struct language *language,
                        struct error *error);
// A file of unit tests there is public.
bool is_in_sample_folder(const char *path);
