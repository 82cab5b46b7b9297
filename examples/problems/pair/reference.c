#include <stdlib.h>

int *twoGifts(const int *prices, int pricesSize, int voucher, int *returnSize) {
    int *pair = malloc(2 * sizeof *pair);
    *returnSize = 2;
    for (pair[1] = 1; pair[1] < pricesSize; pair[1]++)
        for (pair[0] = 0; pair[0] < pair[1]; pair[0]++)
            if (prices[pair[0]] + prices[pair[1]] == voucher)
                return pair;
    return pair;
}
