// The best path through a grid, as the problem's hook tells it. The judge only passes it on.
#pragma once

#include "problem/solution.h"

struct step {
    int row, col;
    char *label;
};

// Starts as {0}; `caption` is NULL if there is no path.
struct path {
    char *caption;
    struct step *steps;
    size_t count;
};

// A hook that fails or names a cell outside the grid is an ERROR_INPUT.
bool path_find(const struct problem *problem, const struct program *hook, const struct input *input,
               struct path *path, struct error *error);
void path_free(struct path *path);
