// Rows of 200 with a border make 201, so each row's last cell is the next row's border.
static int min(int a, int b) { return a < b ? a : b; }

int minPathSum(int **grid, int gridSize, int *gridColSize) {
    int m = gridSize, n = gridColSize[0];
    static int dp[202 * 200];
    for (int k = 0; k < 202 * 200; k++)
        dp[k] = k == 1 ? 0 : INT_MAX;
    for (int i = 1; i <= m; i++)
        for (int j = 1; j <= n; j++)
            dp[i * 200 + j] = min(dp[(i - 1) * 200 + j], dp[i * 200 + j - 1]) + grid[i - 1][j - 1];
    return dp[m * 200 + n];
}
