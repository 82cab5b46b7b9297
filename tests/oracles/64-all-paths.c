// Minimum Path Sum by its definition: adds up every path. For small and thin grids.

#include "oracle.h"

#include <limits.h>

static int best;

static void walk(int i, int j, int sum) {
    if (i == rows || j == cols)
        return;
    sum += cell[i][j];
    if (i == rows - 1 && j == cols - 1 && sum < best)
        best = sum;
    walk(i + 1, j, sum);
    walk(i, j + 1, sum);
}

static int solve(void) {
    best = INT_MAX;
    walk(0, 0, 0);
    return best;
}
