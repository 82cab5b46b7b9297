// Writes the folder of results from the rows. `grade` and `merge` both end here, which is why they
// write the same files.
#pragma once

#include "grading/results/result_folder.h"
#include "grading/roster/roster.h"

#define MANIFEST_FORMAT 1

// Part `index` of `count`, from 1.
struct shard {
    int index, count;
};

// Appends a row and a source (a string or null) for each problem. Students come in order of id.
typedef bool student_reader(size_t index, void *context, json_t *rows, json_t *sources,
                            struct error *error);

struct publication {
    const struct folder *folder;
    json_t *problems;
    struct roster *roster;
    struct shard shard;
    const char *class_key; // the same for all shards of one run
    json_t *warnings;
    size_t student_count;
    student_reader *read_student;
    void *context;
};

// Returns the summary, or NULL.
json_t *publish(const struct publication *publication, struct error *error);
