// The file that a student starts from in a lab, where the teacher's driver has the main function.
#pragma once

#include "problem/problem.h"

bool has_provided_driver(const struct problem *problem);
// It includes the provided headers, and leaves their functions to be defined.
void lab_starter_write(const struct problem *problem, struct buffer *out);
