// Source files as students save them, made into plain UTF-8 with \n line ends.
#pragma once

#include "base/strings.h"

// Appends the text, and a note on each thing that had to be changed. Lines keep their numbers.
// Returns NULL, or what the file is if it is not text at all, as in "a PDF document".
const char *decode_source(const char *bytes, size_t length, struct buffer *text,
                          struct strings *notes);
