// Remembers the lowest running total, with -1 for "not computed": no use where that total is -1.
// mistake: used a possible result to mean "not computed"
// hint: It is quick on most grids, and slow where many results are the same. If you store
// hint: results, can the value that marks "not computed yet" also be a real result?
static int memo[200][200];

static int dip(int **dungeon, int m, int n, int i, int j) {
    if (i == m || j == n)
        return i + j == m + n - 1 ? 0 : INT_MIN;
    if (memo[i][j] != -1)
        return memo[i][j];
    int down = dip(dungeon, m, n, i + 1, j), right = dip(dungeon, m, n, i, j + 1);
    int total = (down > right ? down : right) + dungeon[i][j];
    return memo[i][j] = total > 0 ? 0 : total;
}

int calculateMinimumHP(int **dungeon, int dungeonSize, int *dungeonColSize) {
    memset(memo, -1, sizeof memo);
    return 1 - dip(dungeon, dungeonSize, dungeonColSize[0], 0, 0);
}
