// mistake: kept the old value of a key
// hint: What should put do when the key is on the shelf already?
#include <stdlib.h>

typedef struct {
    int capacity, count, clock;
    int keys[100], values[100], used_at[100];
} Shelf;

Shelf *shelfCreate(int capacity) {
    Shelf *obj = calloc(1, sizeof *obj);
    obj->capacity = capacity;
    return obj;
}

int shelfGet(Shelf *obj, int key) {
    for (int i = 0; i < obj->count; i++)
        if (obj->keys[i] == key) {
            obj->used_at[i] = ++obj->clock;
            return obj->values[i];
        }
    return -1;
}

void shelfPut(Shelf *obj, int key, int value) {
    if (shelfGet(obj, key) != -1)
        return;
    if (obj->count < obj->capacity)
        obj->count++;
    int oldest = 0;
    for (int i = 1; i < obj->count; i++)
        if (obj->used_at[i] < obj->used_at[oldest])
            oldest = i;
    obj->keys[oldest] = key;
    obj->values[oldest] = value;
    obj->used_at[oldest] = ++obj->clock;
}

void shelfFree(Shelf *obj) {
    free(obj);
}
