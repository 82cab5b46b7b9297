// The system's Python 3, and the files that it needs to read.
#pragma once

#include "base/digest.h"
#include "base/error.h"
#include "base/strings.h"

#define PYTHON_PATH "/usr/bin/python3"

struct interpreter {
    struct hash identity;
    struct strings readable; // itself, its standard library, and the shared libraries of both
};

// Thread-safe. It lasts as long as the process.
const struct interpreter *interpreter_get(struct error *error);
