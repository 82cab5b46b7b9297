// mistake: left out the spaces
// hint: The stairs rise to the right, so the upper lines start with spaces.
#include <stdio.h>

void drawStairs(int steps) {
    for (int row = 1; row <= steps; row++) {
        for (int col = 0; col < row; col++)
            putchar('#');
        putchar('\n');
    }
}
