// Rows of 200 with a border make 201, so each row's border is the next row's first room.
static int min(int a, int b) { return a < b ? a : b; }
static int max(int a, int b) { return a > b ? a : b; }

int calculateMinimumHP(int **dungeon, int dungeonSize, int *dungeonColSize) {
    int m = dungeonSize, n = dungeonColSize[0];
    static int dp[202 * 200];
    for (int k = 0; k < 202 * 200; k++)
        dp[k] = k == m * 200 + n - 1 ? 1 : INT_MAX;
    for (int i = m - 1; i >= 0; i--)
        for (int j = n - 1; j >= 0; j--) {
            int k = i * 200 + j;
            dp[k] = max(1, min(dp[k + 200], dp[k + 1]) - dungeon[i][j]);
        }
    return dp[0];
}
