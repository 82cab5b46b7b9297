// What a confined program may ask of the kernel. A call that no row names is denied with ENOSYS, so
// a newer C library falls back to an older call instead of failing a class. A call through another
// ABI (i386, x32) is always fatal. For a tool, whatever is not allowed is ENOSYS.
#include "sandbox/policy.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>

#define ALL 0
#define TOOL NOT(SUPERVISED)
#define RARE (SUPERVISED | UNFILTERED)

// clang-format off
#define IS(argument, value) {argument, SCMP_CMP_EQ, value, 0}
#define IS_NOT(argument, value) {argument, SCMP_CMP_NE, value, 0}
#define BELOW(argument, value) {argument, SCMP_CMP_LT, value, 0}
#define MASKED(argument, mask, value) {argument, SCMP_CMP_MASKED_EQ, mask, value}
#define WHEN(...) 0, {__VA_ARGS__}
#define ALWAYS 0, {{0}}
#define WITH(error_number) error_number, {{0}}
// Two rows, since open and openat take their flags in different places.
#define OPENING(traits, ruling, reason, error_number, mask, flags) \
    {traits, ruling, WORDS("open"), reason, error_number, {MASKED(1, mask, flags)}}, \
    {traits, ruling, WORDS("openat"), reason, error_number, {MASKED(2, mask, flags)}}
// clang-format on

#define LAUNCH_KEY ((uint64_t)PLACEHOLDER_KEY_HIGH << 32 | PLACEHOLDER_KEY_LOW)
// Landlock does not see an open with O_PATH or with both bits of O_ACCMODE, nor, before ABI 3, the
// O_TRUNC of an open for reading. So no row allows these.
#define OPEN_MODE (O_ACCMODE | O_PATH)
#define OPEN_EFFECT (OPEN_MODE | O_CREAT | O_TRUNC)
// Exactly what pthread_create asks for. Such a thread shares all that the supervisor measures.
#define THREAD_FLAGS                                                                               \
    (CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND | CLONE_THREAD | CLONE_SYSVSEM |            \
     CLONE_SETTLS | CLONE_PARENT_SETTID | CLONE_CHILD_CLEARTID)
#define STATUS_CALLS                                                                               \
    WORDS("stat", "lstat", "newfstatat", "statx", "access", "faccessat", "faccessat2")

