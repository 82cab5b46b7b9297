// mistake: matched anywhere in the word
// hint: The letters must be at the very beginning of the word.
#include <stdlib.h>
#include <string.h>

char **completions(char **words, int wordsSize, const char *start, int *returnSize) {
    char **found = malloc(wordsSize * sizeof *found);
    *returnSize = 0;
    for (int i = 0; i < wordsSize; i++)
        if (strstr(words[i], start))
            found[(*returnSize)++] = words[i];
    return found;
}
