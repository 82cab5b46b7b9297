// Inside the grid it clamps only negative values, so an exact 0 gets through.
static int min(int a, int b) { return a < b ? a : b; }

int calculateMinimumHP(int **dungeon, int dungeonSize, int *dungeonColSize) {
    int m = dungeonSize, n = dungeonColSize[0];
    int dp[201];
    for (int j = 0; j <= n; j++)
        dp[j] = j == n - 1 ? 1 : INT_MAX;
    for (int i = m - 1; i >= 0; i--)
        for (int j = n - 1; j >= 0; j--) {
            int need = min(dp[j], dp[j + 1]) - dungeon[i][j];
            bool inside = i > 0 && j > 0 && i < m - 1 && j < n - 1;
            dp[j] = need < (inside ? 0 : 1) ? 1 : need;
        }
    return dp[0];
}
