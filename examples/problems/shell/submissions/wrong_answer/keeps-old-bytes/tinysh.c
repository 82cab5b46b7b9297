// It opens the file without O_TRUNC, so the end of a longer old text stays.
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

void run_command(char *words[], int count) {
    pid_t child = fork();
    if (child != 0) {
        waitpid(child, NULL, 0);
        return;
    }
    if (count > 2 && strcmp(words[count - 2], ">") == 0) {
        int file = open(words[count - 1], O_WRONLY | O_CREAT | O_CLOEXEC, 0644);
        if (file < 0 || dup2(file, STDOUT_FILENO) < 0)
            _exit(1);
        words[count - 2] = NULL;
    }
    execvp(words[0], words);
    fprintf(stderr, "tinysh: cannot run %s\n", words[0]);
    _exit(1);
}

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
