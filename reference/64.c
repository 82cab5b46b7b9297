// Minimum Path Sum in O(mn). A path enters a cell from above or from the left, so the cheapest way
// there is the cheaper of those two plus the cell itself.

#include <limits.h>
#include <stdlib.h>

static int min(int a, int b) {
    return a < b ? a : b;
}

// NOLINTNEXTLINE(readability-non-const-parameter): the statement fixes the type
int minPathSum(int **grid, int gridSize, int *gridColSize) {
    int m = gridSize;
    int n = gridColSize[0];

    // dp[i][j] is the least sum of a path that ends on grid[i - 1][j - 1].
    int(*dp)[n + 1] = calloc(m + 1, sizeof *dp);
    if (!dp)
        abort();

    // Row 0 and column 0 are a border that never wins, except for the way in.
    for (int i = 1; i <= m; i++)
        dp[i][0] = INT_MAX;
    for (int j = 1; j <= n; j++)
        dp[0][j] = INT_MAX;
    dp[0][1] = 0;

    for (int i = 1; i <= m; i++)
        for (int j = 1; j <= n; j++)
            dp[i][j] = min(dp[i - 1][j], dp[i][j - 1]) + grid[i - 1][j - 1];

    int answer = dp[m][n];
    free(dp);
    return answer;
}
