// Builds the dungeons that chance would never draw. In a random dungeon the first few rooms settle
// the answer; in these, rooms far from the start decide it, on every seed. The value range must
// reach well to both sides of zero.

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    int rows, cols;
    int low, high;
    uint64_t random;
    int *path; // path[d] is the row in which the planted path crosses the diagonal i + j == d
} Grid;

typedef enum {
    TOP_RIGHT,
    LEFT_BOTTOM,
    STAIRCASE,
    WINDING
} Route;

// A 64-bit linear congruential generator; only its high bits are random enough to use.
static int draw(Grid *g, int low, int high) {
    g->random = g->random * 6364136223846793005U + 1442695040888963407U;
    return low + (int)((g->random >> 33) % (uint64_t)(high - low + 1));
}

static int min(int a, int b) {
    return a < b ? a : b;
}

static int deadly(Grid *g) {
    return draw(g, g->low, g->low / 2);
}

static int last_diagonal(const Grid *g) {
    return g->rows + g->cols - 2;
}

static void plant_path(Grid *g, Route route) {
    bool down = route == LEFT_BOTTOM;
    for (int d = 0; d < last_diagonal(g); d++) {
        int i = g->path[d];
        if (route == STAIRCASE || (route == WINDING && draw(g, 0, 5) == 0))
            down = !down;
        bool at_bottom = i == g->rows - 1;
        bool at_right = d - i == g->cols - 1;
        g->path[d + 1] = at_right || (down && !at_bottom) ? i + 1 : i;
    }
}

static bool on_path(const Grid *g, int i, int j) {
    return i >= 0 && j >= 0 && i < g->rows && j < g->cols && g->path[i + j] == i;
}

static bool beside_path(const Grid *g, int i, int j) {
    return on_path(g, i - 1, j) || on_path(g, i + 1, j) || on_path(g, i, j - 1) ||
           on_path(g, i, j + 1);
}

// A mild path among deadly rooms. It drains him slowly and ends on the worst room, so his lowest
// point is the last and one step off the path anywhere shows in the answer.
static int corridor(Grid *g, int i, int j) {
    if (i + j == last_diagonal(g))
        return g->low;
    return on_path(g, i, j) ? draw(g, g->low / 16, g->high / 32) : deadly(g);
}

// A walled path with a toll near each end, in an empty field that a ridge cuts in two. The toll is
// more than one wall and less than two, so from either end the best path looks worse than the whole
// field until the ridge: greedy steps, lookahead and beam searches all drop it.
static int tunnel(Grid *g, int i, int j) {
    int d = i + j;
    int from_end = min(d, last_diagonal(g) - d);
    if (on_path(g, i, j))
        return from_end == 3 || from_end == 4 ? g->low - g->low / 4 : 0;
    bool ridge = abs(d - last_diagonal(g) / 2) <= 1;
    return ridge || beside_path(g, i, j) ? g->low : 0;
}

// Walls with gaps at alternate ends: harmless only for a solution that also moves left.
static int snake(Grid *g, int i, int j) {
    int gap = i % 4 == 1 ? g->cols - 1 : 0;
    return i % 2 == 0 || j == gap ? 0 : deadly(g);
}

// One diagonal takes a toll that grows with the row, and the next pays it back twice over. No way
// across beats another in both health needed and health left, and the last room makes one near the
// middle the best. A forward table is right only if it keeps about half of them in every room.
static int trade_off(Grid *g, int i, int j) {
    int ways = min(g->rows, g->cols) - 1;
    int unit = min(g->high, -g->low) / (2 * ways + 1);
    if (i + j == ways - 1)
        return -unit * i;
    if (i + j == ways)
        return i == 0 ? 0 : 2 * unit * (i - 1);
    if (i + j == last_diagonal(g))
        return -2 * unit * (ways / 2 + draw(g, -ways / 16, ways / 16));
    return 0;
}

// He gains all the health that he can ever use, then needs every point of it.
static int feast_famine(Grid *g, int i, int j) {
    return i + j < last_diagonal(g) / 2 ? g->high : g->low;
}

// His lowest point is half way, and the total of a path says nothing about it.
static int famine_feast(Grid *g, int i, int j) {
    return i + j <= last_diagonal(g) / 2 ? deadly(g) : draw(g, g->high / 2, g->high);
}

// Two halves of a harmless path that meet only if the end of a row leads to the start of the next,
// as it does in a table that is one column too narrow.
static int wrap(Grid *g, int i, int j) {
    bool upper = i < g->rows / 2;
    bool open = upper ? i == 0 || j == g->cols - 1 : j == 0 || i == g->rows - 1;
    return open ? 0 : deadly(g);
}

// Wide bands in each of which every room has the same small result: -1, 0, 1 or 2, whether it is
// kept as health or as loss, clamped or not. A memo that takes one of those values for "not
// computed" is exponential there.
static int terraces(Grid *g, int i, int j) {
    static const int bands[] = {0, 1, 2, 0};
    int from_end = last_diagonal(g) - (i + j);
    if (from_end == 0)
        return -1;
    return from_end / 50 < 4 ? bands[from_end / 50] : draw(g, -2, 0);
}

static const struct {
    const char *word;
    int (*cell)(Grid *g, int i, int j);
    Route route;
} kinds[] = {
    {"top-right", corridor, TOP_RIGHT},
    {"left-bottom", corridor, LEFT_BOTTOM},
    {"staircase", corridor, STAIRCASE},
    {"winding", corridor, WINDING},
    {"tunnel", tunnel, STAIRCASE},
    {"snake", snake, TOP_RIGHT},
    {"trade-off", trade_off, TOP_RIGHT},
    {"feast-famine", feast_famine, TOP_RIGHT},
    {"famine-feast", famine_feast, TOP_RIGHT},
    {"terraces", terraces, TOP_RIGHT},
    {"wrap", wrap, TOP_RIGHT},
};

static long long read_number(void) {
    char token[24];
    if (scanf("%23s", token) != 1)
        exit(1);
    return strtoll(token, NULL, 10);
}

int main(void) {
    char word[32];
    if (scanf("%31s", word) != 1)
        return 1;
    size_t kind = 0;
    while (strcmp(kinds[kind].word, word) != 0)
        if (++kind == sizeof kinds / sizeof *kinds) {
            fprintf(stderr, "no dungeon is called %s\n", word);
            return 1;
        }

    Grid g = {.random = (uint64_t)read_number()};
    g.rows = (int)read_number();
    g.cols = (int)read_number();
    g.low = (int)read_number();
    g.high = (int)read_number();
    g.path = calloc(last_diagonal(&g) + 1, sizeof *g.path);
    if (!g.path)
        return 1;
    plant_path(&g, kinds[kind].route);

    printf("%d %d\n", g.rows, g.cols);
    for (int i = 0; i < g.rows; i++)
        for (int j = 0; j < g.cols; j++)
            printf("%d%c", kinds[kind].cell(&g, i, j), j == g.cols - 1 ? '\n' : ' ');
    free(g.path);
    return 0;
}
