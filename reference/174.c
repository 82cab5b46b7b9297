// Dungeon Game in O(mn). The table is filled backwards: the health needed in a room depends only on
// the rooms after it, whereas no single number says which way of reaching a room is best.

#include <limits.h>
#include <stdlib.h>

static int min(int a, int b) { return a < b ? a : b; }
static int max(int a, int b) { return a > b ? a : b; }

int calculateMinimumHP(int **dungeon, int dungeonSize, int *dungeonColSize) {
    int m = dungeonSize;
    int n = dungeonColSize[0];

    // dp[i][j] is the least health with which the knight can enter room (i, j) and get through.
    int(*dp)[n + 1] = calloc(m + 1, sizeof *dp);
    if (!dp)
        abort();

    // Row m and column n are a border that never wins, except for the way out, where he must
    // still be alive.
    for (int i = 0; i < m; i++)
        dp[i][n] = INT_MAX;
    for (int j = 0; j < n; j++)
        dp[m][j] = INT_MAX;
    dp[m][n - 1] = 1;

    for (int i = m - 1; i >= 0; i--)
        for (int j = n - 1; j >= 0; j--)
            dp[i][j] = max(1, min(dp[i + 1][j], dp[i][j + 1]) - dungeon[i][j]);

    int answer = dp[0][0];
    free(dp);
    return answer;
}
