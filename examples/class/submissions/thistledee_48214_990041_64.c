#include <limits.h>
#include <stdio.h>

int main(void) {
    int m, n;
    scanf("%d %d", &m, &n);
    long long above[n];
    for (int j = 0; j < n; j++)
        above[j] = j ? INT_MAX : 0;
    while (m--) {
        long long prefix = 0, entry = INT_MAX;
        for (int j = 0, cell; j < n; j++) {
            scanf("%d", &cell);
            if (above[j] - prefix < entry)
                entry = above[j] - prefix;
            prefix += cell;
            above[j] = entry + prefix;
        }
    }
    printf("%lld\n", above[n - 1]);
}
