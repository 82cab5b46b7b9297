#include <stdlib.h>

int packBag(const int *weights, int weightsSize, const int *prices, int pricesSize, int capacity) {
    int *best = calloc(capacity + 1, sizeof *best);
    for (int i = 0; i < weightsSize; i++)
        for (int room = capacity; room >= weights[i]; room--)
            if (best[room - weights[i]] + prices[i] > best[room])
                best[room] = best[room - weights[i]] + prices[i];
    int total = best[capacity];
    free(best);
    return total;
}
