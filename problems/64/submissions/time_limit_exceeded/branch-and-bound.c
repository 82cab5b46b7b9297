// Tries every path but abandons one that is already no better than the best: still exponential.
static int best = INT_MAX;

static void walk(int **grid, int i, int j, int sum) {
    if (i < 0 || j < 0 || sum + grid[i][j] >= best)
        return;
    sum += grid[i][j];
    if (i == 0 && j == 0)
        best = sum;
    walk(grid, i - 1, j, sum);
    walk(grid, i, j - 1, sum);
}

int minPathSum(int **grid, int gridSize, int *gridColSize) {
    walk(grid, gridSize - 1, gridColSize[0] - 1, 0);
    return best;
}
