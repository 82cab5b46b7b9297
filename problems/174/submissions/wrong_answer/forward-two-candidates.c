// Fills forwards and keeps two ways into each room: the least needy and the healthiest.
// mistake: filled the table forwards
// hint: You seem to work from the entrance and keep the best way into each room. But one
// hint: way may need less health while another leaves more, and only later rooms decide
// hint: between them. Is there a question about a room that does not depend on the way in?
typedef struct {
    int need, total;
} Way;

int calculateMinimumHP(int **dungeon, int dungeonSize, int *dungeonColSize) {
    int m = dungeonSize, n = dungeonColSize[0];
    Way safe[200], rich[200];
    for (int i = 0; i < m; i++)
        for (int j = 0; j < n; j++) {
            Way in[4] = {{1, 0}};
            int count = !i && !j;
            if (i)
                in[count++] = safe[j], in[count++] = rich[j];
            if (j)
                in[count++] = safe[j - 1], in[count++] = rich[j - 1];
            for (int k = 0; k < count; k++) {
                Way w = {in[k].need, in[k].total + dungeon[i][j]};
                if (1 - w.total > w.need)
                    w.need = 1 - w.total;
                Way s = k ? safe[j] : w, r = k ? rich[j] : w;
                safe[j] = w.need < s.need || (w.need == s.need && w.total > s.total) ? w : s;
                rich[j] = w.total > r.total || (w.total == r.total && w.need < r.need) ? w : r;
            }
        }
    return safe[n - 1].need;
}
