// The entries are kept in order of use, with the latest first.
#include <stdlib.h>

struct entry {
    int key, value;
};

typedef struct {
    int capacity, count;
    struct entry *entries;
} Shelf;

Shelf *shelfCreate(int capacity) {
    Shelf *obj = malloc(sizeof *obj);
    *obj = (Shelf){.capacity = capacity, .entries = calloc(capacity, sizeof *obj->entries)};
    return obj;
}

static void move_to_front(Shelf *obj, int place) {
    struct entry used = obj->entries[place];
    for (; place > 0; place--)
        obj->entries[place] = obj->entries[place - 1];
    obj->entries[0] = used;
}

int shelfGet(Shelf *obj, int key) {
    for (int place = 0; place < obj->count; place++)
        if (obj->entries[place].key == key) {
            move_to_front(obj, place);
            return obj->entries[0].value;
        }
    return -1;
}

void shelfPut(Shelf *obj, int key, int value) {
    if (shelfGet(obj, key) == -1) {
        if (obj->count < obj->capacity)
            obj->count++;
        move_to_front(obj, obj->count - 1);
    }
    obj->entries[0] = (struct entry){key, value};
}

void shelfFree(Shelf *obj) {
    free(obj->entries);
    free(obj);
}
