// Takes the number of rows for the number of columns too. The second sample is wide, so it fails
// there before any tall grid makes it read past a row.
// mistake: mixed up rows and columns
// hint: Square grids work and others do not. Check which size counts the rows and which
// hint: the columns, in every loop, index and allocation, and in reading the input.
// match: inputs
int minPathSum(int **grid, int gridSize, int *gridColSize) {
    int n = gridSize, dp[200] = {0};
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            bool left = j > 0 && (i == 0 || dp[j - 1] < dp[j]);
            dp[j] = dp[left ? j - 1 : j] + grid[i][j];
        }
    return dp[n - 1];
}
