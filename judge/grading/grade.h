// A whole class, from the download to the folder of results:
//
//   download -> class -> match -> queue -> journal -> publish
//   (entries)   (whose)  (which)  (judge)  (keep)     (rows, tables and pages)
#pragma once

#include "grading/queue.h"
#include "grading/results/write.h"

struct grading {
    struct assignment *assignment; // loaded, but not yet open
    struct roster *roster;
    const char *submissions, *out;
    struct shard shard;
    progress_callback *progress;
    void *context;
};

// Returns the summary, or NULL.
json_t *grade_class(const struct grading *grading, struct error *error);
