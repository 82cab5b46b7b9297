// Fills backwards, but keeps only the 180 least needy rooms of each diagonal.
enum { BEAM = 180, DROPPED = INT_MAX / 2 };

static int min(int a, int b) { return a < b ? a : b; }
static int max(int a, int b) { return a > b ? a : b; }

int calculateMinimumHP(int **dungeon, int dungeonSize, int *dungeonColSize) {
    int m = dungeonSize, n = dungeonColSize[0];
    int front[201];
    for (int i = 0; i <= m; i++)
        front[i] = i == m - 1 ? 1 : DROPPED;
    for (int d = m + n - 2; d >= 0; d--) {
        int alive = 0;
        for (int i = 0; i < m; i++) {
            int after = min(front[i], front[i + 1]);
            bool inside = i <= d && d - i < n;
            front[i] = inside && after < DROPPED ? max(1, after - dungeon[i][d - i]) : DROPPED;
            alive += front[i] < DROPPED;
        }
        for (; alive > BEAM; alive--) {
            int worst = m;
            for (int i = 0; i < m; i++)
                if (front[i] < DROPPED && (worst == m || front[i] > front[worst]))
                    worst = i;
            front[worst] = DROPPED;
        }
    }
    return front[0];
}
