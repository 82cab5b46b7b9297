#include "problem/unit/unit.h"

bool read_unit(const struct node *root, struct problem *problem, struct error *error) {
    (void)problem;
    return node_fail(root, error, "unit tests cannot be judged yet");
}
