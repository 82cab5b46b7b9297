#include "sandbox/tree/tree.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <unistd.h>

#include "base/files.h"

enum {
    // When the first process has ended, the others may use this much time to end or fall asleep.
    GRACE_MS = 100,
    // The kernel does not tell what these hold, so each counts as full, beyond an ordinary number.
    FREE_PIPES = 128,
    PIPE_BYTES = 64 * KIB,
    FREE_SOCKETS = 128,
    SOCKET_BYTES = 256 * KIB,
    IPC_OBJECT_BYTES = MIB,
    FREE_CONNECTIONS = 8, // what TCP holds is slow to find out
    SAMPLES_PER_SEARCH = 8,
    SMALL_SHARED_BYTES = MIB,
};

// False if it was there already.
static bool add_once(int64_t **numbers, size_t *count, int64_t number) {
    for (size_t i = *count; i > 0; i--)
        if ((*numbers)[i - 1] == number)
            return false;
    *PUSH(*numbers, *count) = number;
    return true;
}

int usage_count_living(const struct tracer *tracer) {
    int count = 0;
    for (size_t i = 0; i < tracer->task_count; i++)
        count += !tracer->tasks[i].is_unborn && task_is_living(tracer->tasks[i].id);
    return count;
}

int usage_count_left_behind(const struct tracer *tracer) {
    AUTO_FREE int64_t *processes = NULL;
    size_t count = 0;
    for (const struct tracee *task = tracer->tasks; task < tracer->tasks + tracer->task_count;
         task++)
        if ((task->is_orphan || !tracer->program_inode) && task_is_living(task->id))
            add_once(&processes, &count, task->process);
    return (int)count;
}

static double total_cpu_ms(const struct tracer *tracer) {
    double total = tracer->ended_cpu_ms;
    for (size_t i = 0; i < tracer->task_count; i++)
        if (tracer->tasks[i].id == tracer->tasks[i].process)
            total += proc_cpu_ms(tracer->tasks[i].id);
    return total;
}

double tree_cpu_ms(const struct watch *watch) {
    const struct tracer *tracer = watch->child.tracer;
    return tracer->first_has_ended ? watch->result->outcome.cpu_ms : total_cpu_ms(tracer);
}

static void measure_files(const struct tracer *tracer, int64_t *bytes, int64_t *files) {
    struct statfs disk = {0};
    fstatfs(tracer->gifts[GIFT_FOLDER], &disk);
    *bytes = (int64_t)(disk.f_blocks - disk.f_bfree) * disk.f_bsize;
    *files = (int64_t)(disk.f_files - disk.f_ffree);
}

void usage_start(struct tracer *tracer) {
    measure_files(tracer, &tracer->given_bytes, &tracer->given_files);
}

bool tree_folder_is_over(const struct watch *watch) {
    const struct tracer *tracer = watch->child.tracer;
    const struct limits *limits = &watch->request->limits;
    int64_t bytes, files;
    measure_files(tracer, &bytes, &files);
    bytes -= tracer->given_bytes;
    files -= tracer->given_files;
    // Each file is rounded up to whole pages.
    return files > limits->folder_files ||
           bytes > limits->folder_bytes + MAX(files, 0) * getpagesize();
}

void usage_note_shared(struct tracer *tracer, pid_t task, int descriptor, int64_t bytes) {
    struct shared_sizes *shared = &tracer->shared;
    AUTO_FREE char *path = xformat("/proc/%d/fd/%d", task, descriptor);
    struct stat status;
    shared->total = MIN(shared->total + bytes, INT64_MAX / 2);
    // Another thread may yet put /dev/zero in the place of the file.
    if (descriptor >= 0 && stat(path, &status) == 0 && S_ISREG(status.st_mode)) {
        shared->largest_file = MAX(shared->largest_file, bytes);
        return;
    }
    shared->count = MIN(shared->count + 1, MAX_SHARED_SIZES);
    for (size_t i = 0; i < shared->count; i++) {
        int64_t smaller = MIN(bytes, shared->largest[i]);
        shared->largest[i] = MAX(bytes, shared->largest[i]);
        bytes = smaller;
    }
}

// One living task for each address space.
struct spaces {
    int64_t *tasks;
    size_t count;
};

static struct lines proc_lines(int64_t id, const char *name) {
    AUTO_FREE char *path = xformat("/proc/%d/%s", (int)id, name);
    return lines_open(path);
}

