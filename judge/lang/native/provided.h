// Compiles a teacher's source where no student's text can read it.
#pragma once

#include "lang/native/units.h"

// Leaves the unit's object in the build's folder. One that includes none of the student's files is
// compiled once and cached; if that fails, the problem is at fault, and the error is ERROR_INPUT.
bool build_provided(const struct build *build, const struct fileset *files, struct unit *unit,
                    struct error *error);
