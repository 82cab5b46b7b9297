// What an explanation says about the code, in the order in which every format shows it.
#pragma once

#include "base/json.h"

// A list of {"role", "title", "text"}, with "file", "line" and "source" where they are known: the
// cause or else the fault, the hint, and then the warnings. "role" is "cause", "hint" or "warning".
json_t *advice_of(const json_t *explanation);
// A report's message, without the answers of a case when the explanation shows a simpler input.
char *headline_of(const json_t *report);
