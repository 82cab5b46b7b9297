// Plain recursion over every path: right, but exponential.
static int need(int **dungeon, int m, int n, int i, int j) {
    if (i == m || j == n)
        return i + j == m + n - 1 ? 1 : INT_MAX;
    int down = need(dungeon, m, n, i + 1, j), right = need(dungeon, m, n, i, j + 1);
    int health = (down < right ? down : right) - dungeon[i][j];
    return health < 1 ? 1 : health;
}

int calculateMinimumHP(int **dungeon, int dungeonSize, int *dungeonColSize) {
    return need(dungeon, dungeonSize, dungeonColSize[0], 0, 0);
}
