// A shortest path that may also go up and left, by relaxing until nothing improves.
// mistake: allowed moves up or left
// hint: Your sum belongs to a path that also goes up or left. Read again which moves
// hint: are allowed.
int minPathSum(int **grid, int gridSize, int *gridColSize) {
    int m = gridSize, n = gridColSize[0];
    static const int di[] = {-1, 0, 1, 0}, dj[] = {0, -1, 0, 1};
    int sum[m][n];
    for (int i = 0; i < m; i++)
        for (int j = 0; j < n; j++)
            sum[i][j] = INT_MAX / 2;
    sum[0][0] = grid[0][0];

    // A queue of improved cells, each in it at most once.
    int cells = m * n, queue[cells], head = 0, waiting = 1;
    bool queued[cells];
    memset(queued, 0, sizeof queued);
    queue[0] = 0;
    for (; waiting; waiting--, head = (head + 1) % cells) {
        int i = queue[head] / n, j = queue[head] % n;
        for (int k = 0; k < 4; k++) {
            int y = i + di[k], x = j + dj[k];
            if (y < 0 || x < 0 || y == m || x == n || sum[i][j] + grid[y][x] >= sum[y][x])
                continue;
            sum[y][x] = sum[i][j] + grid[y][x];
            if (!queued[y * n + x])
                queue[(head + waiting++) % cells] = y * n + x;
            queued[y * n + x] = true;
        }
        queued[i * n + j] = false;
    }
    return sum[m - 1][n - 1];
}
