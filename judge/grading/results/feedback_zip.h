// feedback.zip: the students' pages, under names by which Canvas or Moodle hands each to its owner.
#pragma once

#include "grading/results/result_folder.h"

// Starts as {0}.
struct feedback_zip {
    struct draft draft;
    struct archive *archive; // NULL until it has a page
};

bool feedback_zip_add(struct feedback_zip *zip, const struct folder *folder, const char *name,
                      const struct buffer *page, struct error *error);
// With no pages, it removes the zip of an earlier run.
bool feedback_zip_commit(struct feedback_zip *zip, const struct folder *folder,
                         struct error *error);
void feedback_zip_free(struct feedback_zip *zip);
