// Reads what a student is to write: "function", "params", "returns" and "answer", or a "class".
#pragma once

#include "problem/schema.h"
#include "value/domain.h"

// The signature is to be freed even on failure.
bool read_signature(const struct node *root, struct signature *signature, struct error *error);
