// Links a build's objects with the driver and the C library.
#pragma once

#include "lang/native/steps.h"

// `attempt` is the unit's latest. On success, `program` is a file in memory, or is left alone if
// the static data is too large even to link.
bool build_link(const struct build *build, struct attempt *attempt, int *program,
                struct error *error);
// A copy of a program in memory, where no noexec mount and no other process can affect it.
int load_program(const char *path, struct error *error);
bool save_program(int program, const char *path, struct error *error);
