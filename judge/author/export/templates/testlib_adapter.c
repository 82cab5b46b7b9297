// The rest of this file makes a program in testlib's convention an ICPC output validator. It runs
// before main, to which it gives the arguments INPUT OUTPUT ANSWER, and it turns the exit status
// into 42 or 43. Partial credit is a judge error. It needs the GNU C library.
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void icpc_report(int status, void *unused) {
    (void)unused;
    fflush(NULL);
    if (status == 0)
        _exit(42);
    _exit(status == 1 || status == 2 || status == 4 || status == 8 ? 43 : 1);
}

__attribute__((constructor)) static void icpc_start(int count, char **arguments) {
    static char output[4096], message[4096];
    if (count != 4)
        _exit(1);
    snprintf(output, sizeof output, "%s/team.out", arguments[3]);
    snprintf(message, sizeof message, "%s/judgemessage.txt", arguments[3]);
    FILE *copy = fopen(output, "wb");
    if (!copy || !freopen(message, "w", stderr))
        _exit(1);
    for (int byte; !IS_INTERACTOR && (byte = getchar()) != EOF;)
        putc(byte, copy);
    if (fclose(copy) != 0)
        _exit(1);
    arguments[3] = arguments[2];
    arguments[2] = output;
    on_exit(icpc_report, NULL);
}
