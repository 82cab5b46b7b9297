// Never fills the border of the table, so a path may start anywhere on the top or left edge.
// mistake: left a border of zeros around the table
// hint: Cells outside the grid seem to cost 0, so your path slips in or out through
// hint: the side for free. What should a step from outside the grid cost?
static int min(int a, int b) { return a < b ? a : b; }

int minPathSum(int **grid, int gridSize, int *gridColSize) {
    int m = gridSize, n = gridColSize[0];
    int dp[201] = {0};
    for (int i = 0; i < m; i++)
        for (int j = 0; j < n; j++)
            dp[j + 1] = min(dp[j + 1], dp[j]) + grid[i][j];
    return dp[n];
}
