// What a supervisor and the init of a tree say to each other. Both are built for the same machine,
// so structs travel as they are.
#pragma once

#include <linux/filter.h>
#include <stdint.h>
#include <sys/resource.h>

#define PLAN_FOLDER "/work"

// The descriptors that init starts with. 0 to 2 are bubblewrap's log.
enum {
    PLAN_CHANNEL = 4, // a socket to the supervisor
    PLAN_PLAN,        // a struct plan, then the arguments and the variables, each ending in NUL
    PLAN_FILES,       // each is a struct plan_file, its name and its bytes
    PLAN_INIT,
    PLAN_STREAMS,
    PLAN_STREAM_COUNT = 4,
    PLAN_DESCRIPTORS = PLAN_STREAMS + PLAN_STREAM_COUNT,
};

// The descriptors that the first process sends on the channel, before it waits to be traced. If it
// then fails to execute its program, it sends an errno.
enum {
    GIFT_FOLDER,
    GIFT_SEGMENTS, // System V's tables, which show the namespace of whoever opened them
    GIFT_QUEUES,
    GIFT_SEMAPHORES,
    GIFT_COUNT,
};

struct plan {
    struct {
        int resource;
        rlim_t value;
    } limits[RLIM_NLIMITS];
    int processors; // how many the tree is told that there are
    unsigned limit_count, argument_count, variable_count;
    unsigned short filter_length;
    struct sock_filter filter[BPF_MAXINSNS];
};

struct plan_file {
    int64_t bytes;
    uint32_t name_bytes; // with its NUL; a name that ends in a slash is a folder's
    uint32_t mode;
};
