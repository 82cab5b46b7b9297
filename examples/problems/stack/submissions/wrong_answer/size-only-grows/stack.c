// mistake: never lowered the size
// hint: Which of your functions change the number of items? Does each keep the count up to date?
#include <stdlib.h>

#include "stack.h"

struct node {
    int item;
    struct node *below;
};

struct stack {
    struct node *top;
    size_t size;
};

struct stack *stack_new(void) {
    return calloc(1, sizeof(struct stack));
}

void stack_push(struct stack *stack, int item) {
    struct node *node = malloc(sizeof *node);
    *node = (struct node){.item = item, .below = stack->top};
    stack->top = node;
    stack->size++;
}

bool stack_pop(struct stack *stack, int *item) {
    struct node *top = stack->top;
    if (!top)
        return false;
    *item = top->item;
    stack->top = top->below;
    free(top);
    return true;
}

size_t stack_size(const struct stack *stack) {
    return stack->size;
}

void stack_free(struct stack *stack) {
    for (int item; stack_pop(stack, &item);)
        continue;
    free(stack);
}
