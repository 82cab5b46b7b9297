int minPathSum(int **grid, int gridSize, int *gridColSize) {
    int m = gridSize, n = gridColSize[0];
    int front[m];
    front[0] = grid[0][0];
    for (int d = 1; d < m + n - 1; d++)
        for (int i = d < m ? d : m - 1; i >= 0 && d - i < n; i--) {
            bool from_above = i == d || (i > 0 && front[i - 1] < front[i]);
            front[i] = front[from_above ? i - 1 : i] + grid[i][d - i];
        }
    return front[m - 1];
}
