// The reports of `verify` and `stress`, for a terminal.
#pragma once

#include "base/json.h"

void render_verification(const json_t *report, bool colour, struct buffer *out);
void render_stress(const json_t *report, bool colour, struct buffer *out);
