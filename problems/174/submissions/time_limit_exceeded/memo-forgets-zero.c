// Remembers the health lost, with 0 for "not computed": no use where he loses none.
// mistake: used a possible result to mean "not computed"
// hint: It is quick on most grids, and slow where many results are 0. If you store results, can
// hint: a stored 0 be told from "not computed yet"?
static int memo[200][200];

static int loss(int **dungeon, int m, int n, int i, int j) {
    if (i == m || j == n)
        return i + j == m + n - 1 ? 0 : INT_MAX;
    if (memo[i][j])
        return memo[i][j];
    int down = loss(dungeon, m, n, i + 1, j), right = loss(dungeon, m, n, i, j + 1);
    int lost = (down < right ? down : right) - dungeon[i][j];
    return memo[i][j] = lost < 0 ? 0 : lost;
}

int calculateMinimumHP(int **dungeon, int dungeonSize, int *dungeonColSize) {
    return loss(dungeon, dungeonSize, dungeonColSize[0], 0, 0) + 1;
}
