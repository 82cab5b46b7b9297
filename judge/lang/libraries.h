// What a problem may link besides sources: installed libraries, and the teacher's own binaries.
#pragma once

#include "base/blob.h"
#include "base/strings.h"

// What is known of a library that courses often use. Any other may be named too.
struct known_library {
    const char *name, *package;
    const char *needs; // the libraries that its archive calls, between spaces; or NULL
};

// NULL if nothing is known of it.
const struct known_library *library_known(const char *name);
// Fails unless it could follow -l, and says what was probably meant.
bool library_check_name(const char *name, struct error *error);
// Whether the name in an #include is that of a header of the C library.
bool is_standard_header(const char *name);
// The same, or of a test framework.
bool is_system_header(const char *name);

// Whether it ends in .a or .o.
bool is_binary_name(const char *name);
// Fails unless the bytes are an object file, or an archive of them, that this host can link.
bool binary_check(const char *name, const struct buffer *bytes, struct error *error);
