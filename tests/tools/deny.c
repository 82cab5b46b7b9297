// deny CALL ERRNO [ARGUMENT MASK VALUE] -- COMMAND...
// Runs a command on a host where one system call fails, or with ERRNO 0 only seems to work.
#include <seccomp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int main(int argc, char **argv) {
    if (argc < 5)
        return 125;
    unsigned conditional = strcmp(argv[3], "--") != 0;
    struct scmp_arg_cmp condition = {0};
    if (conditional)
        condition = SCMP_CMP(strtoul(argv[3], NULL, 0), SCMP_CMP_MASKED_EQ,
                             strtoul(argv[4], NULL, 0), strtoul(argv[5], NULL, 0));
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    char **command = argv + (conditional ? 7 : 4);
    if (seccomp_rule_add_array(filter, SCMP_ACT_ERRNO(strtoul(argv[2], NULL, 0)),
                               seccomp_syscall_resolve_name(argv[1]), conditional,
                               &condition) == 0 &&
        seccomp_load(filter) == 0)
        execvp(command[0], command);
    perror("deny");
    return 125;
}
