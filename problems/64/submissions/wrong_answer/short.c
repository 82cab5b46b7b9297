// A table of short.
// mistake: kept sums in too narrow an integer type
// hint: Your sums wrap around, as they do in a char or a short. Every cell is small,
// hint: but how large can a whole path get, and does your type hold that?
int minPathSum(int **grid, int gridSize, int *gridColSize) {
    int m = gridSize, n = gridColSize[0];
    short dp[200] = {0};
    for (int i = 0; i < m; i++)
        for (int j = 0; j < n; j++) {
            bool left = j > 0 && (i == 0 || dp[j - 1] < dp[j]);
            dp[j] = dp[left ? j - 1 : j] + grid[i][j];
        }
    return dp[n - 1];
}
