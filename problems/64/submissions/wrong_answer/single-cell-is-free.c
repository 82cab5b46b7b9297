// Returns 0 when there is no step to take.
int minPathSum(int **grid, int gridSize, int *gridColSize) {
    int m = gridSize, n = gridColSize[0];
    if (m == 1 && n == 1)
        return 0;
    int dp[200] = {0};
    for (int i = 0; i < m; i++)
        for (int j = 0; j < n; j++) {
            bool left = j > 0 && (i == 0 || dp[j - 1] < dp[j]);
            dp[j] = dp[left ? j - 1 : j] + grid[i][j];
        }
    return dp[n - 1];
}
