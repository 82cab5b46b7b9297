// From a solution's result to the wire. Any pointer or size in a result may be wrong, so each walk
// is bounded, and a bad memory access during one becomes a complaint.
#include "driver.h"

#include <limits.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>

int __judge_call_number;

static char buffer[32 * 1024];
static size_t buffered;
#ifdef JUDGE_WATCHED
static off_t record_start = sizeof(struct wire_answer) + WIRE_REPORT_BYTES;
#else
static off_t record_start;

// The traced build is linked as the judged one is, and has a report only when it is observed.
__attribute__((constructor)) static void leave_room_for_notes(void) {
    if (getenv(WIRE_STEPS_VARIABLE))
        record_start = sizeof(struct wire_answer) + WIRE_REPORT_BYTES;
}
#endif
static size_t written; // of this record's value

static bool write_record(enum wire_record kind, char *rest, size_t length) {
    struct wire_answer header = {WIRE_ANSWER_MARK, kind, written + length};
    off_t rest_start = record_start + sizeof header + written;
    // The header goes last, so that half a record is none.
    return pwrite(WIRE_ANSWERS, rest, length, rest_start) == (ssize_t)length &&
           pwrite(WIRE_ANSWERS, &header, sizeof header, record_start) == sizeof header;
}

// Ends the process, since a solution that made such a result may have damaged its memory too.
__attribute__((format(printf, 1, 2))) static _Noreturn void complain(const char *format, ...) {
    char clause[WIRE_MAX_COMPLAINT_BYTES];
    int start = __judge_call_number ? sprintf(clause, "in call %d, ", __judge_call_number) : 0;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(clause + start, sizeof clause - start, format, arguments);
    va_end(arguments);
    written = 0;
    write_record(WIRE_COMPLAINT, clause, strlen(clause));
    fflush(stdout);
    _exit(EXIT_SUCCESS);
}

static _Noreturn void complain_of_size(void) {
    complain("the answer is larger than the output limit; is a size in it wrong?");
}

void __judge_put_bytes(const void *bytes, unsigned long size) {
    if (size > WIRE_MAX_ANSWER_BYTES - written - buffered)
        complain_of_size();
    while (size) {
        if (buffered == sizeof buffer) {
            off_t offset = record_start + sizeof(struct wire_answer) + written;
            if (pwrite(WIRE_ANSWERS, buffer, buffered, offset) != (ssize_t)buffered)
                complain_of_size();
            written += buffered;
            buffered = 0;
        }
        size_t part = size < sizeof buffer - buffered ? size : sizeof buffer - buffered;
        memcpy(buffer + buffered, bytes, part);
        bytes = (const char *)bytes + part;
        buffered += part;
        size -= part;
    }
}

void __judge_end_answer(void) {
    if (!write_record(WIRE_VALUE, buffer, buffered))
        complain_of_size();
    record_start += sizeof(struct wire_answer) + written + buffered;
    written = buffered = 0;
}

void __judge_put_count(long long count) {
    if (count > WIRE_MAX_COUNT)
        complain("the answer has more than %d items", WIRE_MAX_COUNT);
    __judge_put_bytes(&(int){count}, sizeof(int));
}

long long __judge_whole_number(long double number) {
    if (!(number >= LLONG_MIN && number <= LLONG_MAX) || number != (long long)number)
        complain("it returned %.15Lg, and the answer must be an integer", number);
    return (long long)number;
}

int __judge_prefix_size(long long returned, long long size) {
    if (returned < 0 || returned > size)
        complain("it returned %lld as the number of items to keep, but the array has %lld",
                 returned, size);
    return (int)returned;
}

static void put_integer(int letter, long long number) {
    if (letter == 'b')
        number = number != 0;
    if (letter == 'c' && (number < SCHAR_MIN || number > UCHAR_MAX))
        complain("the answer %lld does not fit in a char", number);
    if (letter == 'i' && (number < INT_MIN || number > INT_MAX))
        complain("the answer %lld does not fit in an int", number);
    __judge_put_bytes(&number, item_size(letter, 1));
}

static void put_string(const char *string) {
    if (!string)
        complain("a string in the answer is NULL; an empty string is \"\", and a local array does "
                 "not outlive its function");
    size_t length = strnlen(string, WIRE_MAX_COUNT + 1);
    __judge_own_block(string);
    __judge_put_count((long long)length);
    __judge_put_bytes(string, length);
}

// Finds a cycle by Brent's method: a walk that goes round meets the node that it marked when its
// length was last a power of two.
static void put_list(void *head) {
    const struct __judge_layout *layout = &__judge_list_layout;
    long long count = 0;
    for (void *node = head, *marked = NULL; node; node = *link_of(node, layout, 0)) {
        if (node == marked)
            complain("the list in the answer has a cycle: following next never reaches NULL");
        count++;
        if ((count & (count - 1)) == 0)
            marked = node;
    }
    __judge_put_count(count);
    for (void *node = head; node; node = *link_of(node, layout, 0)) {
        __judge_own_block(node);
        __judge_put_bytes(value_of(node, layout), sizeof(int));
    }
}

