// mistake: packed an item more than once
// hint: There is one of each item. Does your table read entries that this item has already changed?
#include <stdlib.h>

int packBag(const int *weights, int weightsSize, const int *prices, int pricesSize, int capacity) {
    int *best = calloc(capacity + 1, sizeof *best);
    for (int i = 0; i < weightsSize; i++)
        for (int room = weights[i]; room <= capacity; room++)
            if (best[room - weights[i]] + prices[i] > best[room])
                best[room] = best[room - weights[i]] + prices[i];
    return best[capacity];
}
