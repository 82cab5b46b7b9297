// Fills backwards inside a border of zeros, so a path may end anywhere on the bottom or right edge.
// mistake: left a border of zeros around the table
// hint: Cells outside the grid seem to cost 0, so your path slips in or out through
// hint: the side for free. What should a step from outside the grid cost?
static int min(int a, int b) { return a < b ? a : b; }

int minPathSum(int **grid, int gridSize, int *gridColSize) {
    int m = gridSize, n = gridColSize[0];
    int dp[201] = {0};
    for (int i = m - 1; i >= 0; i--)
        for (int j = n - 1; j >= 0; j--)
            dp[j] = min(dp[j], dp[j + 1]) + grid[i][j];
    return dp[0];
}
