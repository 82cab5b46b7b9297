// What the kernel tells a supervisor about its running child.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/time.h>
#include <sys/types.h>

#include "base/memory.h"

// Room for /proc/ID/status, where a long list of groups may come before the sizes.
#define PROC_STATUS_BYTES (16 * KIB)

struct proc_status {
    bool known;  // false on a host without /proc
    bool asleep; // in every thread
    int threads; // with those that are ending
    pid_t live;  // one that has not ended, as the first may have; /proc knows its memory and files
    int64_t mapped_bytes, resident_bytes, page_table_bytes;
};

enum activity {
    ACTIVITY_RUNNING,  // or ready to
    ACTIVITY_SLEEPING, // by its own choice
    ACTIVITY_READING,
    ACTIVITY_WRITING,
    ACTIVITY_POLLING, // or asleep in a call that the host keeps secret
};
#define ACTIVITY_COUNT (ACTIVITY_POLLING + 1)

// Reads the start of a file of /proc/PID, as a string. A thread's id serves as a pid in all these.
bool proc_read(pid_t pid, const char *name, char *text, size_t size);
// The number after a label in such a text. A process that has ended has few fields, and gives 0.
int64_t proc_field(const char *text, const char *label);
struct proc_status proc_status(pid_t pid);
// For a process that proc_status has found asleep.
enum activity proc_activity(pid_t pid);
enum activity proc_thread_activity(pid_t id);
// What several do together, if each activity that is `seen` is that of one of them.
enum activity joint_activity(const bool seen[ACTIVITY_COUNT]);
double proc_cpu_ms(pid_t pid);
// Copies a string out of its memory. Returns 0 or an errno.
int proc_read_string(pid_t pid, uint64_t address, char *string, size_t size);
// The same, into its memory.
int proc_write(pid_t pid, uint64_t address, const void *bytes, size_t size);
// Sets bits of a word in its memory, if the host allows that.
void proc_set_bits(pid_t pid, uint64_t address, unsigned long bits);
// The path, free of links, of a descriptor of its, or of AT_FDCWD. NULL if that cannot be told.
char *proc_path(pid_t pid, int descriptor);

static inline double milliseconds(struct timeval time) {
    return (double)time.tv_sec * 1e3 + (double)time.tv_usec / 1e3;
}

// tasks.c: The same about each thread of a process.

struct task {
    pid_t id;
    bool asleep, is_ending, has_ended;
    unsigned long user_ticks; // the time that its own code has run
};

struct tasks {
    struct task *items; // those that are alive
    size_t count;
    int ending;
};
#define AUTO_TASKS AUTO(tasks_free)

struct tasks tasks_list(pid_t pid);
void tasks_free(struct tasks *tasks);
bool task_read(pid_t id, struct task *task);
// A number in /proc/ID/status; of several on the line, the last. 0 if there is none.
int64_t task_number(pid_t id, const char *label);
bool task_is_running(pid_t id);
// It has not begun to end.
bool task_is_living(pid_t id);
// It waits for a lock, a condition or the like, with no timeout.
bool task_awaits_another(pid_t id);
bool task_catches(pid_t id, int signal);
// 0 if the process may still go on by itself, or if that cannot be told. Otherwise a number that
// changes whenever a thread runs: if it is seen again, only another process could wake this one.
uint64_t tasks_stuck_mark(pid_t pid);
