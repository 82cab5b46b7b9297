// A failing case of a text problem, on a terminal.
#pragma once

#include "base/json.h"
#include "base/terminal.h"

// The input, then the expected and the actual lines side by side.
void write_text_input(const struct terminal *terminal, const json_t *explanation);
void write_text_difference(const struct terminal *terminal, const json_t *explanation);
