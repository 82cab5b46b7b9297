// The report as JUnit XML, for GitLab, Jenkins and the like.
#pragma once

#include "base/json.h"

void render_junit(const json_t *report, bool colour, struct buffer *out);
