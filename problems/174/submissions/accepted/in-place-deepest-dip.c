// Overwrites each room with the lowest running total on the best path from there.
static int dip(int total) { return total < 0 ? total : 0; }

int calculateMinimumHP(int **dungeon, int dungeonSize, int *dungeonColSize) {
    int m = dungeonSize, n = dungeonColSize[0];
    for (int i = m - 1; i >= 0; i--)
        for (int j = n - 1; j >= 0; j--) {
            if (i < m - 1 && (j == n - 1 || dungeon[i + 1][j] > dungeon[i][j + 1]))
                dungeon[i][j] += dip(dungeon[i + 1][j]);
            else if (j < n - 1)
                dungeon[i][j] += dip(dungeon[i][j + 1]);
        }
    return 1 - dip(dungeon[0][0]);
}
