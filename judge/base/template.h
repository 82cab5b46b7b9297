// Fills HTML and XML templates from JSON. Escaping is the default, so a student's text stays text.
//
//   {{a.b}}           the value, escaped; {{.}} is the current value
//   {{&a}}            markup that the judge made itself, as it is
//   {{#a}}...{{/a}}   once for each item of a list, or once for any other value that is present;
//                     inside, names are those of the item or object, and of nothing around it
//   {{^a}}...{{/a}}   only if the value is not present: absent, null, false, "" or []
//
// A section cannot hold another of the same name.
#pragma once

#include "base/json.h"

void template_fill(const char *template, const json_t *view, struct buffer *out);
// Safe between tags and in a quoted attribute. Control characters are spelt out.
void html_escape(const char *string, struct buffer *out);