// clang-format off
const struct rule policy[] = {
    // Allowed.
    {ALL, ALLOW, WORDS("execveat"),
     "the launch itself: the unused sixth argument holds a random key that exec then wipes",
     WHEN(IS(5, LAUNCH_KEY))},
    {NOT(TYPED), ALLOW, WORDS("read", "readv"), "the descriptors it has", ALWAYS},
    {TYPED, WATCH_INPUT, WORDS("read", "readv"), "the same, once its line is there", ALWAYS},
    {NOT(TYPED), ALLOW, WORDS("lseek", "pread64"), "the descriptors it has", ALWAYS},
    {TYPED, WATCH_SEEK, WORDS("lseek", "pread64"), "the same, but for its terminal", ALWAYS},
    {ALL, ALLOW, WORDS("write", "writev", "pwrite64", "fstat", "close", "dup", "dup2", "dup3"),
     "the descriptors it has", ALWAYS},
    {ALL, ALLOW, WORDS("fcntl"), "fdopen reads a descriptor's mode", WHEN(IS(1, F_GETFL))},
    {RARE, ALLOW, WORDS("fcntl"), "fdopen turns appending on",
     WHEN(IS(1, F_SETFL), MASKED(2, O_ASYNC | O_DIRECT, 0))},
    {ALL, ALLOW, WORDS("fcntl"), "close-on-exec flags", WHEN(IS(1, F_GETFD))},
    {ALL, ALLOW, WORDS("fcntl"), "close-on-exec flags", WHEN(IS(1, F_SETFD))},
    {RARE, ALLOW, WORDS("fcntl"), "dup, by another name", WHEN(IS(1, F_DUPFD))},
    {ALL, ALLOW, WORDS("fcntl"), "dup, as Python spells it", WHEN(IS(1, F_DUPFD_CLOEXEC))},
    {RARE, ALLOW, WORDS("ioctl"), "how much input is left", WHEN(IS(1, FIONREAD))},
    {RARE, ALLOW, WORDS("preadv", "pwritev", "close_range"), "the descriptors it has", ALWAYS},
    {ALL, ALLOW, WORDS("brk", "munmap", "mprotect", "madvise"), "its own memory", ALWAYS},
    {SUPERVISED, ALLOW, WORDS("mmap"), "smaller than any block that malloc maps",
     WHEN(BELOW(1, 128 * KIB), MASKED(3, MAP_SHARED | MAP_ANONYMOUS, MAP_ANONYMOUS))},
    {ALL, ALLOW, WORDS("exit", "exit_group"), "ending", ALWAYS},
    {ALL, ALLOW, WORDS("arch_prctl", "set_tid_address", "set_robust_list", "rseq", "futex",
                       "getrandom"),
     "the C library's start-up and locks", ALWAYS},
    {ALL, ALLOW, WORDS("rt_sigprocmask", "rt_sigreturn", "rt_sigsuspend", "rt_sigpending",
                       "sigaltstack", "alarm", "setitimer", "getitimer", "pause",
                       "restart_syscall"),
     "its own signals and timers", ALWAYS},
    {RARE, ALLOW, WORDS("rt_sigtimedwait"), "sigwait", ALWAYS},
    {SUPERVISED | LOADS, ALLOW, WORDS("rt_sigaction"), "Python asks for each signal's handler",
     WHEN(IS(1, 0))},
    {ALL, ALLOW, WORDS("clock_gettime", "clock_getres", "gettimeofday", "time", "times",
                       "getrusage"),
     "reading clocks", ALWAYS},
    {ALL, ALLOW, WORDS("nanosleep", "clock_nanosleep", "poll", "ppoll", "select", "pselect6",
                       "sched_yield"),
     "sleeping, which the wall limit bounds", ALWAYS},
    {ALL, ALLOW, WORDS("getpid", "gettid", "getppid", "getuid", "geteuid", "getgid", "getegid",
                       "uname", "sysinfo", "getrlimit"),
     "harmless facts; qsort asks for the size of memory", ALWAYS},
    {RARE, ALLOW, WORDS("getresuid", "getresgid", "getgroups", "getpgrp", "getcwd", "getcpu",
                        "umask"),
     "facts about itself, and the mode of its own files", ALWAYS},
    {RARE, ALLOW, WORDS("getpgid", "getsid"), "facts about itself", WHEN(IS(0, 0))},
    {RARE | NOT(THREADS), ALLOW, WORDS("sched_getaffinity"), "sysconf counts the processors so",
     WHEN(IS(0, 0))},
    {RARE | NOT(THREADS), ALLOW, WORDS("sched_getaffinity"),
     "the same, as Python asks for its stack's size", WHEN(IS(0, PLACEHOLDER_PID))},
    {THREADS, ALLOW, WORDS("prctl"), "a thread's name", WHEN(IS(0, PR_SET_NAME))},
    {THREADS, ALLOW, WORDS("prctl"), "a thread's name", WHEN(IS(0, PR_GET_NAME))},
    {THREADS, ALLOW, WORDS("sched_get_priority_min", "sched_get_priority_max"),
     "a thread's attributes are checked against these", ALWAYS},
    {ALL, ALLOW, WORDS("prlimit64"), "reading its own limits", WHEN(IS(0, 0), IS(2, 0))},
    {READS, ALLOW, WORDS("getdents64"), "folders that Landlock let it open", ALWAYS},
    {TOOL, ALLOW, WORDS("readlink", "readlinkat", "getcwd", "umask"),
     "searching for headers, and writing what it made", ALWAYS},

    // Answered with an error that tells no lie, or with 0 where doing nothing is as good.
    {ALL, REFUSE, WORDS("ioctl"), "isatty: there is no terminal", ENOTTY, {IS_NOT(1, FIONREAD)}},
    {RARE, REFUSE, WORDS("wait4", "waitid"), "it has no children", WITH(ECHILD)},
    {NOT(READS), REFUSE, WORDS("newfstatat"),
     "stdio asks about its streams, but this also takes a path", ENOENT, {BELOW(0, STREAM_COUNT)}},
    {SUPERVISED | NOT(WRITES), REFUSE, WORDS("readlink", "readlinkat"),
     "start-up looks for the program's own path; nothing is a link", WITH(EINVAL)},
    {RARE, REFUSE, WORDS("fcntl"), "no other process wants its files", WHEN(IS(1, F_SETLK))},
    {RARE, REFUSE, WORDS("fcntl"), "no other process wants its files", WHEN(IS(1, F_SETLKW))},
    {RARE, REFUSE, WORDS("flock"), "no other process wants its files", WITH(0)},
    {UNFILTERED, REFUSE, WORDS("fsync", "fdatasync", "msync", "sync", "fadvise64"),
     "its files need not outlast the run, and the disk is shared", WITH(0)},
    {RARE, REFUSE, WORDS("clone3"), "its flags are out of the filter's sight, and clone will do",
     WITH(ENOSYS)},
    {THREADS, REFUSE, WORDS("sched_setaffinity"), "the host chooses the processors", WITH(0)},
    {RARE | LOADS, REFUSE, WORDS("epoll_create1", "sendfile", "copy_file_range", "statfs"),
     "Python's modules try these, and have other ways", WITH(ENOSYS)},

    // Allowed once the supervisor has looked. The first row that fits is the one that it uses.
    {ALL, WATCH_MEMORY, WORDS("mmap", "mremap"), "large or shared blocks, and files", ALWAYS},
    {SUPERVISED, WATCH_SIGNAL, WORDS("kill", "tkill", "tgkill"), "abort and raise",
     WHEN(IS(0, PLACEHOLDER_PID))},
    {THREADS, WATCH_SIGNAL, WORDS("rt_sigqueueinfo", "rt_tgsigqueueinfo"), "pthread_sigqueue",
     WHEN(IS(0, PLACEHOLDER_PID))},
    {THREADS, WATCH_THREAD, WORDS("clone"), "pthread_create", WHEN(IS(0, THREAD_FLAGS))},
    {THREADS, WATCH_CPUS, WORDS("sched_getaffinity"), "a program starts a thread for each",
     WITH(ENOSYS)},
    {ALL, WATCH_HANDLER, WORDS("rt_sigaction"), "a signal must not fail a call that waits here",
     ALWAYS},
    {SUPERVISED | READS, WATCH_MOVE, WORDS("chdir", "fchdir"), "Landlock holds in any folder",
     ALWAYS},
    {READS, WATCH_PATH, STATUS_CALLS, "Landlock does not limit these", ALWAYS},
    {SUPERVISED | WRITES, WATCH_PATH, WORDS("readlink", "readlinkat"),
     "realpath learns so whether a file exists", WITH(EINVAL)},
    {SUPERVISED, SUPPLY, WORDS("open", "openat"), "its streams by name, /dev/null, or a locale", ALWAYS},
    OPENING(READS, WATCH_READ, "reading; Landlock says which files", 0, OPEN_EFFECT, O_RDONLY),
    OPENING(WRITES, WATCH_FOLDER, "writing; Landlock says where", 0, OPEN_MODE, O_WRONLY),
    OPENING(WRITES, WATCH_FOLDER, "writing; Landlock says where", 0, OPEN_MODE, O_RDWR),
    OPENING(WRITES, WATCH_FOLDER, "creating; Landlock says where", 0, OPEN_EFFECT, O_CREAT),
    {WRITES, WATCH_FOLDER, WORDS("creat", "unlink", "unlinkat", "rename", "renameat", "ftruncate"),
     "its own files; Landlock says where", ALWAYS},
    {SUPERVISED | WRITES, WATCH_FOLDER, WORDS("mkdir", "mkdirat", "rmdir"),
     "Landlock denies these, but a folder that is there already gives EEXIST", ALWAYS},

    // Denied, and the program goes on. With 0, the call only seems to work.
    {NOT(READS), WATCH_PATH, STATUS_CALLS, "there are no files", WITH(ENOENT)},
    {NOT(READS), WATCH_PATH, WORDS("chdir"), "there are no folders", WITH(ENOENT)},
    OPENING(NOT(READS), WATCH_PATH, "the C library's way to look for a file, such as a time zone",
            ENOENT, UINT32_MAX, O_RDONLY | O_CLOEXEC),
    {ALL, DENY, WORDS("setrlimit"), "the limits are the judge's", WITH(EPERM)},
    {ALL, DENY, WORDS("prlimit64"), "the same, by its newer name",
     EPERM, {IS(0, 0), IS_NOT(1, RLIMIT_STACK), IS_NOT(2, 0)}},
    {SUPERVISED, DENY_STACK, WORDS("prlimit64"), "a contest habit, which seldom needs the stack",
     WHEN(IS(0, 0), IS(1, RLIMIT_STACK), IS_NOT(2, 0))},
    {THREADS, DENY, WORDS("sched_setscheduler", "sched_setparam"), "as for any ordinary user",
     WITH(EPERM)},
    {WRITES, DENY, WORDS("chmod", "fchmod", "fchmodat"),
     "the linker marks its output executable; Landlock cannot limit this", WITH(0)},

    // Fatal. Each reason completes "it tried to ...".
    {SUPERVISED | NOT(READS), FORBID, WORDS("open", "openat", "openat2", "creat"),
     "open a file, as fopen and freopen(\"in.txt\", ...) do; the judge supplies the input, and "
     "there are no files", ALWAYS},
    {SUPERVISED | NOT(WRITES), FORBID,
     WORDS("open", "openat", "creat", "unlink", "unlinkat", "rename", "renameat", "renameat2",
           "truncate", "ftruncate", "fallocate", "memfd_create"),
     "create, change or remove a file", ALWAYS},
    {SUPERVISED, FORBID, WORDS("open", "openat", "openat2", "open_by_handle_at", "renameat2",
                               "truncate", "fallocate", "memfd_create"),
     "handle a file in a way that is not allowed; fopen, open, ftruncate, rename and remove are",
     ALWAYS},
    {SUPERVISED, FORBID, WORDS("mkdir", "mkdirat", "rmdir", "link", "linkat", "symlink",
                               "symlinkat", "mknod", "mknodat"),
     "make or remove a folder, a link or a special file", ALWAYS},
    {SUPERVISED, FORBID, WORDS("chmod", "fchmod", "fchmodat", "fchmodat2", "chown", "fchown",
                               "lchown", "fchownat", "utime", "utimes", "futimesat", "utimensat",
                               "setxattr", "lsetxattr", "fsetxattr", "removexattr", "lremovexattr",
                               "fremovexattr"),
     "change a file's mode, owner, times or attributes", ALWAYS},
    {SUPERVISED | NOT(THREADS), FORBID, WORDS("clone"),
     "start a thread, as pthread_create and std::thread do; this problem does not allow threads",
     WHEN(MASKED(0, CLONE_THREAD, CLONE_THREAD))},
    {SUPERVISED, FORBID, WORDS("fork", "vfork", "clone"),
     "start another process, as system(\"pause\"), popen and fork do; remove that call", ALWAYS},
    {SUPERVISED, FORBID, WORDS("pipe", "pipe2"),
     "make a pipe, as pipe and popen do; pipes are not allowed here, so remove that call", ALWAYS},
    {SUPERVISED, FORBID, WORDS("execve", "execveat"), "run another program", ALWAYS},
    {SUPERVISED, FORBID, WORDS("socket", "socketpair", "connect", "bind", "listen", "accept",
                               "accept4", "sendto", "sendmsg"),
     "use the network", ALWAYS},
    {SUPERVISED, FORBID, WORDS("kill", "tkill", "tgkill"), "send a signal to another process",
     ALWAYS},
    {SUPERVISED, FORBID, WORDS("prlimit64", "setpriority", "sched_setaffinity",
                               "sched_setscheduler", "ptrace", "process_vm_readv",
                               "process_vm_writev", "pidfd_open", "pidfd_send_signal",
                               "rt_sigqueueinfo", "rt_tgsigqueueinfo", "setsid", "setpgid"),
     "inspect or control a process", ALWAYS},
    {SUPERVISED, FORBID, WORDS("mount", "umount2", "chroot", "pivot_root", "unshare", "setns",
                               "setuid", "setgid", "reboot", "bpf", "io_uring_setup", "userfaultfd",
                               "perf_event_open", "keyctl", "add_key", "seccomp", "shmget",
                               "msgget", "semget", "mq_open"),
     "use a part of the operating system that a solution has no need of", ALWAYS},
};
// clang-format on
const size_t policy_length = COUNT(policy);

unsigned policy_traits(const struct profile *profile, bool has_folder) {
    unsigned traits = profile->is_tool ? 0 : SUPERVISED;
    if (profile->reads_files)
        traits |= READS | LOADS;
    if (has_folder)
        traits |= READS | WRITES;
    if (profile->may.threads && !needs_tree(profile->may))
        traits |= THREADS;
    return traits;
}

bool rule_applies(const struct rule *rule, unsigned traits) {
    unsigned lacked = ~traits % TRAIT_COMBINATIONS;
    return (rule->traits & (traits | NOT(lacked) | UNFILTERED)) == rule->traits;
}

bool rule_is_settled(const struct rule *rule) {
    return (rule->ruling == ALLOW || rule->ruling == REFUSE) && !(rule->traits & UNFILTERED);
}
