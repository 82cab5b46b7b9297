// The checker for a declared problem's result.
#pragma once

#include "problem/solution.h"

bool check_values(const struct problem *problem, const struct testcase *testcase,
                  struct blob answer, bool *is_right, struct error *error);
char *describe_wrong_values(const struct problem *problem, const struct testcase *testcase,
                            const struct response *response);
