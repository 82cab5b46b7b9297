// The right recurrence run from the wrong corner, which solves the dungeon walked backwards.
// mistake: filled the table forwards
// hint: You seem to work from the entrance and keep the best way into each room. But one
// hint: way may need less health while another leaves more, and only later rooms decide
// hint: between them. Is there a question about a room that does not depend on the way in?
static int min(int a, int b) { return a < b ? a : b; }
static int max(int a, int b) { return a > b ? a : b; }

int calculateMinimumHP(int **dungeon, int dungeonSize, int *dungeonColSize) {
    int m = dungeonSize, n = dungeonColSize[0];
    int dp[201];
    for (int j = 0; j <= n; j++)
        dp[j] = j == 1 ? 1 : INT_MAX;
    for (int i = 0; i < m; i++)
        for (int j = 0; j < n; j++)
            dp[j + 1] = max(1, min(dp[j + 1], dp[j]) - dungeon[i][j]);
    return dp[n];
}
