static int need(int **dungeon, int m, int n, int *memo, int i, int j) {
    if (i == m || j == n)
        return i + j == m + n - 1 ? 1 : INT_MAX;
    int *known = &memo[i * n + j];
    if (!*known) {
        int down = need(dungeon, m, n, memo, i + 1, j), right = need(dungeon, m, n, memo, i, j + 1);
        int after = down < right ? down : right;
        *known = after > dungeon[i][j] ? after - dungeon[i][j] : 1;
    }
    return *known;
}

int calculateMinimumHP(int **dungeon, int dungeonSize, int *dungeonColSize) {
    int m = dungeonSize, n = dungeonColSize[0];
    return need(dungeon, m, n, calloc(m * n, sizeof(int)), 0, 0);
}
