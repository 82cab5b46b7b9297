// From the wire to values as a C function takes them. The judge wrote these bytes, so they are
// trusted.
#include "driver.h"

static char buffer[32 * 1024];
static size_t buffered, consumed;

bool __judge_has_input(void) {
    if (consumed < buffered)
        return true;
    ssize_t got = read(STDIN_FILENO, buffer, sizeof buffer);
    buffered = got > 0 ? got : 0;
    consumed = 0;
    return got > 0;
}

void __judge_take_bytes(void *place, unsigned long size) {
    while (size) {
        // The solution has read or closed standard input itself.
        if (!__judge_has_input())
            exit(EXIT_FAILURE);
        size_t part = size < buffered - consumed ? size : buffered - consumed;
        memcpy(place, buffer + consumed, part);
        place = (char *)place + part;
        consumed += part;
        size -= part;
    }
}

static int take_int(void) {
    int number;
    __judge_take_bytes(&number, sizeof number);
    return number;
}

static char take_byte(void) {
    char byte;
    __judge_take_bytes(&byte, 1);
    return byte;
}

static void *new_block(size_t size) {
    void *block = allocated(malloc(size));
    __judge_own_block(block);
    return block;
}

static void *take_node(const struct __judge_layout *layout) {
    void *node = memset(new_block(layout->__size), 0, layout->__size);
    *value_of(node, layout) = take_int();
    return node;
}

static void *take_list(void) {
    void *head = NULL, **link = &head, *ring_start = NULL;
    int count = take_int(), ring = count < 0 ? -count : 0;
    for (count = ring ? take_int() : count; count > 0; count--) {
        *link = take_node(&__judge_list_layout);
        if (count == ring)
            ring_start = *link;
        link = link_of(*link, &__judge_list_layout, 0);
    }
    *link = ring_start;
    return head;
}

static void *take_tree(void) {
    int count = take_int();
    void *root = NULL;
    // The links that wait for a node, in the order in which the nodes come.
    void ***links = allocated(calloc(count + 1, sizeof *links));
    links[0] = &root;
    for (int i = 0, waiting = 1; i < count && i < waiting; i++) {
        void *node = *links[i] = take_node(&__judge_tree_layout);
        char children = take_byte();
        if (children & WIRE_LEFT)
            links[waiting++] = link_of(node, &__judge_tree_layout, 0);
        if (children & WIRE_RIGHT)
            links[waiting++] = link_of(node, &__judge_tree_layout, 1);
    }
    free(links);
    return root;
}

static char *take_string(void) {
    size_t length = take_int();
    char *string = new_block(length + 1);
    __judge_take_bytes(string, length);
    string[length] = '\0';
    return string;
}

static void take_array(int letter, int depth, struct __judge_value *array) {
    size_t count = array->__size = take_int();
    void **items = array->__pointer = new_block(count * item_size(letter, depth));
    if (is_flat(letter, depth)) {
        __judge_take_bytes(items, count * item_size(letter, depth));
        return;
    }
    for (int level = 0; level < depth - 1; level++)
        array->__sizes[level] = new_block(count * (level ? sizeof(void *) : sizeof(int)));
    for (size_t i = 0; i < count; i++) {
        struct __judge_value item;
        __judge_take(letter, depth - 1, &item);
        items[i] = item.__pointer;
        if (i == 0)
            array->__columns = item.__size;
        if (depth > 1)
            ((int *)array->__sizes[0])[i] = item.__size;
        for (int level = 1; level < depth - 1; level++)
            ((void **)array->__sizes[level])[i] = item.__sizes[level - 1];
    }
}

void __judge_take(int letter, int depth, struct __judge_value *value) {
    *value = (struct __judge_value){0};
    switch (depth ? '[' : letter) {
    case '[':
        take_array(letter, depth, value);
        break;
    case 'b':
    case 'c':
        value->__integer = (unsigned char)take_byte();
        break;
    case 'i':
        value->__integer = take_int();
        break;
    case 'l':
        __judge_take_bytes(&value->__integer, sizeof value->__integer);
        break;
    case 'd':
        __judge_take_bytes(&value->__floating, sizeof value->__floating);
        break;
    case 's':
        value->__pointer = take_string();
        break;
    case 'L':
        value->__pointer = take_list();
        break;
    case 'T':
        value->__pointer = take_tree();
        break;
    }
}

int __judge_next_method(void) {
    static int count;
    if (__judge_call_number == 0) {
        count = take_int();
        __judge_put_count(count);
    }
    if (__judge_call_number == count) {
        __judge_call_number = 0;
        return -1;
    }
    __judge_call_number++;
    int method = take_int();
    __judge_put_bytes(&method, sizeof method);
    return method;
}
