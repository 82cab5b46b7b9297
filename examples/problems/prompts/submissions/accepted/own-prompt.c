#include <stdio.h>

int main(void) {
    int steps;
    do {
        printf("How many steps, from 1 to 9? ");
        if (scanf("%d", &steps) != 1)
            return 1;
    } while (steps <= 0 || steps >= 10);
    for (int row = 1; row <= steps; row++)
        printf("%.*s\n", row, "=========");
}
