// Any pair is right, so the reference's own is not needed. `got` may hold anything.
#include <stdbool.h>

bool check(const int *prices, int pricesSize, int voucher, const int *expected, int expectedSize,
           const int *got, int gotSize) {
    if (gotSize != 2 || got[0] == got[1])
        return false;
    for (int i = 0; i < 2; i++)
        if (got[i] < 0 || got[i] >= pricesSize)
            return false;
    return prices[got[0]] + prices[got[1]] == voucher;
}
