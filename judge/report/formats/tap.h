// The report as TAP version 13, which older releases of `prove` read too.
#pragma once

#include "base/json.h"

void render_tap(const json_t *report, bool colour, struct buffer *out);
