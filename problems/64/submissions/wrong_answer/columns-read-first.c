// Sees the grid as a program does that reads "n m" for "m n": the same numbers in other rows.
// mistake: mixed up rows and columns
// hint: Square grids work and others do not. Check which size counts the rows and which
// hint: the columns, in every loop, index and allocation, and in reading the input.
int minPathSum(int **grid, int gridSize, int *gridColSize) {
    int m = gridColSize[0], n = gridSize, dp[200] = {0};
    for (int i = 0; i < m; i++)
        for (int j = 0; j < n; j++) {
            int k = i * n + j;
            bool left = j > 0 && (i == 0 || dp[j - 1] < dp[j]);
            dp[j] = dp[left ? j - 1 : j] + grid[k / m][k % m];
        }
    return dp[n - 1];
}
