// Python 3, run by the system's interpreter.
//
// Theory of operation
//
// A program is a private folder with the submission's files and runtime/launch.py, which starts
// the root file (modules.c). To build it is to check its syntax, confined as a run is. A run can
// read that folder and the standard library, and no installed package.
//
// If the root file defines a problem's function or class (runtime/find_call.py), the folder also
// gets runtime/call.py, through which the launcher calls it.
#pragma once

#include "base/digest.h"
#include "base/error.h"
#include "base/strings.h"
#include "lang/binding.h"
#include "lang/compile.h"
#include "lang/fileset.h"

// binding_python.c: How Python spells what a problem declares.

// A parameter's name, with an underscore after it if Python needs the word.
char *python_variable(const char *name);

// modules.c: Which of a Python submission's files is run, and which one an import means.
bool is_python(const struct source *file);
// An import needs a module under its real name, in its real folder.
const char *disk_name(const struct source *file);
// The file in which the program starts. Sets the compilation's doubt if another is as likely.
const struct source *pick_root(const struct fileset *files, const struct source *source,
                               const struct compile_options *asked,
                               struct compilation *compilation);
// Lines of "MODULE FILE", which say where to look for a module that Python does not find by itself,
// since an upload has renamed or moved it. To rename the file instead could hide a standard module.
char *list_modules(const struct fileset *files, const struct source *root);
