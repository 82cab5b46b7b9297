// Also enters a cell from its upper left neighbour.
// mistake: allowed diagonal moves
// hint: Your sum belongs to a path that cuts corners. Each step goes right or down,
// hint: never both at once.
static int min(int a, int b) { return a < b ? a : b; }

int minPathSum(int **grid, int gridSize, int *gridColSize) {
    int m = gridSize, n = gridColSize[0];
    int dp[m][n];
    for (int i = 0; i < m; i++)
        for (int j = 0; j < n; j++)
            if (i && j)
                dp[i][j] = min(dp[i - 1][j - 1], min(dp[i - 1][j], dp[i][j - 1])) + grid[i][j];
            else
                dp[i][j] = (i ? dp[i - 1][j] : j ? dp[i][j - 1] : 0) + grid[i][j];
    return dp[m - 1][n - 1];
}
