// Allocates one row too few for the largest grid, and writes through the null pointer after them.
static int *dp[200];

int minPathSum(int **grid, int gridSize, int *gridColSize) {
    int m = gridSize, n = gridColSize[0];
    for (int i = 0; i < 199; i++)
        dp[i] = calloc(n, sizeof(int));
    for (int i = 0; i < m; i++)
        for (int j = 0; j < n; j++) {
            int up = i ? dp[i - 1][j] : INT_MAX, left = j ? dp[i][j - 1] : INT_MAX;
            dp[i][j] = (i || j ? (up < left ? up : left) : 0) + grid[i][j];
        }
    return dp[m - 1][n - 1];
}
