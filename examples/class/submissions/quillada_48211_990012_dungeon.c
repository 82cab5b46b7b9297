static bool survives(int **dungeon, int m, int n, int start) {
    int health[n]; // 0 where he cannot arrive alive
    memset(health, 0, sizeof health);
    health[0] = start;
    for (int i = 0; i < m; i++)
        for (int j = 0, left = 0; j < n; j++) {
            int before = health[j] > left ? health[j] : left;
            left = before > 0 && before + dungeon[i][j] > 0 ? before + dungeon[i][j] : 0;
            health[j] = left;
        }
    return health[n - 1] > 0;
}

int calculateMinimumHP(int **dungeon, int dungeonSize, int *dungeonColSize) {
    int m = dungeonSize, n = dungeonColSize[0];
    int dies = 0, lives = 1;
    while (!survives(dungeon, m, n, lives))
        lives *= 2;
    while (lives - dies > 1) {
        int middle = (dies + lives) / 2;
        if (survives(dungeon, m, n, middle))
            lives = middle;
        else
            dies = middle;
    }
    return lives;
}
