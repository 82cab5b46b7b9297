// What a student hands in beside code: a README, a report, a picture. No grade rests on these. The
// result folder keeps a copy of each for the teacher to read, named for its bytes.
#pragma once

#include "base/buffer.h"

#define DOCUMENT_LIMIT (16 * MIB)

// A digest, and an ending that the judge chose, so that no browser runs what is in the file. It is
// "" if there is no copy.
struct copy_name {
    char text[40];
};

// Whether the name is that of a report or a picture, rather than of data or output.
bool document_is_for_reading(const char *path);
// There is no copy of what nobody could read, such as an executable.
struct copy_name copy_name_of(const char *name, const struct buffer *bytes);
// "" unless copy_name_of could have made it.
struct copy_name copy_name_parse(const char *text);
bool copy_holds(struct copy_name copy, const struct buffer *bytes);
bool copy_is_text(struct copy_name copy);
