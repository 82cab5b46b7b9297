// Process 1 of a tree. It fills the working folder, starts the first process and reaps orphans.
// When it ends, the kernel kills the rest. It reports nothing about them: the supervisor sees all
// that for itself. The Makefile links this statically, and the judge embeds the result.
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/seccomp.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/sendfile.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "plan.h"

static void require(bool succeeded, const char *action) {
    if (succeeded)
        return;
    fprintf(stderr, "cannot %s: %s\n", action, strerror(errno));
    _exit(1);
}

static void write_text(const char *path, const char *text) {
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL, 0444);
    require(file >= 0 && write(file, text, strlen(text)) >= 0 && close(file) == 0,
            "make a system file");
}

static void make_parents(char *name) {
    for (char *slash = strchr(name + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        require(mkdir(name, 0755) == 0 || errno == EEXIST, "make a folder");
        *slash = '/';
    }
}

static void unpack(void) {
    struct plan_file entry;
    char name[PATH_MAX];
    while (read(PLAN_FILES, &entry, sizeof entry) == sizeof entry) {
        require(entry.name_bytes <= sizeof name && read(PLAN_FILES, name, entry.name_bytes) > 1,
                "read a file's name");
        make_parents(name);
        if (name[entry.name_bytes - 2] == '/')
            continue;
        int file = open(name, O_WRONLY | O_CREAT | O_EXCL, entry.mode);
        require(file >= 0, "make a file in the working folder");
        for (int64_t left = entry.bytes, sent; left > 0; left -= sent) {
            sent = sendfile(file, PLAN_FILES, NULL, left);
            require(sent > 0, "fill a file in the working folder");
        }
        close(file);
    }
}

static void furnish(const struct plan *plan) {
    // This is where sysconf counts them.
    char processors[32], path[] = "/sys/devices/system/cpu/";
    snprintf(processors, sizeof processors, "0-%d\n", plan->processors - 1);
    make_parents(path);
    write_text("/sys/devices/system/cpu/online", processors);
    write_text("/sys/devices/system/cpu/possible", processors);
    write_text("/etc/passwd", "student:x:1000:1000::" PLAN_FOLDER ":/bin/sh\n");
    write_text("/etc/group", "student:x:1000:\n");
    write_text("/etc/hosts", "127.0.0.1 localhost judge\n::1 localhost\n");
    write_text("/etc/nsswitch.conf", "passwd: files\ngroup: files\nhosts: files\n");
    unpack();
    // A program that tries to write here should fail as it does anywhere else.
    static const char *const closed[] = {"/", "/etc", "/dev", "/usr"};
    for (size_t i = 0; i < sizeof closed / sizeof *closed; i++)
        chmod(closed[i], 0555);
}

// A kernel may have no System V objects, and then the table is empty.
static int open_table(const char *path) {
    int table = open(path, O_RDONLY | O_CLOEXEC);
    return table >= 0 ? table : open("/dev/null", O_RDONLY | O_CLOEXEC);
}

static void meet_supervisor(void) {
    const int gifts[GIFT_COUNT] = {
        [GIFT_FOLDER] = open(".", O_RDONLY | O_DIRECTORY | O_CLOEXEC),
        [GIFT_SEGMENTS] = open_table("/proc/sysvipc/shm"),
        [GIFT_QUEUES] = open_table("/proc/sysvipc/msg"),
        [GIFT_SEMAPHORES] = open_table("/proc/sysvipc/sem"),
    };
    char byte = 0;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof gifts)] = {0};
    struct msghdr message = {.msg_iov = &(struct iovec){.iov_base = &byte, .iov_len = 1},
                             .msg_iovlen = 1,
                             .msg_control = control,
                             .msg_controllen = sizeof control};
    struct cmsghdr *header = (struct cmsghdr *)control;
    *header = (struct cmsghdr){
        .cmsg_len = CMSG_LEN(sizeof gifts), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(CMSG_DATA(header), gifts, sizeof gifts);
    require(sendmsg(PLAN_CHANNEL, &message, 0) == 1 && read(PLAN_CHANNEL, &byte, 1) == 1,
            "reach the supervisor");
}

static char **take_words(char **text, unsigned count) {
    char **words = calloc(count + 1, sizeof *words);
    require(words, "read the plan");
    for (unsigned i = 0; i < count; i++, *text += strlen(*text) + 1)
        words[i] = *text;
    return words;
}

static bool confine(struct plan *plan) {
    for (int stream = 0; stream < PLAN_STREAM_COUNT; stream++)
        if (dup2(PLAN_STREAMS + stream, stream) < 0)
            return false;
    for (int descriptor = PLAN_CHANNEL; descriptor < PLAN_DESCRIPTORS; descriptor++)
        if (fcntl(descriptor, F_SETFD, FD_CLOEXEC) != 0)
            return false;
    for (unsigned i = 0; i < plan->limit_count; i++) {
        const struct rlimit limit = {plan->limits[i].value, plan->limits[i].value};
        if (setrlimit(plan->limits[i].resource, &limit) != 0)
            return false;
    }
    const struct sock_fprog filter = {plan->filter_length, plan->filter};
    if (syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, 0, &filter) != 0)
        return false;
    // Without the filter, this would be EFAULT.
    bool is_filtered = syscall(SYS_seccomp, SECCOMP_GET_ACTION_AVAIL, 0, NULL) && errno == ENOSYS;
    errno = ENOTSUP;
    return is_filtered;
}

static struct plan *read_plan(void) {
    struct stat status;
    require(fstat(PLAN_PLAN, &status) == 0, "find the plan");
    struct plan *plan = mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, PLAN_PLAN, 0);
    require(plan != MAP_FAILED, "read the plan");
    return plan;
}

static _Noreturn void start_first(struct plan *plan) {
    char *text = (char *)(plan + 1);
    char **arguments = take_words(&text, plan->argument_count);
    char **environment = take_words(&text, plan->variable_count);
    require(arguments[0], "find a command in the plan");
    // Init's own group counts as orphaned, and there SIGTSTP would stop nobody.
    require(setpgid(0, 0) == 0 && prctl(PR_SET_DUMPABLE, 1) == 0, "prepare the first process");
    meet_supervisor();
    if (confine(plan))
        execve(arguments[0], arguments, environment);
    int problem = errno;
    _exit(write(PLAN_CHANNEL, &problem, sizeof problem) < 0 ? 2 : 1);
}

int main(void) {
    // The others have the same user, and could otherwise rewrite this process, which has no filter.
    require(prctl(PR_SET_DUMPABLE, 0) == 0, "protect init");
    umask(022);
    struct plan *plan = read_plan();
    furnish(plan);
    pid_t first = fork();
    require(first >= 0, "start the first process");
    if (first == 0)
        start_first(plan);
    for (int descriptor = 0; descriptor < PLAN_DESCRIPTORS; descriptor++)
        close(descriptor);
    while (wait(NULL) > 0)
        continue;
    return 0;
}
