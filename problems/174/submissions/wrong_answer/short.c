// A table of short.
// mistake: kept health in too narrow an integer type
// hint: Your numbers wrap around, as they do in a short. Every room is small, but how
// hint: much health can a whole path take, and does your type hold that?
// match: inputs
static int max(int a, int b) { return a > b ? a : b; }

int calculateMinimumHP(int **dungeon, int dungeonSize, int *dungeonColSize) {
    int m = dungeonSize, n = dungeonColSize[0];
    short dp[200];
    dp[n - 1] = 1;
    for (int i = m - 1; i >= 0; i--)
        for (int j = n - 1; j >= 0; j--) {
            bool right = j < n - 1 && (i == m - 1 || dp[j + 1] < dp[j]);
            dp[j] = max(1, dp[right ? j + 1 : j] - dungeon[i][j]);
        }
    return dp[0];
}
