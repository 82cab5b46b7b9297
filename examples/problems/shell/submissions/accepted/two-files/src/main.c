#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "command.h"

#define MAX_WORDS 20

int main(void) {
    char line[1024];
    while (fgets(line, sizeof line, stdin)) {
        char *words[MAX_WORDS + 1] = {0};
        int count = 0;
        for (char *word = strtok(line, " \n"); word && count < MAX_WORDS; word = strtok(NULL, " \n"))
            words[count++] = word;
        if (count == 0)
            continue;
        if (strcmp(words[0], "exit") == 0)
            break;
        if (strcmp(words[0], "cd") != 0)
            run_command(words, count);
        else if (count != 2 || chdir(words[1]) != 0)
            fputs("tinysh: cannot change folder\n", stderr);
    }
}
