static int min(int a, int b) { return a < b ? a : b; }

int calculateMinimumHP(int **dungeon, int dungeonSize, int *dungeonColSize) {
    int m = dungeonSize, n = dungeonColSize[0];
    int dp[201];
    for (int j = 0; j <= n; j++)
        dp[j] = j == n - 1 ? 1 : INT_MAX;
    for (int i = m - 1; i >= 0; i--)
        for (int j = n - 1; j >= 0; j--)
            dp[j] = min(dp[j], dp[j + 1]) - dungeon[i][j];
    return dp[0];
}
