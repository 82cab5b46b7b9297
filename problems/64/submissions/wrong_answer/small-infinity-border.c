// The border competes with sums of up to 199 cells, and is too small by one.
// mistake: used too small an infinity
// hint: Your "infinity" is smaller than some real path sums, so it wins a comparison
// hint: that it should lose. How large can a sum get on the largest grid?
// vary: infinity 99 19899
int infinity = 19899;

static int min(int a, int b) { return a < b ? a : b; }

int minPathSum(int **grid, int gridSize, int *gridColSize) {
    int m = gridSize, n = gridColSize[0];
    int dp[201];
    for (int j = 0; j <= n; j++)
        dp[j] = infinity;
    dp[1] = 0;
    for (int i = 0; i < m; i++)
        for (int j = 0; j < n; j++)
            dp[j + 1] = min(dp[j + 1], dp[j]) + grid[i][j];
    return dp[n];
}
