// Path hook for Minimum Path Sum: prints a cheapest path, each cell labelled with the sum so far.
// The table holds the cost from each cell to the end, so the path can be walked in printing order.

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    int value;
    int rest; // the least sum from this cell to the last, both included
} Cell;

static int read_int(void) {
    char token[16];
    if (scanf("%15s", token) != 1)
        exit(1);
    return (int)strtol(token, NULL, 10);
}

static int min(int a, int b) {
    return a < b ? a : b;
}

int main(void) {
    int m = read_int();
    int n = read_int();
    if (m < 1 || n < 1)
        return 1;
    Cell(*grid)[n + 1] = calloc(m + 1, sizeof *grid);
    if (!grid)
        return 1;

    for (int i = 0; i <= m; i++)
        for (int j = 0; j <= n; j++)
            grid[i][j] = (Cell){.value = i < m && j < n ? read_int() : 0, .rest = INT_MAX};
    grid[m][n - 1].rest = 0;
    for (int i = m - 1; i >= 0; i--)
        for (int j = n - 1; j >= 0; j--)
            grid[i][j].rest = min(grid[i + 1][j].rest, grid[i][j + 1].rest) + grid[i][j].value;

    puts("running sum");
    int sum = 0;
    for (int i = 0, j = 0; i < m;) {
        sum += grid[i][j].value;
        printf("%d %d %d\n", i, j, sum);
        if (grid[i][j + 1].rest <= grid[i + 1][j].rest)
            j++;
        else
            i++;
    }
    free(grid);
    return 0;
}
