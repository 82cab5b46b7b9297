// What a confined program may ask of the kernel. A call that no row names is denied with ENOSYS, so
// a newer C library falls back to an older call instead of failing a class. A call through another
// ABI (i386, x32) is always fatal. For a tool, whatever is not allowed is ENOSYS.
#include "sandbox/policy.h"

#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sched.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>

#define ALL 0
#define TOOL NOT(SUPERVISED)
#define RARE (SUPERVISED | UNFILTERED)

// clang-format off
#define IS(argument, value) {argument, SCMP_CMP_EQ, value, 0}
#define IS_NOT(argument, value) {argument, SCMP_CMP_NE, value, 0}
#define BELOW(argument, value) {argument, SCMP_CMP_LT, value, 0}
#define FROM(argument, value) {argument, SCMP_CMP_GE, value, 0}
// For an argument that is an int, of which the kernel ignores the upper half.
#define IS_INT(argument, value) {argument, SCMP_CMP_MASKED_EQ, UINT32_MAX, value}
#define MASKED(argument, mask, value) {argument, SCMP_CMP_MASKED_EQ, mask, value}
#define WHEN(...) 0, {__VA_ARGS__}
#define ALWAYS 0, {{0}}
#define WITH(error_number) error_number, {{0}}
// Two rows, since open and openat take their flags in different places.
#define OPENING(traits, ruling, reason, error_number, mask, flags) \
    {traits, ruling, WORDS("open"), reason, error_number, {MASKED(1, mask, flags)}}, \
    {traits, ruling, WORDS("openat"), reason, error_number, {MASKED(2, mask, flags)}}
// A socket's buffers keep their size, so that what they hold has a bound.
#define OPTION(ruling, option) \
    {TREE, ruling, WORDS("setsockopt"), "a common option", WHEN(IS(1, SOL_SOCKET), IS(2, option))}
// Another type would have the kernel load a rare protocol, such as DCCP.
#define BY_TYPE(family, type) \
    {NET, ALLOW, WORDS("socket"), "TCP or UDP", \
     WHEN(IS(0, family), MASKED(1, UINT32_MAX & ~(SOCK_NONBLOCK | SOCK_CLOEXEC), type), IS(2, 0))}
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

// With these, a task would be in another namespace, unseen by the tracer, or counted wrongly.
#define ODD_CLONE                                                                                  \
    (CLONE_NEWNS | CLONE_NEWCGROUP | CLONE_NEWUTS | CLONE_NEWIPC | CLONE_NEWUSER | CLONE_NEWPID |  \
     CLONE_NEWNET | CLONE_UNTRACED | CLONE_PTRACE | CLONE_PARENT)
