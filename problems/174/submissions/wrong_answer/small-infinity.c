// The border competes with the need of up to 199 rooms, and is too small by one.
// mistake: used too small an infinity
// hint: Your "infinity" is smaller than the health that some rooms really need, so the
// hint: border wins. How much can he need in the largest dungeon?
// vary: infinity 99 199000
int infinity = 199000;

static int min(int a, int b) { return a < b ? a : b; }
static int max(int a, int b) { return a > b ? a : b; }

int calculateMinimumHP(int **dungeon, int dungeonSize, int *dungeonColSize) {
    int m = dungeonSize, n = dungeonColSize[0];
    int dp[201];
    for (int j = 0; j <= n; j++)
        dp[j] = j == n - 1 ? 1 : infinity;
    for (int i = m - 1; i >= 0; i--)
        for (int j = n - 1; j >= 0; j--)
            dp[j] = max(1, min(dp[j], dp[j + 1]) - dungeon[i][j]);
    return dp[0];
}
