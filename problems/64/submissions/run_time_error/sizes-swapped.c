// Swaps the two sizes. The assertion stands in for the stray read, whose effect would vary.
// mistake: mixed up rows and columns
// hint: Square grids work and others do not. Check which size counts the rows and which
// hint: the columns, in every loop, index and allocation, and in reading the input.
// match: inputs
#include <assert.h>

int minPathSum(int **grid, int gridSize, int *gridColSize) {
    int m = gridColSize[0], n = gridSize, dp[200] = {0};
    for (int i = 0; i < m; i++)
        for (int j = 0; j < n; j++) {
            assert(i < gridSize && j < gridColSize[i]);
            bool left = j > 0 && (i == 0 || dp[j - 1] < dp[j]);
            dp[j] = dp[left ? j - 1 : j] + grid[i][j];
        }
    return dp[n - 1];
}
