// Which of a Python submission's files is run, and which one an import means.
#pragma once

#include "lang/fileset.h"

bool is_python(const struct source *file);
// An import needs a module under its real name, in its real folder.
const char *disk_name(const struct source *file);
// The file in which the program starts. Sets `doubt` if another is as likely.
const struct source *pick_root(const struct fileset *files, const struct source *source,
                               char **doubt);
// Lines of "MODULE FILE", which say where to look for a module that Python does not find by itself,
// since an upload has renamed or moved it. To rename the file instead could hide a standard module.
char *list_modules(const struct fileset *files, const struct source *root);
