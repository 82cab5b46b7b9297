// Swaps the two sizes, and reads 0 past the end of a row, as often happens: a tall dungeon may then
// come out right by luck. The assertion stands in for following a stray row pointer.
// mistake: mixed up rows and columns
// hint: Square dungeons work and others do not. Check which size counts the rows and which
// hint: the columns, in every loop, index and allocation, and in reading the input.
// match: inputs
#include <assert.h>

static int min(int a, int b) { return a < b ? a : b; }
static int max(int a, int b) { return a > b ? a : b; }

int calculateMinimumHP(int **dungeon, int dungeonSize, int *dungeonColSize) {
    int m = dungeonColSize[0], n = dungeonSize, dp[201];
    for (int j = 0; j <= n; j++)
        dp[j] = j == n - 1 ? 1 : INT_MAX;
    for (int i = m - 1; i >= 0; i--)
        for (int j = n - 1; j >= 0; j--) {
            assert(i < dungeonSize);
            int room = j < dungeonColSize[i] ? dungeon[i][j] : 0;
            dp[j] = max(1, min(dp[j], dp[j + 1]) - room);
        }
    return dp[0];
}
