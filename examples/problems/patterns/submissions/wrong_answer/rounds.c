// mistake: rounded the share to the nearest cent
// hint: Can the shares add up to more than the bill?
#include <stdio.h>

int main(void) {
    int cents, people;
    if (scanf("%d %d", &cents, &people) != 2)
        return 1;
    printf("each: %d\n", (cents + people / 2) / people);
    printf("left: %d\n", cents % people);
    return 0;
}
