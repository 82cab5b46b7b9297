#include <stdio.h>

int main(void) {
    int steps;
    do {
        printf("Steps: ");
        if (scanf("%d", &steps) != 1)
            return 1;
    } while (steps < 0 || steps > 9);
    for (int row = 1; row <= steps; row++)
        printf("%.*s\n", row, "=========");
}
