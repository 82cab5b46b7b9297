static int best(int **grid, int n, int *memo, int i, int j) {
    if (i < 0 || j < 0)
        return INT_MAX;
    if (i == 0 && j == 0)
        return grid[0][0];
    int *known = &memo[i * n + j];
    if (!*known) {
        int up = best(grid, n, memo, i - 1, j), left = best(grid, n, memo, i, j - 1);
        *known = (up < left ? up : left) + grid[i][j] + 1;
    }
    return *known - 1;
}

int minPathSum(int **grid, int gridSize, int *gridColSize) {
    int m = gridSize, n = gridColSize[0];
    return best(grid, n, calloc(m * n, sizeof(int)), m - 1, n - 1);
}
