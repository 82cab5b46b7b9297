// What the oracles share: a main that prints solve()'s answer for each input file named on the
// command line, one a line. They share no code and no recurrence with the references.

#pragma once

#include <stdio.h>
#include <stdlib.h>

enum {
    MAX_SIDE = 200
};

static int rows, cols;
static int cell[MAX_SIDE][MAX_SIDE];

static int solve(void);

static int read_int(FILE *file) {
    char token[16];
    if (fscanf(file, "%15s", token) != 1)
        exit(1);
    return (int)strtol(token, NULL, 10);
}

int main(int argc, char **argv) {
    for (int k = 1; k < argc; k++) {
        FILE *file = fopen(argv[k], "r");
        if (!file)
            return 1;
        rows = read_int(file);
        cols = read_int(file);
        if (rows < 1 || cols < 1 || rows > MAX_SIDE || cols > MAX_SIDE)
            exit(1);
        for (int i = 0; i < rows; i++)
            for (int j = 0; j < cols; j++)
                cell[i][j] = read_int(file);
        fclose(file);
        printf("%d\n", solve());
    }
    return 0;
}
