// Offers each sum to the next cells, and lets any offer replace a sum of 0.
// mistake: took a sum of 0 for "not visited"
// hint: Cells may be 0, so 0 is a real path sum, and you seem to overwrite it with a
// hint: worse one. Mark "not visited" with a value that no path can have.
static void offer(int *sum, int offered) {
    if (*sum == 0 || offered < *sum)
        *sum = offered;
}

int minPathSum(int **grid, int gridSize, int *gridColSize) {
    int m = gridSize, n = gridColSize[0];
    int sum[m][n];
    memset(sum, 0, sizeof sum);
    sum[0][0] = grid[0][0];
    for (int i = 0; i < m; i++)
        for (int j = 0; j < n; j++) {
            if (i + 1 < m)
                offer(&sum[i + 1][j], sum[i][j] + grid[i + 1][j]);
            if (j + 1 < n)
                offer(&sum[i][j + 1], sum[i][j] + grid[i][j + 1]);
        }
    return sum[m - 1][n - 1];
}
