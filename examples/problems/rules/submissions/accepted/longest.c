#include <stdio.h>

int main(int argc, char **argv) {
    FILE *file = argc == 2 ? fopen(argv[1], "r") : NULL;
    if (!file)
        return 1;
    int longest = 0, length = 0;
    for (int c; (c = fgetc(file)) != EOF;) {
        length = c == '\n' ? 0 : length + 1;
        if (length > longest)
            longest = length;
    }
    fclose(file);
    printf("%d\n", longest);
    return 0;
}
