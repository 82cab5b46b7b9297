typedef struct {
    int need, total;
} Way;

static Way enter(Way way, int room) {
    way.total += room;
    if (1 - way.total > way.need)
        way.need = 1 - way.total;
    return way;
}

static Way better(Way a, Way b) {
    return a.total > b.total || (a.total == b.total && a.need < b.need) ? a : b;
}

int calculateMinimumHP(int **dungeon, int dungeonSize, int *dungeonColSize) {
    int m = dungeonSize, n = dungeonColSize[0];
    Way dp[200] = {{1, 0}};
    for (int i = 0; i < m; i++)
        for (int j = 0; j < n; j++) {
            Way up = dp[i || !j ? j : j - 1], left = j ? dp[j - 1] : up;
            dp[j] = enter(better(up, left), dungeon[i][j]);
        }
    return dp[n - 1].need;
}
