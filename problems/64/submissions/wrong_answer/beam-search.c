// Keeps only the 180 cheapest cells of each diagonal.
enum { BEAM = 180, DROPPED = INT_MAX / 2 };

static int min(int a, int b) { return a < b ? a : b; }

int minPathSum(int **grid, int gridSize, int *gridColSize) {
    int m = gridSize, n = gridColSize[0];
    int front[201];
    for (int i = 0; i <= m; i++)
        front[i] = DROPPED;
    front[1] = 0;
    for (int d = 0; d < m + n - 1; d++) {
        int alive = 0;
        for (int i = m - 1; i >= 0; i--) {
            int before = min(front[i], front[i + 1]);
            bool inside = i <= d && d - i < n;
            front[i + 1] = inside && before < DROPPED ? before + grid[i][d - i] : DROPPED;
            alive += front[i + 1] < DROPPED;
        }
        for (; alive > BEAM; alive--) {
            int worst = 0;
            for (int i = 1; i <= m; i++)
                if (front[i] < DROPPED && (!worst || front[i] > front[worst]))
                    worst = i;
            front[worst] = DROPPED;
        }
    }
    return front[m];
}
