// A memo in which 0 means "not computed", so it remembers nothing on a grid of zeros.
// mistake: used a possible result to mean "not computed"
// hint: It is quick on most grids, and slow where many results are 0. If you store results, can
// hint: a stored 0 be told from "not computed yet"?
static int memo[200][200];

static int best(int **grid, int i, int j) {
    if (i == 0 && j == 0)
        return grid[0][0];
    if (memo[i][j])
        return memo[i][j];
    int up = i ? best(grid, i - 1, j) : INT_MAX;
    int left = j ? best(grid, i, j - 1) : INT_MAX;
    return memo[i][j] = (up < left ? up : left) + grid[i][j];
}

int minPathSum(int **grid, int gridSize, int *gridColSize) {
    return best(grid, gridSize - 1, gridColSize[0] - 1);
}
