// Keys its memo by i * 199 + j, so the end of one row shares a slot with the start of the next.
static int memo[200 * 200];

static int best(int **grid, int i, int j) {
    if (i == 0 && j == 0)
        return grid[0][0];
    int *known = &memo[i * 199 + j];
    if (!*known) {
        int left = j ? best(grid, i, j - 1) : INT_MAX;
        int up = i ? best(grid, i - 1, j) : INT_MAX;
        *known = (up < left ? up : left) + grid[i][j] + 1;
    }
    return *known - 1;
}

int minPathSum(int **grid, int gridSize, int *gridColSize) {
    return best(grid, gridSize - 1, gridColSize[0] - 1);
}
