// Readies a student's object file for the link.
#pragma once

#include "base/memory.h"

// Goes before each global name that the student defines. In a static link, a global called `read`
// or `time` would otherwise clash with the C library's, or stand in for it there.
#define SYMBOL_PREFIX "judge."

struct object_facts {
    bool defines_main;
    int64_t static_bytes; // code and data, once loaded
};

// Renames the symbols in place. False with errno ENOEXEC if the file is not a plain 64-bit ELF
// object, and with another errno if it could not be read or written.
bool object_prepare(int file, struct object_facts *facts);
