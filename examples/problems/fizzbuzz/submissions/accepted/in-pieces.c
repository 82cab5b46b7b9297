#include <stdio.h>

int main(void) {
    int n = 0;
    scanf("%d", &n);
    for (int i = 1; i <= n; i++) {
        if (i % 3 && i % 5)
            printf("%d", i);
        printf("%s%s\n", i % 3 ? "" : "Fizz", i % 5 ? "" : "Buzz");
    }
}
