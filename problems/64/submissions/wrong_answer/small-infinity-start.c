// Every sum starts at "infinity" and only falls, so none can exceed it. It is too small by one.
// mistake: used too small an infinity
// hint: Your "infinity" is smaller than some real path sums, so it wins a comparison
// hint: that it should lose. How large can a sum get on the largest grid?
// vary: infinity 99 39899
int infinity = 39899;

int minPathSum(int **grid, int gridSize, int *gridColSize) {
    int m = gridSize, n = gridColSize[0];
    int dp[200];
    for (int i = 0; i < m; i++)
        for (int j = 0; j < n; j++) {
            int best = i || j ? infinity : grid[0][0];
            if (i && dp[j] + grid[i][j] < best)
                best = dp[j] + grid[i][j];
            if (j && dp[j - 1] + grid[i][j] < best)
                best = dp[j - 1] + grid[i][j];
            dp[j] = best;
        }
    return dp[n - 1];
}