// A shared block keeps its pages while any part of it is mapped, and no count shows those. So the
// blocks that are still mapped are taken to be the largest that were made, and to be full.
static int64_t shared_bytes(const struct shared_sizes *shared, const struct spaces *spaces) {
    if (shared->total < SMALL_SHARED_BYTES)
        return 0;
    AUTO_FREE int64_t *blocks = NULL;
    size_t count = 0;
    for (size_t i = 0; i < spaces->count; i++) {
        AUTO_LINES struct lines maps = proc_lines(spaces->tasks[i], "maps");
        long long inode;
        while (lines_next(&maps))
            if (ends_with(maps.line.data, " /dev/zero (deleted)\n") &&
                sscanf(maps.line.data, "%*s %*s %*s %*s %lld", &inode) == 1)
                add_once(&blocks, &count, inode);
    }
    int64_t bytes = 0, other = MAX(shared->largest_file, shared->largest[MAX_SHARED_SIZES - 1]);
    for (size_t i = 0; i < count && bytes < shared->total; i++)
        bytes += i < shared->count ? shared->largest[i] : other;
    return bytes;
}

// 0 if it is no pipe. Only root may see what kind of file an undumpable process holds, so there
// each is taken for a pipe.
static int64_t pipe_inode(pid_t id, const char *descriptor) {
    AUTO_FREE char *path = xformat("/proc/%d/fd/%s", id, descriptor);
    struct stat status;
    if (stat(path, &status) == 0)
        return S_ISFIFO(status.st_mode) ? (int64_t)status.st_ino : 0;
    AUTO_FREE char *name = xformat("fdinfo/%s", descriptor);
    char text[256];
    proc_read(id, name, text, sizeof text);
    return proc_field(text, "\nino:");
}

static int64_t pipe_bytes(const struct spaces *spaces) {
    AUTO_FREE int64_t *pipes = NULL;
    size_t count = 0;
    for (size_t i = 0; i < spaces->count; i++) {
        AUTO_FREE char *folder = xformat("/proc/%d/fdinfo", (int)spaces->tasks[i]);
        AUTO_STRINGS struct strings names = {0};
        list_folder(folder, &names);
        for (size_t j = 0; j < names.count; j++) {
            int64_t inode = pipe_inode((pid_t)spaces->tasks[i], names.items[j]);
            if (inode)
                add_once(&pipes, &count, inode);
        }
    }
    return MAX((int64_t)count - FREE_PIPES, 0) * PIPE_BYTES;
}

static int64_t queued_bytes(int64_t id, const char *table) {
    AUTO_LINES struct lines sockets = proc_lines(id, table);
    int64_t bytes = 0;
    unsigned unsent, unread;
    while (lines_next(&sockets))
        if (sscanf(sockets.line.data, "%*s %*s %*s %*s %x:%x", &unsent, &unread) == 2)
            bytes += (int64_t)unsent + unread;
    return bytes;
}

// These counts are the namespace's, so they take in sockets that no process holds.
static int64_t socket_bytes(int64_t id) {
    char four[512], six[512];
    proc_read((pid_t)id, "net/sockstat", four, sizeof four);
    proc_read((pid_t)id, "net/sockstat6", six, sizeof six);
    int64_t connections = proc_field(four, "TCP: inuse") + proc_field(six, "TCP6: inuse");
    int64_t others = proc_field(four, "sockets: used") - connections;
    int64_t bytes = MAX(others - FREE_SOCKETS, 0) * SOCKET_BYTES;
    if (connections > FREE_CONNECTIONS)
        bytes += queued_bytes(id, "net/tcp") + queued_bytes(id, "net/tcp6");
    return bytes;
}

static int64_t ipc_bytes(const struct tracer *tracer) {
    int64_t bytes = 0;
    for (int gift = GIFT_SEGMENTS; gift <= GIFT_SEMAPHORES; gift++) {
        lseek(tracer->gifts[gift], 0, SEEK_SET);
        AUTO_LINES struct lines table = {.file = fdopen(dup(tracer->gifts[gift]), "r")};
        long long size;
        while (lines_next(&table))
            if (sscanf(table.line.data, "%*d %*d %*o %lld", &size) == 1)
                bytes += gift == GIFT_SEGMENTS ? MIN(size, INT64_C(1) << 40) : IPC_OBJECT_BYTES;
    }
    return bytes;
}

