// mistake: counted white space rather than words
// hint: How many words does your program find where two spaces stand side by side?
#include <ctype.h>
#include <stdio.h>

int main(int argc, char **argv) {
    if (argc != 3)
        return 2;
    FILE *text = fopen(argv[1], "r");
    if (!text) {
        printf("cannot read %s\n", argv[1]);
        return 1;
    }
    int words = 0;
    for (int c; (c = getc(text)) != EOF;)
        words += isspace(c) != 0;
    fclose(text);
    FILE *count = fopen(argv[2], "w");
    fprintf(count, "%d\n", words);
    fclose(count);
    return 0;
}
