// What the judge and a supervisor say to each other. Both are the same program, so structs travel
// as they are. Pointers cannot, since a supervisor that replaced a dead one has other addresses.
#pragma once

#include "sandbox/sandbox.h"

// A run has one program, or the two of a pair.
enum {
    SOLUTION,
    INTERACTOR,
    MAX_PROGRAMS,
};

// The descriptors that come with a request: the streams, then these. An unused one is -1.
enum {
    SLOT_EXECUTABLE = STREAM_COUNT,
    SLOT_RULESET,
    SLOT_TRANSCRIPT, // of a pair, or the asks of `struct typing`
    SLOT_LINES,
    SLOT_FILES,  // of a tree, from tree_pack
    SLOT_FOLDER, // a socket, on which a tree's working folder is sent back
    SLOT_COUNT,
};

// The lists of strings in a request.
enum list {
    LIST_FOLDER, // one string or none
    LIST_ARGUMENTS,
    LIST_ENVIRONMENT,
    LIST_READABLE,
    LIST_COPIED,  // what is readable in a tree, and comes with its files instead of being mounted
    LIST_SECRETS, // for a tree
    LIST_PROGRAM, // a tree's `program`, or none
    LIST_COUNT,
};

// One program to run.
struct request {
    struct profile profile;
    struct limits limits;
    bool output_limit_is_fatal, errors_limit_is_fatal;
    bool has_interactor; // its request is the next message
    uint64_t accepting_statuses;
    int64_t transcript_bytes;
    int descriptors[SLOT_COUNT];
    size_t list_sizes[LIST_COUNT];
    size_t text_bytes;
    char text[64 * KIB]; // the lists' strings, each ending in NUL; only the used part is sent
};

// An outcome, with numbers in place of its pointers.
struct packed_outcome {
    struct outcome outcome;
    int broken_rule;     // an index into the policy, or one of the two below
    int capped_resource; // an RLIMIT_ constant, or -1
};
enum {
    NO_RULE = -1,
    FOREIGN_ABI_RULE = -2,
};

struct reply {
    bool ran;
    struct packed_outcome programs[MAX_PROGRAMS];
    bool interactor_ended_first, deadlocked, transcript_is_cut;
    struct error error;
};

// Lists are added in their order. False if the strings do not fit.
bool request_add_list(struct request *request, enum list list, const char *const words[]);
struct strings request_list(const struct request *request, enum list list);
// NULL if there is none.
const char *request_folder(const struct request *request);
// The traits of policy.h.
unsigned request_traits(const struct request *request);

bool send_request(int socket, const struct request *request);
void send_cancel(int socket);
// Skips a cancel that came too late. False when the judge has gone.
bool receive_request(int socket, struct request *request);

bool send_descriptor(int socket, int descriptor);
// -1 if none is waiting.
int receive_descriptor(int socket);

struct outcome unpack_outcome(const struct packed_outcome *packed);
