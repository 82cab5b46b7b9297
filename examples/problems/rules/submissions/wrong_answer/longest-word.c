// It finds the longest word and not the longest line, and it breaks each of the four rules.
#include <stdio.h>

int main(int argc, char **argv) {
    FILE *file = argc == 2 ? fopen(argv[1], "r") : NULL;
    if (!file) return 1;
    int longest, length = 0;
    for (int c; (c = getc(file)) != EOF;) {
        length = c == '\n' || c == ' ' ? 0 : length + 1;
        if (length > longest)
            longest = length;
    }
    printf("%d\n", longest);
    return 0;
}
