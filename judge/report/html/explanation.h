// The part of a page that explains a failure: the input, the answers, the fault and the hint.
#pragma once

#include "base/json.h"

const char *explanation_style(void);
// A string of markup, for a report's "explanation", which may be NULL.
json_t *explanation_to_html(const json_t *explanation);
