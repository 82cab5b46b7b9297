// Bellman-Ford: try every road both ways, until none gives a quicker way.
#include <limits.h>
#include <stdbool.h>

static bool improve(int minutes[], int from, int to, int length) {
    if (minutes[from] == INT_MAX || minutes[from] + length >= minutes[to])
        return false;
    minutes[to] = minutes[from] + length;
    return true;
}

int quickestWay(int n, int **roads, int roadsSize, int *roadsColSize) {
    int minutes[n];
    for (int town = 0; town < n; town++)
        minutes[town] = town ? INT_MAX : 0;
    for (bool changed = true; changed;) {
        changed = false;
        for (int i = 0; i < roadsSize; i++) {
            changed |= improve(minutes, roads[i][0], roads[i][1], roads[i][2]);
            changed |= improve(minutes, roads[i][1], roads[i][0], roads[i][2]);
        }
    }
    return minutes[n - 1] == INT_MAX ? -1 : minutes[n - 1];
}
