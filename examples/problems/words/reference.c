#include <stdlib.h>
#include <string.h>

char **completions(char **words, int wordsSize, const char *start, int *returnSize) {
    char **found = malloc(wordsSize * sizeof *found);
    *returnSize = 0;
    for (int i = 0; i < wordsSize; i++)
        if (strncmp(words[i], start, strlen(start)) == 0)
            found[(*returnSize)++] = words[i];
    return found;
}
