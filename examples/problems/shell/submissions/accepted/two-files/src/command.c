#include "command.h"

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
        int file = open(words[count - 1], O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0644);
        if (file < 0 || dup2(file, STDOUT_FILENO) < 0)
            _exit(1);
        words[count - 2] = NULL;
    }
    execvp(words[0], words);
    fprintf(stderr, "tinysh: cannot run %s\n", words[0]);
    _exit(1);
}
