// Rules on the system calls that the seccomp filter refers to the supervisor. With one thread,
// nothing about a call can change while it waits for the answer. With more, its memory and
// descriptors can, so no secret may then rest on looking at them and letting the call through.
#pragma once

#include "sandbox/internal.h"

// Answers the call that is waiting on the program's listener. That may end the run.
void referral_answer(struct watch *watch);
// Rules again on the calls that were put off.
void referral_retry(struct watch *watch);

// paths.c: The supervisor's rulings on calls that take a path. Landlock decides what may be opened
// or changed. These hide what it does not, note what it will deny, and give a few harmless files.

struct call {
    const char *name;
    const struct seccomp_data *data;
    pid_t thread;
};

// What becomes of a call.
struct reaction {
    enum {
        REACTION_UNDECIDED,
        REACTION_LET_THROUGH,
        REACTION_FAIL,   // with `number` as its errno; with 0, it seems to work
        REACTION_GIVE,   // it returns a copy of the supervisor's descriptor `number`
        REACTION_RETURN, // it returns `number`
        REACTION_LATER,
    } kind;
    int number;
};
#define UNDECIDED ((struct reaction){REACTION_UNDECIDED, 0})
#define LET_THROUGH ((struct reaction){REACTION_LET_THROUGH, 0})
#define LATER ((struct reaction){REACTION_LATER, 0})
#define RETURN(value) ((struct reaction){REACTION_RETURN, value})
#define FAIL_WITH(error_number) ((struct reaction){REACTION_FAIL, error_number})

// In the order of SUPPLY, WATCH_PATH, WATCH_READ and WATCH_FOLDER, which policy.h describes.
struct reaction paths_supply(struct watch *watch, const struct call *call);
struct reaction paths_look(struct watch *watch, const struct call *call, int error_outside);
struct reaction paths_read(struct watch *watch, const struct call *call);
struct reaction paths_change(struct watch *watch, const struct call *call);
// status.c: Makes a call like stat for a program, and puts the result in its memory.
struct reaction status_of_path(const struct call *call, const char *path);
struct reaction status_of_descriptor(const struct call *call);
// For WATCH_THREAD and WATCH_CPUS, in threads.c.
struct reaction threads_start(struct watch *watch, const struct call *call);
struct reaction threads_tell_processors(const struct watch *watch, const struct call *call);
// For WATCH_INPUT and WATCH_SEEK, in keyboard.c.
struct reaction keyboard_read(struct watch *watch, const struct call *call);
struct reaction keyboard_seek(const struct watch *watch, const struct call *call);