// What the kernel holds for the tree, outside any one process.
static int64_t common_bytes(struct tracer *tracer, const struct spaces *spaces) {
    if (!spaces->count)
        return 0;
    if (++tracer->samples % SAMPLES_PER_SEARCH == 0)
        tracer->pipe_bytes = pipe_bytes(spaces);
    return tracer->pipe_bytes + shared_bytes(&tracer->shared, spaces) +
           socket_bytes(spaces->tasks[0]) + ipc_bytes(tracer);
}

// A page that a fork left in several processes counts once. This is slow to find out. A process
// that ends or calls exec meanwhile has passed its share to those that were read after it.
static int64_t fair_bytes(const struct spaces *spaces) {
    AUTO_FREE int64_t *shares = xcalloc(spaces->count, sizeof *shares);
    for (size_t i = 0; i < spaces->count; i++) {
        char text[2 * KIB];
        proc_read((pid_t)spaces->tasks[i], "smaps_rollup", text, sizeof text);
        // One that does not tell its share is charged in full.
        shares[i] = strstr(text, "\nPss_Anon:") ? proc_field(text, "\nPss_Anon:") : INT64_MAX;
    }
    int64_t bytes = 0;
    for (size_t i = 0; i < spaces->count; i++) {
        int64_t kept = task_number((pid_t)spaces->tasks[i], "\nRssAnon:");
        bytes += MIN(shares[i], kept) * KIB;
    }
    return bytes;
}

static bool is_lending(const struct tracer *tracer, pid_t id) {
    for (size_t i = 0; i < tracer->task_count; i++)
        if (tracer->tasks[i].lender == id)
            return true;
    return false;
}

// One that waits for the disk, or for the supervisor, is not asleep by its own choice.
static bool is_asleep(const struct tracer *tracer, const struct tracee *task, const char *status) {
    const char *field = strstr(status, "\nState:\t");
    int state = field ? field[strlen("\nState:\t")] : 'Z';
    if (state == 'D')
        return is_lending(tracer, task->id);
    return state == 't' ? task->is_stopped || task->is_held : state != 'R';
}

static bool borrows_memory(const struct tracer *tracer, const struct tracee *task) {
    return tracer_find(tracer, task->lender) && task_number(task->lender, "\nVmSize:") > 0;
}

struct proc_status tree_sample(struct watch *watch) {
    tracer_make_room(watch);
    struct tracer *tracer = watch->child.tracer;
    struct outcome *outcome = &watch->result->outcome;
    struct proc_status total = {.known = true, .asleep = true};
    struct spaces spaces = {0};
    AUTO_FREE int64_t *processes = NULL;
    size_t process_count = 0;
    int64_t own_bytes = 0, library_bytes = 0;
    for (const struct tracee *task = tracer->tasks; task < tracer->tasks + tracer->task_count;
         task++) {
        char status[PROC_STATUS_BYTES];
        proc_read(task->id, "status", status, sizeof status);
        total.asleep &= is_asleep(tracer, task, status);
        // A process whose first thread has ended shows its memory only through the others.
        if (!strstr(status, "\nRssAnon:") || borrows_memory(tracer, task) ||
            !add_once(&processes, &process_count, task->process))
            continue;
        *PUSH(spaces.tasks, spaces.count) = task->id;
        own_bytes += proc_field(status, "\nRssAnon:") * KIB;
        library_bytes = MAX(library_bytes, proc_field(status, "\nRssFile:") * KIB);
        total.page_table_bytes += proc_field(status, "\nVmPTE:") * KIB;
    }
    int64_t rest = library_bytes + common_bytes(tracer, &spaces);
    if (spaces.count > 1 &&
        own_bytes + rest + total.page_table_bytes > watch->request->limits.memory_bytes / 2)
        own_bytes = fair_bytes(&spaces);
    free(spaces.tasks);
    total.resident_bytes = own_bytes + rest;
    outcome->peak_kib = MAX(outcome->peak_kib, total.resident_bytes / KIB);
    if (tracer->first_has_ended &&
        (total.asleep || total_cpu_ms(tracer) > outcome->cpu_ms + GRACE_MS)) {
        tracer->has_settled = true;
        raise(SIGCHLD); // The monitor then reaps.
    }
    return total;
}
