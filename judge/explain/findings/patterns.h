// Mistakes that show in the tokens, and that compilers do not warn of or cannot say how to repair.
#pragma once

#include "explain/findings/finding.h"

void find_patterns(const struct code *code, struct findings *findings);
