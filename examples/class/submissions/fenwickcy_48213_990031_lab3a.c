int minPathSum(int **grid, int gridSize, int *gridColSize) {
    int m = gridSize, n = gridColSize[0];
    int i = 0, j = 0, sum = grid[0][0];
    while (i < m - 1 || j < n - 1) {
        if (j == n - 1 || (i < m - 1 && grid[i + 1][j] <= grid[i][j + 1]))
            i++;
        else
            j++;
        sum += grid[i][j];
    }
    return sum;
}
