#include <stdio.h>

int main(void) {
    int cents, people;
    printf("The bill, and how many of you? ");
    if (scanf("%d %d", &cents, &people) != 2)
        return 1;
    printf("Each of you pays %d cents.\n", cents / people);
    printf("That has left %d for the jar.\n", cents % people);
    return 0;
}
