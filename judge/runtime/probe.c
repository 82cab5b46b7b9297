// What `judge doctor` runs, as C and as C++: the action named on standard input.
// Each one is bounded, in case the sandbox does not stop it.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    BLOCK = 64 << 20,
    PAGE = 4096
};

static char action[16];

static int is(const char *name) {
    return strcmp(action, name) == 0;
}

int main(void) {
    if (scanf("%15s", action) != 1)
        return 1;
    if (is("socket"))
        socket(AF_UNIX, SOCK_STREAM, 0);
    if (is("fork") && (socket(AF_INET, SOCK_STREAM, 0) < 0 || system("echo | cat") != 0))
        return 1;
    for (int i = 0; is("brood") && i < 16; i++)
        if (fork() == 0)
            _exit((int)sleep(2));
    while (is("brood") && wait(NULL) > 0)
        continue;
    if (is("nap") || is("sleep"))
        usleep(is("nap") ? 10000 : 900000);
    while (is("spin") && clock() < CLOCKS_PER_SEC)
        continue;
    for (int i = 0; is("flood") && i < 512; i++)
        printf("%4095d\n", i);
    volatile char *block = (volatile char *)malloc(is("reserve") || is("fill") ? BLOCK : PAGE);
    if (!block)
        return 1;
    for (size_t i = 0; is("fill") && i < BLOCK; i += PAGE)
        block[i] = 1;
    block[is("overrun") ? PAGE : 0] = 1;
    return puts("done") < 0;
}
