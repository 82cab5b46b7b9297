#include "sandbox/proc.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <seccomp.h>
#include <stdio.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

#include "base/strings.h"

bool proc_read(pid_t pid, const char *name, char *text, size_t size) {
    char path[48];
    snprintf(path, sizeof path, "/proc/%d/%s", pid, name);
    AUTO_CLOSE int file = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t got = file < 0 ? -1 : read(file, text, size - 1);
    text[MAX(got, 0)] = '\0';
    return got > 0;
}

int64_t proc_field(const char *text, const char *label) {
    const char *field = strstr(text, label);
    return field ? strtoll(field + strlen(label), NULL, 10) : 0;
}

static struct proc_status status_of_thread(pid_t pid) {
    char text[PROC_STATUS_BYTES];
    if (!proc_read(pid, "status", text, sizeof text))
        return (struct proc_status){0};
    return (struct proc_status){
        .known = true,
        .asleep = strstr(text, "\nState:\tS") || strstr(text, "\nState:\tT"),
        .threads = (int)proc_field(text, "\nThreads:"),
        .live = pid,
        .mapped_bytes = proc_field(text, "\nVmSize:") * KIB,
        .resident_bytes = proc_field(text, "\nVmRSS:") * KIB,
        .page_table_bytes = proc_field(text, "\nVmPTE:") * KIB,
    };
}

struct proc_status proc_status(pid_t pid) {
    struct proc_status status = status_of_thread(pid);
    if (status.threads <= 1 || (!status.asleep && status.mapped_bytes))
        return status;
    double cpu_ms = proc_cpu_ms(pid);
    AUTO_TASKS struct tasks tasks = tasks_list(pid);
    bool asleep = tasks.count && !tasks.ending;
    for (size_t i = 0; i < tasks.count; i++) {
        asleep &= tasks.items[i].asleep;
        if (status.mapped_bytes) // Otherwise the main thread has ended, and shows no memory.
            continue;
        const struct proc_status other = status_of_thread(tasks.items[i].id);
        if (other.mapped_bytes)
            status = other;
    }
    // Threads that take turns may each be asleep when looked at.
    status.asleep = asleep && proc_cpu_ms(pid) == cpu_ms;
    return status;
}

enum activity proc_thread_activity(pid_t pid) {
    char text[256];
    if (!proc_read(pid, "syscall", text, sizeof text))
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

// Threads that wait for the others have no say. One that sleeps beside one that reads is like a
// poll with a timeout.
enum activity proc_activity(pid_t pid) {
    AUTO_TASKS struct tasks tasks = tasks_list(pid);
    if (tasks.count <= 1)
        return proc_thread_activity(tasks.count ? tasks.items[0].id : pid);
    bool seen[ACTIVITY_COUNT] = {0};
    for (size_t i = 0; i < tasks.count; i++)
        if (!task_awaits_another(tasks.items[i].id))
            seen[proc_thread_activity(tasks.items[i].id)] = true;
    return joint_activity(seen);
}

enum activity joint_activity(const bool seen[ACTIVITY_COUNT]) {
    if (seen[ACTIVITY_RUNNING] || seen[ACTIVITY_WRITING])
        return seen[ACTIVITY_RUNNING] ? ACTIVITY_RUNNING : ACTIVITY_WRITING;
    if (seen[ACTIVITY_POLLING] || (seen[ACTIVITY_READING] && seen[ACTIVITY_SLEEPING]))
        return ACTIVITY_POLLING;
    return seen[ACTIVITY_READING] ? ACTIVITY_READING : ACTIVITY_SLEEPING;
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

int proc_write(pid_t pid, uint64_t address, const void *bytes, size_t size) {
    const struct iovec here = {.iov_base = (void *)bytes, .iov_len = size};
    const struct iovec there = {.iov_base = (void *)address, .iov_len = size};
    ssize_t put = process_vm_writev(pid, &here, 1, &there, 1, 0);
    return put < 0 ? errno : (size_t)put == size ? 0 : EFAULT;
}

void proc_set_bits(pid_t pid, uint64_t address, unsigned long bits) {
    unsigned long word;
    const struct iovec here = {.iov_base = &word, .iov_len = sizeof word};
    const struct iovec there = {.iov_base = (void *)address, .iov_len = sizeof word};
    if (process_vm_readv(pid, &here, 1, &there, 1, 0) != sizeof word || (word & bits) == bits)
        return;
    word |= bits;
    proc_write(pid, address, &word, sizeof word);
}

char *proc_path(pid_t pid, int descriptor) {
    AUTO_FREE char *link = descriptor == AT_FDCWD ? xformat("/proc/%d/cwd", pid)
                                                  : xformat("/proc/%d/fd/%d", pid, descriptor);
    char path[PATH_MAX];
    ssize_t length = readlink(link, path, sizeof path);
    return length > 0 && length < PATH_MAX ? xstrndup(path, length) : NULL;
}
