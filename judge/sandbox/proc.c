#include "sandbox/internal.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <seccomp.h>
#include <stdio.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

#include "base/strings.h"

static bool read_entry(pid_t pid, const char *name, char *text, size_t size) {
    char path[48];
    snprintf(path, sizeof path, "/proc/%d/%s", pid, name);
    AUTO_CLOSE int file = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t got = file < 0 ? -1 : read(file, text, size - 1);
    text[MAX(got, 0)] = '\0';
    return got > 0;
}

// A process that has ended has no such fields, and counts as 0.
static int64_t field_bytes(const char *status, const char *label) {
    const char *field = strstr(status, label);
    return field ? strtoll(field + strlen(label), NULL, 10) * KIB : 0;
}

struct proc_status proc_status(pid_t pid) {
    char text[16 * KIB]; // A long list of groups may come before the sizes.
    if (!read_entry(pid, "status", text, sizeof text))
        return (struct proc_status){0};
    return (struct proc_status){
        .known = true,
        .asleep = strstr(text, "\nState:\tS") || strstr(text, "\nState:\tT"),
        .mapped_bytes = field_bytes(text, "\nVmSize:"),
        .resident_bytes = field_bytes(text, "\nVmRSS:"),
        .page_table_bytes = field_bytes(text, "\nVmPTE:"),
    };
}

enum activity proc_activity(pid_t pid) {
    char text[256];
    if (!read_entry(pid, "syscall", text, sizeof text))
        return ACTIVITY_POLLING;
    int number;
    unsigned long long first;
    if (sscanf(text, "%d %llx", &number, &first) != 2)
        return ACTIVITY_RUNNING;
    AUTO_FREE char *call = seccomp_syscall_resolve_num_arch(SCMP_ARCH_NATIVE, number);
    if (!call)
        return ACTIVITY_SLEEPING;
    if (is_one_of(call, WORDS("read", "readv")))
        return ACTIVITY_READING;
    if (is_one_of(call, WORDS("write", "writev")))
        return ACTIVITY_WRITING;
    // With no descriptors to watch, these are one more way to sleep.
    if (is_one_of(call, WORDS("poll", "ppoll", "select", "pselect6")) && first != 0)
        return ACTIVITY_POLLING;
    return ACTIVITY_SLEEPING;
}

double proc_cpu_ms(pid_t pid) {
    clockid_t clock;
    struct timespec used;
    if (clock_getcpuclockid(pid, &clock) != 0 || clock_gettime(clock, &used) != 0)
        return 0;
    return (double)used.tv_sec * 1e3 + (double)used.tv_nsec / 1e6;
}

int proc_read_string(pid_t pid, uint64_t address, char *string, size_t size) {
    const struct iovec here = {.iov_base = string, .iov_len = size};
    const struct iovec there = {.iov_base = (void *)address, .iov_len = size};
    // The copy stops short at a page that is not mapped.
    ssize_t got = process_vm_readv(pid, &here, 1, &there, 1, 0);
    if (got < 0)
        return errno;
    return memchr(string, '\0', got) ? 0 : ENAMETOOLONG;
}

void proc_set_bits(pid_t pid, uint64_t address, unsigned long bits) {
    unsigned long word;
    const struct iovec here = {.iov_base = &word, .iov_len = sizeof word};
    const struct iovec there = {.iov_base = (void *)address, .iov_len = sizeof word};
    if (process_vm_readv(pid, &here, 1, &there, 1, 0) != sizeof word || (word & bits) == bits)
        return;
    word |= bits;
    process_vm_writev(pid, &here, 1, &there, 1, 0);
}

char *proc_path(pid_t pid, int descriptor) {
    AUTO_FREE char *link = descriptor == AT_FDCWD ? xformat("/proc/%d/cwd", pid)
                                                  : xformat("/proc/%d/fd/%d", pid, descriptor);
    char path[PATH_MAX];
    ssize_t length = readlink(link, path, sizeof path);
    return length > 0 && length < PATH_MAX ? xstrndup(path, length) : NULL;
}
