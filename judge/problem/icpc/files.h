// The files of a package. They are a stranger's, so no link may lead out of it.
#pragma once

#include "problem/icpc/package.h"

// Whether the path is a package: a folder, or a zip of one.
bool is_package(const char *path);
// Sets the package's root, unpacks a zip, and checks the links wherever the judge may read.
bool package_open(const char *path, struct package *package, struct error *error);

// Whether the last part of the path has only the characters that the format allows.
bool has_legal_name(const char *path);

// The rest take names from the package's root.
bool package_has(const struct package *package, const char *name);
// The names in a folder, sorted, without those that the format skips. None if it is not there.
void package_list(const struct package *package, const char *folder, struct strings *names);
// An empty map if the file is not there; NULL on failure.
json_t *package_read_yaml(const struct package *package, const char *name, struct error *error);
// Adds the paths of the files and folders in a folder that are programs, in whatever language.
void package_list_programs(const struct package *package, const char *folder,
                           struct strings *paths);
