// What the judge and a supervisor say to each other. Both are the same program, so structs and
// pointers to constants travel as they are.
#pragma once

#include "sandbox/sandbox.h"

// Descriptors that come with a request: the streams, then these.
enum {
    SLOT_EXECUTABLE = STREAM_COUNT,
    SLOT_RULESET,
    SLOT_COUNT,
};

struct request {
    enum confinement confinement;
    struct limits limits;
    bool output_limit_is_fatal;
    bool has_ruleset;
    size_t argument_count;
    // The working folder, then the arguments, each ending in NUL. Only the used part is sent.
    char words[32 * KIB];
};

// A message of this size, shorter than any request, cancels the run.
enum {
    CANCEL_SIZE = 1
};

struct reply {
    bool ran;
    struct outcome outcome;
    struct error error;
};

bool send_request(int socket, const struct request *request, size_t word_bytes,
                  const int descriptors[SLOT_COUNT]);
// Skips a cancel that came too late. False when the judge has gone.
bool receive_request(int socket, struct request *request, int descriptors[SLOT_COUNT]);
// `likely` is the kind of job that it will get first.
_Noreturn void supervisor_serve(int socket, enum confinement likely);
