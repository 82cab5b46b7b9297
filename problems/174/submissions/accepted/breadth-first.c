// A breadth-first search from the exit. Both successors of a room leave the queue before it does.
typedef struct {
    int i, j;
} Room;

int calculateMinimumHP(int **dungeon, int dungeonSize, int *dungeonColSize) {
    int m = dungeonSize, n = dungeonColSize[0];
    int(*after)[n] = calloc(m, sizeof *after); // health needed on leaving; 0 until queued
    Room *head = malloc(m * n * sizeof *head), *tail = head;
    *tail++ = (Room){m - 1, n - 1};
    after[m - 1][n - 1] = 1;
    int need;
    for (; head < tail; head++) {
        int i = head->i, j = head->j;
        need = after[i][j] - dungeon[i][j] < 1 ? 1 : after[i][j] - dungeon[i][j];
        Room before[] = {{i - 1, j}, {i, j - 1}};
        for (Room *r = before; r < before + 2; r++) {
            if (r->i < 0 || r->j < 0)
                continue;
            int *known = &after[r->i][r->j];
            if (!*known)
                *tail++ = *r;
            if (!*known || need < *known)
                *known = need;
        }
    }
    return need;
}
