// Dungeon Game by playing it forwards: finds, bit by bit, the most health with which he still dies.

#include "oracle.h"

#include <stdbool.h>

static bool survives(int start) {
    int health[MAX_SIDE + 1] = {0, start}; // the most after each room of a row; dead at 0 or less
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < cols; j++) {
            int before = health[j] > health[j + 1] ? health[j] : health[j + 1];
            health[j + 1] = before > 0 ? before + cell[i][j] : 0;
        }
    return health[cols] > 0;
}

static int solve(void) {
    int fatal = 0;
    for (int bit = 1 << 24; bit > 0; bit /= 2)
        if (!survives(fatal + bit))
            fatal += bit;
    return fatal + 1;
}
