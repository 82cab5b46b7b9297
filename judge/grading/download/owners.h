// Whose allowance an entry of a download draws on. This must be known before any student's archive
// is opened, so it goes by the outer names alone. It may split one student in two, which only
// allows more; class_gather later finds who the students are.
#pragma once

#include "grading/assignment.h"
#include "grading/download/names.h"

// Starts as {.assignment}.
struct owners {
    const struct assignment *assignment;
    struct buffer wrapper; // the folders that hold the whole class: "" or "lab3/"
    bool is_deepest;       // students lie directly in the wrapper
    size_t fits[LAYOUT_BLACKBOARD + 1];
};

// Takes each path of the download in turn. A folder's ends with a slash.
void owners_note(struct owners *owners, const char *path);
// After all were noted: `id` is the same for all of one student's entries, and `attempt` is set.
// `id` is NULL for Blackboard's receipt, which no student writes.
struct origin owner_of(const struct owners *owners, const char *path);
void owners_free(struct owners *owners);
