// What keeps a student's header and symbols from changing what a file of tests asserts.
#pragma once

#include "problem/unit/unit.h"

// The lines that go around one directive. Those after it each start with a line break.
struct surroundings {
    struct buffer before, after;
};

// One for each directive of the file's outline. The caller frees them and the array.
struct surroundings *guard_directives(const struct unit_source *source,
                                      const struct source *provided);

// The one that the file includes, directly or through a provided header.
const struct framework *find_framework(const struct file_outline *outline,
                                       const struct source *provided);
// By the name without its folders; NULL if there is none.
const struct source *find_provided(const struct source *provided, const char *name);
