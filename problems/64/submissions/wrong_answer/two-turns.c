// Tries only the paths that turn at most twice.
static int run(int **grid, int i, int j, int last_i, int last_j) {
    int sum = 0;
    while (i < last_i)
        sum += grid[++i][j];
    while (j < last_j)
        sum += grid[i][++j];
    return sum;
}

int minPathSum(int **grid, int gridSize, int *gridColSize) {
    int m = gridSize, n = gridColSize[0];
    int best = INT_MAX;
    for (int i = 0; i < m; i++) {
        int sum = run(grid, 0, 0, i, n - 1) + run(grid, i, n - 1, m - 1, n - 1);
        best = sum < best ? sum : best;
    }
    for (int j = 0; j < n; j++) {
        int sum = run(grid, 0, 0, 0, j) + run(grid, 0, j, m - 1, n - 1);
        best = sum < best ? sum : best;
    }
    return grid[0][0] + best;
}