struct step {
    void *node;
    int next_link;
};

// Brent's method again, on the path from the root. Subtrees may be shared, and then count twice.
static size_t count_tree(void *root) {
    size_t count = 0, depth = 0, capacity = 0;
    struct step *path = NULL;
    for (void *node = root; node || depth;) {
        if (!node) {
            struct step *last = &path[depth - 1];
            if (last->next_link < 2)
                node = *link_of(last->node, &__judge_tree_layout, last->next_link++);
            else
                depth--;
            continue;
        }
        if (depth && node == path[(1UL << (63 - __builtin_clzl(depth))) - 1].node)
            complain("the tree in the answer has a cycle: a node is its own descendant");
        if (++count > WIRE_MAX_COUNT)
            complain("the tree in the answer has more than %d nodes; do some share a child?",
                     WIRE_MAX_COUNT);
        if (depth == capacity)
            path = allocated(reallocarray(path, capacity = 2 * capacity + 64, sizeof *path));
        path[depth++] = (struct step){.node = node};
        node = NULL;
    }
    free(path);
    return count;
}

static void put_tree(void *root) {
    const struct __judge_layout *layout = &__judge_tree_layout;
    size_t count = count_tree(root);
    __judge_put_count((long long)count);
    void **queue = allocated(calloc(count + 1, sizeof *queue));
    queue[0] = root;
    for (size_t i = 0, queued = 1; i < count; i++) {
        void *left = *link_of(queue[i], layout, 0), *right = *link_of(queue[i], layout, 1);
        char children = (left ? WIRE_LEFT : 0) | (right ? WIRE_RIGHT : 0);
        __judge_own_block(queue[i]);
        __judge_put_bytes(value_of(queue[i], layout), sizeof(int));
        __judge_put_bytes(&children, 1);
        if (left)
            queue[queued++] = left;
        if (right)
            queue[queued++] = right;
    }
    free(queue);
}

static void put_value(int letter, int depth, const struct __judge_value *value, int row);

// `row` is the array's index in the one that holds it, or -1.
static void check_array(int depth, const struct __judge_value *array, int row) {
    int size = array->__size;
    if (size >= 0 && size <= WIRE_MAX_COUNT && (array->__pointer || size == 0)) {
        if (size && depth > 1 && !array->__sizes[0])
            complain("the answer has rows, but *returnColumnSizes does not point to their sizes");
        return;
    }
    char name[64] = "*returnSize";
    if (row >= 0)
        sprintf(name, "the column size of row %d", row);
    if (size < 0)
        complain("%s is %d, and a size cannot be negative", name, size);
    if (size > WIRE_MAX_COUNT)
        complain("%s is %d, which is more than any answer holds", name, size);
    complain("%s is %d, but the array is NULL; allocate it with malloc, since a local array does "
             "not outlive its function",
             name, size);
}

static void put_array(int letter, int depth, const struct __judge_value *array, int row) {
    check_array(depth, array, row);
    __judge_put_count(array->__size);
    __judge_own_block(array->__pointer);
    for (int level = 0; level < depth - 1; level++)
        __judge_own_block(array->__sizes[level]);
    if (is_flat(letter, depth) && letter != 'b') {
        __judge_put_bytes(array->__pointer, array->__size * item_size(letter, depth));
        return;
    }
    for (int i = 0; i < array->__size; i++) {
        struct __judge_value item = {0};
        if (is_flat(letter, depth))
            item.__integer = ((const unsigned char *)array->__pointer)[i];
        else
            item.__pointer = ((void **)array->__pointer)[i];
        if (depth > 1)
            item.__size = ((const int *)array->__sizes[0])[i];
        for (int level = 1; level < depth - 1; level++)
            if (array->__sizes[level])
                item.__sizes[level - 1] = ((void **)array->__sizes[level])[i];
        put_value(letter, depth - 1, &item, i);
    }
}

static void put_value(int letter, int depth, const struct __judge_value *value, int row) {
    if (depth)
        put_array(letter, depth, value, row);
    else if (letter == 's')
        put_string(value->__pointer);
    else if (letter == 'L')
        put_list(value->__pointer);
    else if (letter == 'T')
        put_tree(value->__pointer);
    else if (letter == 'd')
        __judge_put_bytes(&value->__floating, sizeof value->__floating);
    else
        put_integer(letter, value->__integer);
}

static void on_bad_access(int signal) {
    (void)signal;
    complain("the answer leads to memory that cannot be read: a pointer in it was never set or "
             "was freed, or a size is too large");
}

void __judge_put(int letter, int depth, const struct __judge_value *value) {
    if (!value->__pointer) {
        put_value(letter, depth, value, -1);
        return;
    }
    struct sigaction guard = {.sa_handler = on_bad_access}, segv, bus;
    sigaction(SIGSEGV, &guard, &segv);
    sigaction(SIGBUS, &guard, &bus);
    put_value(letter, depth, value, -1);
    sigaction(SIGSEGV, &segv, NULL);
    sigaction(SIGBUS, &bus, NULL);
}
