// Warns if the cases of a declared problem have too few different answers.
#pragma once

#include "author/verify/verification.h"

// False only if the host failed.
bool check_variety(struct verification *verification, struct error *error);
