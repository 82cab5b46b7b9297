// A second right solution, as a whole program. It keeps the reference honest.
#include <limits.h>
#include <stdio.h>

int main(void) {
    int count, item, largest = INT_MIN;
    scanf("%d", &count);
    while (count--) {
        scanf("%d", &item);
        largest = item > largest ? item : largest;
    }
    printf("%d\n", largest);
}
