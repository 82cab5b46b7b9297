// A name can often be read in several ways, since a student chooses its end and a group its start.
// The rest of the download and the roster tell which way is meant.
#pragma once

#include "grading/download/download.h"
#include "grading/download/names.h"
#include "grading/roster/roster.h"

struct naming {
    const struct roster *roster;
    enum layout layout;             // the system that made the download
    size_t shortest_id, longest_id; // among the Canvas names that can be read in one way only
};

// Of the entries whose paths start with `wrapper`.
struct naming convention_find(const struct download *download, const char *wrapper,
                              const struct roster *roster);
// Like origin_of.
struct origin convention_read(const struct naming *convention, const char *path);
