// The driver is the `main` of every submission, and knows no problem. For each input it runs the
// call that the judge appends to the student's file. The call takes its arguments from input.c and
// hands the result to answer.c, so all the marshalling is compiled once, ahead of any submission.
#pragma once

#define _GNU_SOURCE
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "abi.h"
#include "wire.h"

// A program defines none of these, and a call only those that it needs.
#pragma weak __judge_call
#pragma weak __judge_list_layout
#pragma weak __judge_tree_layout

// False at the end of standard input.
bool __judge_has_input(void);
void __judge_end_answer(void);
// Which call of a class's methods is being answered, counting from 1; or 0.
extern int __judge_call_number;

// The size of an array's item in memory.
static inline size_t item_size(int letter, int depth) {
    if (depth > 1 || strchr("sLT", letter))
        return sizeof(void *);
    if (letter == 'b' || letter == 'c')
        return 1;
    return letter == 'i' ? sizeof(int) : sizeof(long long);
}

// Whether an array's items have the same bytes in memory as on the wire.
static inline bool is_flat(int letter, int depth) {
    return depth == 1 && !strchr("sLT", letter);
}

static inline int *value_of(void *node, const struct __judge_layout *layout) {
    return (int *)((char *)node + layout->__value);
}

// A list's `next` and a tree's `left` are link 0, and `right` is link 1.
static inline void **link_of(void *node, const struct __judge_layout *layout, int link) {
    return (void **)((char *)node + layout->__links[link]);
}

// Like a solution, the driver fails if it runs into the memory limit.
static inline void *allocated(void *block) {
    if (!block)
        abort();
    return block;
}
