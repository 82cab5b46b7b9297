// A package that comes as a zip.
#pragma once

#include "base/error.h"

#define MAX_PACKAGE_FILES 500000

// The package's folder within the zip: "" or "NAME/". NULL if the zip holds none, or several.
char *zip_find_package(const char *path);
// Writes nothing outside `folder`, which must be empty.
bool zip_unpack(const char *path, const char *folder, struct error *error);
