// A failing input of a declared problem, on a page.
#pragma once

#include "base/json.h"

// Markup, or NULL if the explanation has no such input.
json_t *counterexample_to_html(const json_t *explanation);
