// Dungeon Game by its definition: walks every path and notes its lowest running total. For small
// and thin dungeons.

#include "oracle.h"

#include <limits.h>

static int best;

static void walk(int i, int j, int total, int lowest) {
    if (i == rows || j == cols)
        return;
    total += cell[i][j];
    if (total < lowest)
        lowest = total;
    if (i == rows - 1 && j == cols - 1 && 1 - lowest < best)
        best = 1 - lowest;
    walk(i + 1, j, total, lowest);
    walk(i, j + 1, total, lowest);
}

static int solve(void) {
    best = INT_MAX;
    walk(0, 0, 0, 0);
    return best;
}
