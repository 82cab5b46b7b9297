// Bisects the starting health up to 399 rooms of -1000, and forgets the 1 that keeps him alive.
// mistake: searched up to too low a ceiling
// hint: Your answers never go above a fixed value, and some dungeons need more. How much
// hint: health does the largest, deadliest dungeon take?
// vary: ceiling 99 399000
int ceiling = 399000;

static bool survives(int **dungeon, int m, int n, int start) {
    int health[201] = {0, start};
    for (int i = 0; i < m; i++)
        for (int j = 0; j < n; j++) {
            int before = health[j] > health[j + 1] ? health[j] : health[j + 1];
            health[j + 1] = before > 0 ? before + dungeon[i][j] : 0;
        }
    return health[n] > 0;
}

int calculateMinimumHP(int **dungeon, int dungeonSize, int *dungeonColSize) {
    int low = 1, high = ceiling;
    while (low < high) {
        int middle = (low + high) / 2;
        if (survives(dungeon, dungeonSize, dungeonColSize[0], middle))
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}
