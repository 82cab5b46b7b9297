#include <stdio.h>

void drawStairs(int steps) {
    for (int row = 1; row <= steps; row++) {
        for (int col = steps; col > 0; col--)
            putchar(col > row ? ' ' : '#');
        putchar('\n');
    }
}
