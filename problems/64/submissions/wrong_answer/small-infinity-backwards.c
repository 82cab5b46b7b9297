// Fills backwards, as a recursion from the first cell does, with a border too small by one.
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
    dp[n - 1] = 0;
    for (int i = m - 1; i >= 0; i--)
        for (int j = n - 1; j >= 0; j--)
            dp[j] = min(dp[j], dp[j + 1]) + grid[i][j];
    return dp[0];
}
