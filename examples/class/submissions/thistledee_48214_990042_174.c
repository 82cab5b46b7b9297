static int *dp[201];

int calculateMinimumHP(int **dungeon, int dungeonSize, int *dungeonColSize) {
    int m = dungeonSize, n = dungeonColSize[0];
    for (int i = 0; i < 200; i++)
        dp[i] = calloc(n + 1, sizeof(int));
    for (int j = 0; j < n; j++)
        dp[m][j] = j == n - 1 ? 1 : INT_MAX;
    for (int i = m - 1; i >= 0; i--) {
        dp[i][n] = INT_MAX;
        for (int j = n - 1; j >= 0; j--) {
            int after = dp[i + 1][j] < dp[i][j + 1] ? dp[i + 1][j] : dp[i][j + 1];
            dp[i][j] = after > dungeon[i][j] ? after - dungeon[i][j] : 1;
        }
    }
    return dp[0][0];
}
