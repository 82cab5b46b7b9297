// Names and tables in an old code page, which nothing records.
#pragma once

#include "base/strings.h"

// Appends the bytes as UTF-8. The code pages of East Asia can be told from a few characters; for
// anything else `western` is assumed. Returns the one used, or NULL if the bytes do not fit it.
const char *codepage_decode(const char *bytes, size_t length, const char *western,
                            struct buffer *decoded);
