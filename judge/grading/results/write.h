// Writes the folder of results from the records. `grade` and `merge` both end here, which is why
// they write the same files.
#pragma once

#include "grading/results/adjustments.h"
#include "grading/results/last_run.h"

// Part `index` of `count`, from 1.
struct shard {
    int index, count;
};

struct publication {
    struct folder *folder;
    const struct last_run *last; // of that folder
    // What all shards of one run share, and the manifest keeps: {"class": a digest of their inputs,
    // "downloads", "title", "problems": [{"id", "title", "max_score", "given"}], "seed", "late",
    // "exam", "overwrite", "warnings"}.
    const json_t *about;
    const struct roster *roster;
    struct adjustments *adjustments; // resolved
    const struct records *records;   // sorted
    struct shard shard;
    bool overwrite;
};

// Returns the summary, or NULL. A mistake in the adjustments is found before anything is written.
json_t *publish(const struct publication *publication, struct error *error);
