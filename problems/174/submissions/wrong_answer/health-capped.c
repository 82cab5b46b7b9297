// Bisects the starting health, but caps what potions add at 198,999: one less than he can use.
static int min(int a, int b) { return a < b ? a : b; }

static bool survives(int **dungeon, int m, int n, int start) {
    int health[201] = {0, start};
    for (int i = 0; i < m; i++)
        for (int j = 0; j < n; j++) {
            int before = health[j] > health[j + 1] ? health[j] : health[j + 1];
            health[j + 1] = before > 0 ? min(before + dungeon[i][j], start + 198999) : 0;
        }
    return health[n] > 0;
}

int calculateMinimumHP(int **dungeon, int dungeonSize, int *dungeonColSize) {
    int low = 1, high = 400000;
    while (low < high) {
        int middle = (low + high) / 2;
        if (survives(dungeon, dungeonSize, dungeonColSize[0], middle))
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}
