// The statement promises that a pair exists, which no key of problem.json can say.
#include <stdbool.h>

bool valid(const int *prices, int pricesSize, int voucher) {
    for (int i = 0; i < pricesSize; i++)
        for (int j = 0; j < i; j++)
            if (prices[i] + prices[j] == voucher)
                return true;
    return false;
}