#define MAP_KIND (MAP_SHARED | MAP_ANONYMOUS | MAP_HUGETLB)
#define NET (TREE | LOOPBACK)
#define TREE_RUN (TREE | SUPERVISED)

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

    // In a tree, the namespaces decide which files, processes and sockets there are. These rows
    // keep it from the rest of the kernel. The filter holds them all, so no two may fit one call.
    {TREE, ALLOW, WORDS("read", "write", "readv", "writev", "pread64", "pwrite64", "preadv", "pwritev",
                        "preadv2", "pwritev2", "lseek", "close", "close_range", "dup", "dup2", "dup3",
                        "pipe", "pipe2", "flock", "getdents", "getdents64", "poll", "ppoll", "select",
                        "pselect6", "epoll_create", "epoll_create1", "epoll_ctl", "epoll_wait",
                        "epoll_pwait", "epoll_pwait2", "eventfd", "eventfd2", "signalfd", "signalfd4",
                        "timerfd_create", "timerfd_settime", "timerfd_gettime", "sendfile",
                        "copy_file_range"),
     "descriptors", ALWAYS},
    {TREE, ALLOW, WORDS("open", "openat", "creat", "stat", "lstat", "fstat", "newfstatat", "statx",
                        "statfs", "fstatfs", "access", "faccessat", "faccessat2", "readlink",
                        "readlinkat", "getcwd", "chdir", "fchdir", "mkdir", "mkdirat", "rmdir",
                        "unlink", "unlinkat", "rename", "renameat", "renameat2", "link", "linkat",
                        "symlink", "symlinkat", "mknod", "mknodat", "truncate", "ftruncate", "umask",
                        "chmod", "fchmod", "fchmodat", "chown", "fchown", "lchown", "fchownat", "utime",
                        "utimes", "futimesat", "utimensat", "fsync", "fdatasync", "msync"),
     "its own file system", ALWAYS},
    {TREE, REFUSE, WORDS("fallocate", "getxattr", "lgetxattr", "fgetxattr", "listxattr", "llistxattr",
                         "flistxattr", "setxattr", "lsetxattr", "fsetxattr", "removexattr",
                         "lremovexattr", "fremovexattr"),
     "as on a simpler file system", WITH(EOPNOTSUPP)},
    {TREE, REFUSE, WORDS("splice", "tee"), "grep and cat then read instead", WITH(EINVAL)},
    {TREE, REFUSE, WORDS("sync", "syncfs", "fadvise64", "mlock", "munlock"),
     "the disk and the memory are shared", WITH(0)},
    {TREE, ALLOW, WORDS("fcntl"), "flags, copies, locks and SIGIO", WHEN(BELOW(1, F_SETSIG))},
    {TREE, ALLOW, WORDS("fcntl"), "the newer locks", WHEN(MASKED(1, ~UINT64_C(3), F_OFD_GETLK))},
    {TREE, ALLOW, WORDS("fcntl"), "dup, by another name", WHEN(IS(1, F_DUPFD_CLOEXEC))},
    {TREE, ALLOW, WORDS("fcntl"), "a pipe's size, which it cannot raise", WHEN(IS(1, F_GETPIPE_SZ))},
    {TREE, ALLOW, WORDS("ioctl"), "how much input is left", WHEN(IS(1, FIONREAD))},
    {TREE, ALLOW, WORDS("ioctl"), "O_NONBLOCK, by another name", WHEN(IS(1, FIONBIO))},
    {TREE, REFUSE, WORDS("ioctl"), "isatty and its kin: there is no terminal", ENOTTY,
     {BELOW(1, FIONREAD)}},
    {TREE, REFUSE, WORDS("ioctl"), "the same, and every other device", ENOTTY, {FROM(1, FIOASYNC)}},
    {TREE, ALLOW, WORDS("ioctl"), "close-on-exec flags", WHEN(IS(1, FIOCLEX))},
    {TREE, ALLOW, WORDS("ioctl"), "close-on-exec flags", WHEN(IS(1, FIONCLEX))},
    {TREE, ALLOW, WORDS("brk", "munmap", "mprotect", "madvise", "futex", "arch_prctl", "rseq",
                        "set_tid_address", "set_robust_list", "getrandom", "exit", "exit_group"),
     "its own memory, and the C library's start-up and locks", ALWAYS},
    {TREE, ALLOW, WORDS("mmap"), "a library", WHEN(MASKED(3, MAP_KIND, 0))},
    {TREE, ALLOW, WORDS("mmap"), "smaller than any block that malloc maps",
     WHEN(MASKED(3, MAP_KIND, MAP_ANONYMOUS), BELOW(1, 128 * KIB))},
    {TREE, WATCH_MEMORY, WORDS("mmap"), "a large block",
     WHEN(MASKED(3, MAP_KIND, MAP_ANONYMOUS), FROM(1, 128 * KIB))},
    {TREE, WATCH_MEMORY, WORDS("mmap"), "shared memory",
     WHEN(MASKED(3, MAP_SHARED | MAP_HUGETLB, MAP_SHARED))},
    {TREE, WATCH_MEMORY, WORDS("mremap"), "a large block", ALWAYS},
    {TREE, ALLOW, WORDS("shmget", "shmat", "shmdt", "shmctl", "msgget", "msgsnd", "msgrcv", "msgctl",
                        "semget", "semop", "semtimedop", "semctl", "mq_open", "mq_unlink",
                        "mq_timedsend", "mq_timedreceive", "mq_getsetattr"),
     "its own namespace's, which count as memory", ALWAYS},
    {TREE, ALLOW, WORDS("rt_sigaction", "rt_sigprocmask", "rt_sigreturn", "rt_sigsuspend",
                        "rt_sigpending", "rt_sigtimedwait", "sigaltstack", "getitimer",
                        "timer_settime", "timer_gettime", "timer_getoverrun", "timer_delete", "pause",
                        "restart_syscall", "nanosleep", "clock_nanosleep", "sched_yield", "wait4",
                        "waitid", "setpgid", "setsid", "pidfd_open"),
     "signals, timers, waiting and job control", ALWAYS},
    {TREE, WATCH_TIMER, WORDS("alarm"), "a signal to come", WHEN(IS_NOT(0, 0))},
    {TREE, ALLOW, WORDS("alarm"), "none to come", WHEN(IS(0, 0))},
    {TREE, WATCH_TIMER, WORDS("setitimer", "timer_create"), "a signal to come", ALWAYS},
    {TREE, WATCH_SIGNAL, WORDS("kill", "tkill", "tgkill", "rt_sigqueueinfo", "rt_tgsigqueueinfo"),
     "its own processes, and unlike a kill from outside", ALWAYS},
    {TREE, WATCH_SIGNAL, WORDS("prctl"), "a kill to come", WHEN(IS(0, PR_SET_PDEATHSIG))},
    {TREE, WATCH_SIGNAL, WORDS("setrlimit"), "a lower limit may kill", ALWAYS},
    {TREE, WATCH_SIGNAL, WORDS("prlimit64"), "the same", WHEN(IS(0, 0), IS(1, RLIMIT_CPU))},
    {TREE, ALLOW, WORDS("prlimit64"), "its own limits, and not init's",
     WHEN(IS(0, 0), IS_NOT(1, RLIMIT_CPU))},
    {TREE, ALLOW, WORDS("prctl"), "a thread's name", WHEN(IS(0, PR_SET_NAME))},
    {TREE, ALLOW, WORDS("prctl"), "a thread's name", WHEN(IS(0, PR_GET_NAME))},
    {TREE, ALLOW, WORDS("personality"), "a sanitizer asks", WHEN(IS_INT(0, UINT32_MAX))},
    {TREE, ALLOW, WORDS("clock_gettime", "clock_getres", "gettimeofday", "time", "times", "getrusage",
                        "getpid", "gettid", "getppid", "getuid", "geteuid", "getgid", "getegid",
                        "getresuid", "getresgid", "getgroups", "getpgrp", "getpgid", "getsid", "getcpu",
                        "uname", "sysinfo", "getrlimit", "getpriority",
                        "sched_getparam", "sched_getscheduler", "sched_get_priority_min",
                        "sched_get_priority_max"),
     "harmless facts", ALWAYS},
    {TREE, WATCH_CPUS, WORDS("sched_getaffinity"), "nproc counts the processors so", ALWAYS},
    {TREE, ALLOW, WORDS("setuid", "setgid", "setreuid", "setregid", "setresuid", "setresgid"),
     "posix_spawn resets these; the namespace has only one of each", ALWAYS},
    {TREE, REFUSE, WORDS("setpriority", "sched_setaffinity"),
     "how the processors are shared is the host's affair", WITH(0)},
    {TREE_RUN, REFUSE, WORDS("clone3", "fchmodat2", "openat2", "membarrier", "get_mempolicy",
                             "set_mempolicy", "capget"),
     "the libraries try these, and have other ways; clone3 hides its flags", WITH(ENOSYS)},
    {TREE, REFUSE, WORDS("prctl"), "libcap asks as it loads", EINVAL, {IS(0, PR_CAPBSET_READ)}},
    {TREE | CLONES, ALLOW, WORDS("clone"), "a thread",
     WHEN(MASKED(0, ODD_CLONE | CLONE_THREAD | CLONE_FILES, CLONE_THREAD | CLONE_FILES))},
    {TREE | FORKS, ALLOW, WORDS("clone"), "fork",
     WHEN(MASKED(0, ODD_CLONE | CLONE_VM | CSIGNAL, SIGCHLD))},
    {TREE | FORKS, ALLOW, WORDS("clone"), "posix_spawn",
     WHEN(MASKED(0, ODD_CLONE | CLONE_THREAD | CLONE_VM | CLONE_VFORK | CSIGNAL,
                 CLONE_VM | CLONE_VFORK | SIGCHLD))},
    {TREE | FORKS, ALLOW, WORDS("fork", "vfork", "execve", "execveat"), "other programs", ALWAYS},
    {TREE, ALLOW, WORDS("socket", "socketpair"), "among its own processes", WHEN(IS(0, AF_UNIX))},
    {NET, ALLOW, WORDS("socket"), "TCP", WHEN(IS(0, AF_INET), IS(2, IPPROTO_TCP))},
    {NET, ALLOW, WORDS("socket"), "TCP", WHEN(IS(0, AF_INET6), IS(2, IPPROTO_TCP))},
    {NET, ALLOW, WORDS("socket"), "UDP", WHEN(IS(0, AF_INET), IS(2, IPPROTO_UDP))},
    {NET, ALLOW, WORDS("socket"), "UDP", WHEN(IS(0, AF_INET6), IS(2, IPPROTO_UDP))},
    BY_TYPE(AF_INET, SOCK_STREAM), BY_TYPE(AF_INET6, SOCK_STREAM),
    BY_TYPE(AF_INET, SOCK_DGRAM), BY_TYPE(AF_INET6, SOCK_DGRAM),
    {TREE, REFUSE, WORDS("socket"), "getaddrinfo asks for the interfaces, and does without",
     EAFNOSUPPORT, {IS(0, AF_NETLINK)}},
    {TREE, ALLOW, WORDS("bind", "listen", "accept", "accept4", "connect", "shutdown", "sendto",
                        "recvfrom", "sendmsg", "recvmsg", "sendmmsg", "recvmmsg", "getsockname",
                        "getpeername", "getsockopt"),
     "the sockets that it has", ALWAYS},
    OPTION(ALLOW, SO_REUSEADDR), OPTION(ALLOW, SO_REUSEPORT), OPTION(ALLOW, SO_KEEPALIVE),
    OPTION(ALLOW, SO_LINGER), OPTION(ALLOW, SO_BROADCAST), OPTION(ALLOW, SO_OOBINLINE),
    OPTION(ALLOW, SO_RCVTIMEO), OPTION(ALLOW, SO_SNDTIMEO), OPTION(ALLOW, SO_PASSCRED),
    OPTION(ALLOW, SO_RCVLOWAT), OPTION(REFUSE, SO_SNDBUF), OPTION(REFUSE, SO_RCVBUF),
    {NET, ALLOW, WORDS("setsockopt"), "such as TCP_NODELAY", WHEN(IS(1, IPPROTO_TCP), BELOW(2, TCP_CONGESTION))},
    {NET, ALLOW, WORDS("setsockopt"), "such as IP_TTL", WHEN(IS(1, IPPROTO_IP), BELOW(2, IP_HDRINCL))},
    {NET, ALLOW, WORDS("setsockopt"), "one socket for both kinds of address",
     WHEN(IS(1, IPPROTO_IPV6), IS(2, IPV6_V6ONLY))},
    {TREE_RUN | NOT(LOOPBACK), FORBID, WORDS("socket"), "use the network", WHEN(IS(0, AF_INET))},
    {TREE_RUN | NOT(LOOPBACK), FORBID, WORDS("socket"), "use the network", WHEN(IS(0, AF_INET6))},
    {TREE_RUN | NOT(CLONES), FORBID, WORDS("clone"),
     "start a thread, as pthread_create and std::thread do; this problem does not allow threads",
     WHEN(MASKED(0, CLONE_THREAD, CLONE_THREAD))},
    {TREE | NOT(FORKS), FORBID, WORDS("clone"),
     "start another process, as system, popen and fork do; this problem does not allow that",
     WHEN(MASKED(0, CLONE_THREAD, 0))},
    {TREE | NOT(FORKS), FORBID, WORDS("fork", "vfork", "execve", "execveat"),
     "start another program; this problem does not allow that", ALWAYS},
    {TREE_RUN, FORBID, WORDS("mount", "umount2", "chroot", "pivot_root", "unshare", "setns", "reboot",
                             "bpf", "userfaultfd", "perf_event_open", "keyctl", "add_key", "ptrace",
                             "process_vm_readv", "process_vm_writev", "open_by_handle_at"),
     "use a part of the operating system that a solution has no need of", ALWAYS},
};
// clang-format on
const size_t policy_length = COUNT(policy);

unsigned policy_traits(const struct profile *profile, bool has_folder) {
    unsigned traits = profile->is_tool ? 0 : SUPERVISED;
    const struct allowances may = profile->may;
    if (needs_tree(may))
        return traits | TREE | (may.processes ? FORKS | CLONES : 0) | (may.threads ? CLONES : 0) |
               (may.loopback ? LOOPBACK : 0);
    if (profile->reads_files)
        traits |= READS | LOADS;
    if (has_folder)
        traits |= READS | WRITES;
    if (may.threads)
        traits |= THREADS;
    return traits;
}

bool rule_applies(const struct rule *rule, unsigned traits) {
    unsigned lacked = ~traits % TRAIT_COMBINATIONS;
    return (rule->traits & TREE) == (traits & TREE) &&
           (rule->traits & (traits | NOT(lacked) | UNFILTERED)) == rule->traits;
}

bool rule_is_settled(const struct rule *rule) {
    return (rule->ruling == ALLOW || rule->ruling == REFUSE) && !(rule->traits & UNFILTERED);
}
