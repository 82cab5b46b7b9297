// The values of an explanation as figures, which a terminal and a page then draw in their own ways.
//
// A figure has a "title" and a "line", and one more form where that is clearer:
//   line    {before, mark, after}: the value as JSON, cut at the first difference
//   grid    {rows: [[{value, label, marked}]], width, height, digits, caption}
//   list    {nodes: [{value, marked}], marks_end}
//   tree    {nodes: [{value, x, y, left, right, marked}], width, height, digits}, level by level;
//           `left` and `right` are the x of the children that a node has
#pragma once

#include "base/json.h"

// One for each parameter. A class's calls are not among them.
json_t *input_figures(const json_t *explanation);
// `key` is "expected" or "got". NULL if there is no such answer, or the calls show it.
json_t *answer_figure(const json_t *explanation, const char *key);
// A class's calls, as [{call, expected, got, differs}]; NULL if there are none to show.
json_t *call_rows(const json_t *explanation);
