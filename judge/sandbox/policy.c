// What a confined program may ask of the kernel. A call that no row names fails with ENOSYS, so a
// newer C library falls back to an older call instead of failing a class. A call through another
// ABI (i386, x32) is always fatal. For the compiler, whatever is not allowed is ENOSYS.
#include "sandbox/policy.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>

#define STATIC (1U << CONFINE_STATIC)
#define SANITIZED (1U << CONFINE_SANITIZED)
#define TOOL (1U << CONFINE_TOOL)
#define PROGRAM (STATIC | SANITIZED)
#define ALL (PROGRAM | TOOL)

// clang-format off
#define IS(argument, value) {argument, SCMP_CMP_EQ, value, 0}
#define BELOW(argument, value) {argument, SCMP_CMP_LT, value, 0}
#define LACKS(argument, bits) {argument, SCMP_CMP_MASKED_EQ, bits, 0}
#define WHEN(...) 0, {__VA_ARGS__}
#define ALWAYS 0, {{0}}
#define WITH(error_number) error_number, {{0}}
// clang-format on

#define LAUNCH_KEY ((uint64_t)PLACEHOLDER_KEY_HIGH << 32 | PLACEHOLDER_KEY_LOW)
// Landlock does not see an open with O_PATH.
#define BEYOND_READING (O_ACCMODE | O_CREAT | O_TRUNC | O_PATH)

