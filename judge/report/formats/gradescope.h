// The report as Gradescope's results.json.
#pragma once

#include "base/json.h"

void render_gradescope(const json_t *report, bool colour, struct buffer *out);
