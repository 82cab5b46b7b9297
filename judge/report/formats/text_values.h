// A failing input of a declared problem, on a terminal.
#pragma once

#include "base/json.h"
#include "base/terminal.h"

void write_counterexample(const struct terminal *terminal, const json_t *explanation);
// The label of a cell on the explanation's path; NULL if the path does not cross it.
const char *path_label_at(const json_t *explanation, size_t row, size_t col);
