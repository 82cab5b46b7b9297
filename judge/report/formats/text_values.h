// A failing input of a declared problem, on a terminal.
#pragma once

#include "base/json.h"
#include "base/terminal.h"

void write_counterexample(const struct terminal *terminal, const json_t *explanation);
