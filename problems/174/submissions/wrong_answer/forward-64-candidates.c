// Fills forwards and keeps the 64 least needy of the ways into a room that no other way beats.
enum { KEPT = 64 };

typedef struct {
    int need, total;
} Way;

typedef struct {
    int count;
    Way way[KEPT]; // need and total both rise
} Front;

static Front enter(const Front *a, const Front *b, int room) {
    Front out = {0};
    for (int x = 0, y = 0; (x < a->count || y < b->count) && out.count < KEPT;) {
        bool from_a = y == b->count || (x < a->count && a->way[x].need < b->way[y].need);
        Way w = from_a ? a->way[x++] : b->way[y++];
        w.total += room;
        if (1 - w.total > w.need)
            w.need = 1 - w.total;
        if (out.count && w.total <= out.way[out.count - 1].total)
            continue;
        while (out.count && w.need <= out.way[out.count - 1].need)
            out.count--;
        out.way[out.count++] = w;
    }
    return out;
}

int calculateMinimumHP(int **dungeon, int dungeonSize, int *dungeonColSize) {
    int m = dungeonSize, n = dungeonColSize[0];
    static Front front[201];
    front[1] = (Front){1, {{1, 0}}};
    for (int i = 0; i < m; i++)
        for (int j = 0; j < n; j++)
            front[j + 1] = enter(&front[j + 1], &front[j], dungeon[i][j]);
    return front[n].way[0].need;
}
