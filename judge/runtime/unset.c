// Memory that a program never set reads as zero, so that its verdict does not depend on what the C
// library happened to leave there. With WIRE_JUNK_VARIABLE, it reads as junk instead, that far down
// the stack; a pass that depended on the zeros then turns into a failure.
#include "driver.h"

#include <alloca.h>
#include <elf.h>
#include <malloc.h>
#include <sys/mman.h>

#include "thread_start.h"

enum {
    JUNK = 0x55,
    // The start-up and the driver go no deeper, and the kernel supplies zeros below.
    USED_STACK_BYTES = 16 << 10,
    // The same for the start of a thread, and how far its junk goes: there may be many.
    USED_THREAD_BYTES = 2 << 10,
    THREAD_JUNK_BYTES = 64 << 10,
    // A larger block has pages of its own, which count as memory once they are touched.
    FILLED_BLOCK_BYTES = 4 << 10,
    RANDOM_BYTES = 16,
    HUGE_PAGE_BYTES = 2 << 20,
};

static size_t stack_bytes = USED_STACK_BYTES;
static unsigned char filling;
// Past this much of the heap, junk would make a sound program slow.
static size_t heap_junk_left = 64 << 20;

// A fault for each small page of a deep fill would take longer than most programs do.
__attribute__((noinline)) static void ask_for_huge_pages(void) {
    volatile char *bottom = alloca(stack_bytes);
    *bottom = 0; // The stack must reach this far before it can be advised.
    unsigned long start = ((unsigned long)bottom | (HUGE_PAGE_BYTES - 1)) + 1;
    madvise((void *)start, stack_bytes - HUGE_PAGE_BYTES, MADV_HUGEPAGE);
}

// It runs before the student's constructors, which may allocate.
__attribute__((constructor(101))) static void choose_filling(void) {
    const char *junk_bytes = getenv(WIRE_JUNK_VARIABLE);
    if (!junk_bytes)
        return;
    stack_bytes = strtoul(junk_bytes, NULL, 10);
    filling = JUNK;
    if (stack_bytes >= 2 * HUGE_PAGE_BYTES)
        ask_for_huge_pages();
    // This reaches what the functions below do not: large blocks, and new.
    mallopt(M_PERTURB, (unsigned char)~JUNK);
}

// It calls nothing, since a call would leave its return address in what has just been filled.
unsigned long __judge_fill_stack(void) {
    const unsigned long word = filling * (~0UL / 0xff);
    volatile unsigned long *top = alloca(sizeof word), *at = alloca(stack_bytes);
    while (at <= top)
        *at++ = word;
    // A class has a fill before each of its calls, and so many deep ones would pass the time limit.
    if (stack_bytes > USED_STACK_BYTES)
        stack_bytes = USED_STACK_BYTES;
    return word;
}

// The thread's own variables take an unknown part of the room.
void __judge_fill_new_stack(unsigned long room) {
    const unsigned long word = filling * (~0UL / 0xff);
    size_t bytes = filling && room / 16 > USED_THREAD_BYTES ? room / 16 : USED_THREAD_BYTES;
    volatile unsigned long *top = alloca(sizeof word),
                           *at = alloca(bytes < THREAD_JUNK_BYTES ? bytes : THREAD_JUNK_BYTES);
    while (at <= top)
        *at++ = word;
}

// Threads may spend the same bytes twice, but the count never wraps.
static void spend_junk(size_t size) {
    size_t left = __atomic_load_n(&heap_junk_left, __ATOMIC_RELAXED);
    if (filling && size > left) {
        mallopt(M_PERTURB, 0);
        heap_junk_left = 0;
    } else if (filling) {
        heap_junk_left = left - size;
    }
}

// A block's spare bytes are filled too, since realloc may hand them out later.
static void *fill_from(size_t start, char *block) {
    size_t end = malloc_usable_size(block);
    if (start < end)
        memset(block + start, filling, end - start);
    return block;
}

// The judge renames the student's calls of the allocators to these.
void *__judge_filled_malloc(size_t size);
void *__judge_filled_malloc(size_t size) {
    spend_junk(size);
    void *block = malloc(size);
    return fill_from(size <= FILLED_BLOCK_BYTES ? 0 : size, block);
}

void *__judge_filled_calloc(size_t count, size_t size);
void *__judge_filled_calloc(size_t count, size_t size) {
    void *block = calloc(count, size);
    return filling ? fill_from(count * size, block) : block;
}

// M_PERTURB misses a block that grows where it lies.
void *__judge_filled_realloc(void *block, size_t size);
void *__judge_filled_realloc(void *block, size_t size) {
    if (!block)
        return __judge_filled_malloc(size);
    size_t kept = malloc_usable_size(block), growth = size > kept ? size - kept : 0;
    spend_junk(growth);
    bool fills_all = growth <= FILLED_BLOCK_BYTES || (filling && heap_junk_left);
    return fill_from(fills_all ? kept : size, realloc(block, size));
}

#define START_PARAMETERS                                                                           \
    void *entry, int argc, char **argv, void *init, void *fini, void *loader_fini, void *stack_end
int __real___libc_start_main(START_PARAMETERS);
int __wrap___libc_start_main(START_PARAMETERS);

// The C library makes the stack's canary from the kernel's random bytes, and its calls leave copies
// on the stack. With fixed bytes, a program that reads one does the same on every run.
int __wrap___libc_start_main(START_PARAMETERS) {
    char **variable = argv + argc + 1;
    while (*variable)
        variable++;
    for (const Elf64_auxv_t *item = (void *)(variable + 1); item->a_type != AT_NULL; item++)
        for (int i = 0; item->a_type == AT_RANDOM && i < RANDOM_BYTES; i++)
            ((volatile unsigned char *)item->a_un.a_val)[i] = 0x9d + 0x3b * i;
    return __real___libc_start_main(entry, argc, argv, init, fini, loader_fini, stack_end);
}
