// Python 3, run by the system's interpreter.
//
// Theory of operation
//
// A program is a private folder with the submission's files and runtime/launch.py, which starts
// the root file (modules.c). To build it is to check its syntax, confined as a run is. A run can
// read that folder and the standard library (interpreter.c), and no installed package.
//
// If the root file defines a problem's function or class (runtime/find_call.py), the folder also
// gets runtime/call.py, through which the launcher calls it.
#pragma once

#include "lang/compilation.h"

bool python_compile(const struct source *source, const struct compile_options *options,
                    struct compilation *compilation, struct error *error);
bool python_digest_tools(const struct source *source, const struct compile_options *options,
                         struct digest *digest, struct error *error);
// See program_read_traceback.
bool python_read_traceback(const struct source *source, const struct buffer *errors, char **kind,
                           char **detail, struct place *place);
