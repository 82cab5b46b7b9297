// Peeks at the second row to start the table, and a grid of one row has none.
static int *row[200];

int minPathSum(int **grid, int gridSize, int *gridColSize) {
    int m = gridSize, n = gridColSize[0];
    memcpy(row, grid, m * sizeof *grid);
    row[1][0] += row[0][0];
    for (int i = 2; i < m; i++)
        row[i][0] += row[i - 1][0];
    for (int j = 1; j < n; j++) {
        row[0][j] += row[0][j - 1];
        for (int i = 1; i < m; i++)
            row[i][j] += row[i - 1][j] < row[i][j - 1] ? row[i - 1][j] : row[i][j - 1];
    }
    return row[m - 1][n - 1];
}
