// The expected and the actual lines of an explanation, paired up for a terminal or a page.
#pragma once

#include "base/json.h"

// A list of {"expected", "got", "differs"}, around the first difference. Each side is null or
// {"number", "before", "mark", "after", "end"}: "mark" is the first character that differs, and
// "end" is true where the text has ended. Characters that could not be seen are made visible.
json_t *side_by_side(const json_t *explanation);
// What the signs in those lines stand for, such as "· is a space"; "" if there are none.
char *side_by_side_legend(const json_t *rows);
