// One person's submission, named on the command line, read with the limits of a download.
#pragma once

#include "lang/source.h"

// `paths` are files, folders and archives. A source or an archive in them that cannot be read is an
// input error, since what is left might be judged wrongly.
bool submission_read(const struct strings *paths, const bool takes[LANGUAGE_COUNT],
                     struct source *source, struct error *error);
