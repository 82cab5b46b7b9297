// Plain recursion over every path: right, but exponential.
static int best(int **grid, int i, int j) {
    if (i == 0 && j == 0)
        return grid[0][0];
    int up = i ? best(grid, i - 1, j) : INT_MAX;
    int left = j ? best(grid, i, j - 1) : INT_MAX;
    return (up < left ? up : left) + grid[i][j];
}

int minPathSum(int **grid, int gridSize, int *gridColSize) {
    return best(grid, gridSize - 1, gridColSize[0] - 1);
}
