#include <stdio.h>
#include <string.h>

#include "stack.h"

int main(void) {
    struct stack *stack = stack_new();
    char command[16];
    int item;
    while (scanf("%15s", command) == 1) {
        if (strcmp(command, "push") == 0 && scanf("%d", &item) == 1)
            stack_push(stack, item);
        else if (strcmp(command, "size") == 0)
            printf("%zu\n", stack_size(stack));
        else if (stack_pop(stack, &item))
            printf("%d\n", item);
        else
            puts("empty");
    }
    stack_free(stack);
    return 0;
}
