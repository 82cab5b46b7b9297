// Builds the grids of Minimum Path Sum that chance would never draw. Most plant one path that is
// strictly the best, so a solution that cannot find that path fails on every seed.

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

static int cheap(Grid *g) {
    return draw(g, g->low, g->low + (g->high - g->low) / 8);
}
static int dear(Grid *g) {
    return draw(g, g->high - (g->high - g->low) / 2, g->high);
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

// Every cell of the path is cheaper than every other cell, so one step off it shows in the sum.
static int corridor(Grid *g, int i, int j) {
    return on_path(g, i, j) ? cheap(g) : dear(g);
}

// A walled path with a toll near each end, in a free field that a ridge cuts in two. The toll is
// more than one wall and less than two, so from either end the best path looks worse than the whole
// field until the ridge: greedy steps, lookahead and beam searches all drop it.
static int tunnel(Grid *g, int i, int j) {
    int d = i + j;
    int from_end = d < last_diagonal(g) - d ? d : last_diagonal(g) - d;
    if (on_path(g, i, j))
        return from_end == 3 || from_end == 4 ? g->high - (g->high - g->low) / 4 : g->low;
    bool ridge = abs(d - last_diagonal(g) / 2) <= 1;
    return ridge || beside_path(g, i, j) ? g->high : g->low;
}

// Walls with gaps at alternate ends: free only for a solution that also moves left.
static int snake(Grid *g, int i, int j) {
    int gap = i % 4 == 1 ? g->cols - 1 : 0;
    return i % 2 == 0 || j == gap ? g->low : dear(g);
}

// Two halves of a free path that meet only if the end of a row leads to the start of the next, as
// it does in a table that is one column too narrow.
static int wrap(Grid *g, int i, int j) {
    bool upper = i < g->rows / 2;
    bool open = upper ? i == 0 || j == g->cols - 1 : j == 0 || i == g->rows - 1;
    return open ? g->low : dear(g);
}

// Wide bands in which every path sum is the same: 0, then 1, then 2... from either end. A memo that
// takes one of those values for "not computed" is exponential there.
static int terraces(Grid *g, int i, int j) {
    return (i + j) % 50 == 49 ? g->low + 1 : g->low;
}

static const struct {
    const char *word;
    int (*cell)(Grid *g, int i, int j);
    Route route;
} kinds[] = {
    {"top-right", corridor, TOP_RIGHT}, {"left-bottom", corridor, LEFT_BOTTOM},
    {"staircase", corridor, STAIRCASE}, {"winding", corridor, WINDING},
    {"tunnel", tunnel, STAIRCASE},      {"snake", snake, TOP_RIGHT},
    {"terraces", terraces, TOP_RIGHT},  {"wrap", wrap, TOP_RIGHT},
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
            fprintf(stderr, "no grid is called %s\n", word);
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
