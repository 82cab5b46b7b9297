// Sets the way out to 1 and leaves the rest of the border at 0, so he may leave by any edge room.
// mistake: left a border of zeros around the table
// hint: Places outside the dungeon seem to need no health, so your knight leaves through
// hint: the wall. What should a step out of the dungeon require?
static int min(int a, int b) { return a < b ? a : b; }
static int max(int a, int b) { return a > b ? a : b; }

int calculateMinimumHP(int **dungeon, int dungeonSize, int *dungeonColSize) {
    int m = dungeonSize, n = dungeonColSize[0];
    int dp[m + 1][n + 1];
    memset(dp, 0, sizeof dp);
    dp[m][n - 1] = dp[m - 1][n] = 1;
    for (int i = m - 1; i >= 0; i--)
        for (int j = n - 1; j >= 0; j--)
            dp[i][j] = max(1, min(dp[i + 1][j], dp[i][j + 1]) - dungeon[i][j]);
    return dp[0][0];
}
