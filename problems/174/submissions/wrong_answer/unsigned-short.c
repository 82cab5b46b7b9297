// A table of unsigned short.
static int max(int a, int b) { return a > b ? a : b; }

int calculateMinimumHP(int **dungeon, int dungeonSize, int *dungeonColSize) {
    int m = dungeonSize, n = dungeonColSize[0];
    unsigned short dp[200];
    dp[n - 1] = 1;
    for (int i = m - 1; i >= 0; i--)
        for (int j = n - 1; j >= 0; j--) {
            bool right = j < n - 1 && (i == m - 1 || dp[j + 1] < dp[j]);
            dp[j] = max(1, dp[right ? j + 1 : j] - dungeon[i][j]);
        }
    return dp[0];
}
