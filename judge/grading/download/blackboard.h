// Blackboard's receipts. They hold the student's name, an id that may have underscores in it, and
// the true names of files that Blackboard renamed.
#pragma once

#include "base/json.h"
#include "grading/download/download.h"
#include "grading/download/names.h"

// NULL if the host failed.
json_t *receipts_read(const struct download *download, struct error *error);
// Corrects what origin_of made of `path`.
void receipts_apply(const json_t *receipts, const char *path, struct origin *origin);
