#ifndef STACK_H
#define STACK_H

#include <stdbool.h>
#include <stddef.h>

struct stack;

struct stack *stack_new(void);
void stack_push(struct stack *stack, int item);
// Returns false if the stack is empty.
bool stack_pop(struct stack *stack, int *item);
size_t stack_size(const struct stack *stack);
// Frees the stack and the items that are still on it.
void stack_free(struct stack *stack);

#endif