// clang-format off
const struct rule policy[] = {
    // Allowed.
    {ALL, ALLOW, "execveat",
     "the launch itself: the unused sixth argument holds a random key that exec then wipes",
     WHEN(IS(5, LAUNCH_KEY))},
    {ALL, ALLOW, "read readv pread64 write writev pwrite64 lseek fstat close dup dup2 dup3",
     "the descriptors it was given", ALWAYS},
    {ALL, ALLOW, "fcntl", "fdopen reads a descriptor's mode", WHEN(IS(1, F_GETFL))},
    {ALL, ALLOW, "fcntl", "close-on-exec flags", WHEN(IS(1, F_GETFD))},
    {ALL, ALLOW, "fcntl", "close-on-exec flags", WHEN(IS(1, F_SETFD))},
    {ALL, ALLOW, "brk munmap mprotect madvise", "its own memory", ALWAYS},
    {PROGRAM, ALLOW, "mmap", "smaller than any block that malloc maps",
     WHEN(BELOW(1, 128 * KIB), LACKS(3, MAP_SHARED))},
    {ALL, ALLOW, "exit exit_group", "ending", ALWAYS},
    {ALL, ALLOW, "arch_prctl set_tid_address set_robust_list rseq futex getrandom",
     "the C library's start-up and locks", ALWAYS},
    {ALL, ALLOW, "rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend rt_sigpending sigaltstack "
                 "alarm setitimer getitimer pause restart_syscall",
     "its own signals and timers", ALWAYS},
    {ALL, ALLOW, "clock_gettime clock_getres gettimeofday time times getrusage",
     "reading clocks", ALWAYS},
    {ALL, ALLOW, "nanosleep clock_nanosleep poll ppoll select pselect6 sched_yield",
     "sleeping, which the wall limit bounds", ALWAYS},
    {ALL, ALLOW, "getpid gettid getppid getuid geteuid getgid getegid uname sysinfo getrlimit",
     "harmless facts; qsort asks for the size of memory", ALWAYS},
    {ALL, ALLOW, "prlimit64", "reading its own limits", WHEN(IS(0, 0), IS(2, 0))},
    {SANITIZED, ALLOW, "open", "libraries; Landlock says which", WHEN(LACKS(1, BEYOND_READING))},
    {SANITIZED, ALLOW, "openat", "libraries; Landlock says which", WHEN(LACKS(2, BEYOND_READING))},
    {SANITIZED | TOOL, ALLOW, "newfstatat", "the dynamic loader", ALWAYS},
    {TOOL, ALLOW, "open openat unlink unlinkat rename renameat getdents64",
     "headers, libraries and its own output; Landlock says which", ALWAYS},
    {TOOL, ALLOW, "stat lstat access faccessat readlink readlinkat getcwd",
     "searching for headers", ALWAYS},
    {TOOL, ALLOW, "mmap mremap ftruncate umask", "its memory and its output", ALWAYS},

    // Allowed under the supervisor's eye.
    {PROGRAM, WATCH_MEMORY, "mmap mremap", "large or shared blocks", ALWAYS},
    {PROGRAM, WATCH_SIGNAL, "kill tkill tgkill", "send a signal to another process",
     WHEN(IS(0, PLACEHOLDER_PID))},

    // Refused with an error that ordinary C copes with.
    {ALL, REFUSE, "ioctl", "isatty: there is no terminal", WITH(ENOTTY)},
    {ALL, REFUSE, "setrlimit", "asking for a larger stack is a harmless habit", WITH(EPERM)},
    {ALL, REFUSE, "prlimit64", "the same, by its newer name", EPERM, {IS(0, 0), {2, SCMP_CMP_NE, 0, 0}}},
    {STATIC, REFUSE, "open", "the C library's own look for a locale or time zone",
     ENOENT, {IS(1, O_RDONLY | O_CLOEXEC)}},
    {STATIC, REFUSE, "openat", "the C library's own look for a locale or time zone",
     ENOENT, {IS(2, O_RDONLY | O_CLOEXEC)}},
    {STATIC, REFUSE, "newfstatat", "stdio asks about its streams, but this also takes a path",
     WITH(ENOENT)},
    {PROGRAM, REFUSE, "readlink readlinkat", "start-up looks for the program's own path",
     WITH(ENOENT)},
    {TOOL, REFUSE, "chmod fchmod fchmodat",
     "the linker marks its output executable; Landlock cannot limit this, so it only seems to work",
     WITH(0)},

    // Fatal. Each reason completes "it tried to ...".
    {PROGRAM, FORBID, "open openat openat2 creat open_by_handle_at",
     "open a file, as fopen and freopen(\"in.txt\", ...) do; the judge supplies the input, and "
     "there are no files", ALWAYS},
    {PROGRAM, FORBID, "fork vfork clone clone3 pipe pipe2",
     "start another process or thread, as system(\"pause\"), popen and fork do; remove that call",
     ALWAYS},
    {PROGRAM, FORBID, "execve execveat", "run another program", ALWAYS},
    {PROGRAM, FORBID, "socket socketpair connect bind listen accept accept4 sendto sendmsg",
     "use the network", ALWAYS},
    {PROGRAM, FORBID, "unlink unlinkat rename renameat renameat2 mkdir mkdirat rmdir link linkat "
                      "symlink symlinkat mknod mknodat truncate ftruncate fallocate memfd_create",
     "create, change or remove a file", ALWAYS},
    {PROGRAM, FORBID, "chmod fchmod fchmodat fchmodat2 chown fchown lchown fchownat utime utimes "
                      "futimesat utimensat setxattr lsetxattr fsetxattr removexattr lremovexattr "
                      "fremovexattr",
     "change a file's mode, owner, times or attributes", ALWAYS},
    {PROGRAM, FORBID, "prlimit64 setpriority sched_setaffinity sched_setscheduler ptrace "
                      "process_vm_readv process_vm_writev pidfd_open pidfd_send_signal "
                      "rt_sigqueueinfo rt_tgsigqueueinfo setsid setpgid",
     "inspect or control a process", ALWAYS},
    {PROGRAM, FORBID, "mount umount2 chroot pivot_root unshare setns setuid setgid reboot bpf "
                      "io_uring_setup userfaultfd perf_event_open keyctl add_key seccomp shmget "
                      "msgget semget mq_open",
     "use a part of the operating system that a solution has no need of", ALWAYS},
};
// clang-format on
const size_t policy_length = COUNT(policy);

bool rule_applies(const struct rule *rule, enum confinement confinement) {
    return rule->confinements & 1U << confinement;
}

const struct rule *policy_fallback(const char *call, enum confinement confinement) {
    for (const struct rule *rule = policy; rule < policy + policy_length; rule++) {
        if (rule->ruling == ALLOW || rule->ruling == REFUSE || !rule_applies(rule, confinement))
            continue;
        AUTO_STRINGS struct strings calls = {0};
        strings_split(&calls, rule->calls, " ");
        if (strings_contain(&calls, call))
            return rule;
    }
    return NULL;
}
