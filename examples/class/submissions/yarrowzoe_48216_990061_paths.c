int minPathSum(int **grid, int gridSize, int *gridColSize) {
    int m = gridSize, n = gridColSize[0];
    for (int j = n - 2; j >= 0; j--)
        grid[m - 1][j] += grid[m - 1][j + 1];
    for (int i = m - 2; i >= 0; i--) {
        grid[i][n - 1] += grid[i + 1][n - 1];
        for (int j = n - 2; j >= 0; j--)
            grid[i][j] += grid[i + 1][j] < grid[i][j + 1] ? grid[i + 1][j] : grid[i][j + 1];
    }
    return grid[0][0];
}
