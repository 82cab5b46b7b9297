// mistake: chose one gift twice
// hint: The two indexes must differ, even when one price is half of the voucher.
#include <stdlib.h>

int *twoGifts(const int *prices, int pricesSize, int voucher, int *returnSize) {
    int *pair = malloc(2 * sizeof *pair);
    *returnSize = 2;
    for (pair[0] = 0; pair[0] < pricesSize; pair[0]++)
        for (pair[1] = 0; pair[1] < pricesSize; pair[1]++)
            if (prices[pair[0]] + prices[pair[1]] == voucher)
                return pair;
    return pair;
}
