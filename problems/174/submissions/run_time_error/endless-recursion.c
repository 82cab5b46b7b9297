// Stops at the last room but not at the walls, which it wraps around until the stack runs out.
static int need(int **dungeon, int m, int n, int i, int j) {
    int after = 1;
    if (i < m - 1 || j < n - 1) {
        int down = need(dungeon, m, n, (i + 1) % m, j), right = need(dungeon, m, n, i, (j + 1) % n);
        after = down < right ? down : right;
    }
    dungeon[i][j] = after > dungeon[i][j] ? after - dungeon[i][j] : 1;
    return dungeon[i][j];
}

int calculateMinimumHP(int **dungeon, int dungeonSize, int *dungeonColSize) {
    return need(dungeon, dungeonSize, dungeonColSize[0], 0, 0);
}
