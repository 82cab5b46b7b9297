// Minimum Path Sum by Dijkstra's algorithm, with a plain list for the frontier. A cell costs the
// same from either side, so the first sum that reaches it is final.

#include "oracle.h"

#include <stdbool.h>
#include <string.h>

typedef struct {
    int i, j, sum;
} Stop;

static Stop frontier[MAX_SIDE * MAX_SIDE];
static int count;
static bool reached[MAX_SIDE][MAX_SIDE];

// Keeps the frontier in falling order, so that the cheapest stop is the last.
static void reach(int i, int j, int sum) {
    if (i == rows || j == cols || reached[i][j])
        return;
    reached[i][j] = true;
    Stop stop = {i, j, sum + cell[i][j]};
    int k = count++;
    for (; k > 0 && frontier[k - 1].sum < stop.sum; k--)
        frontier[k] = frontier[k - 1];
    frontier[k] = stop;
}

static int solve(void) {
    memset(reached, 0, sizeof reached);
    count = 0;
    reach(0, 0, 0);
    for (;;) {
        Stop stop = frontier[--count];
        if (stop.i == rows - 1 && stop.j == cols - 1)
            return stop.sum;
        reach(stop.i + 1, stop.j, stop.sum);
        reach(stop.i, stop.j + 1, stop.sum);
    }
}
