#include <ask.h>

#include <stdio.h>
#include <stdlib.h>

int ask_int(void) {
    char line[256], rest;
    int number;
    while (fgets(line, sizeof line, stdin))
        if (sscanf(line, "%d %c", &number, &rest) == 1)
            return number;
    exit(EXIT_FAILURE);
}
