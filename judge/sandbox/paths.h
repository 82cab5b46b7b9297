// The supervisor's rulings on calls that take a path. Landlock decides what may be opened or
// changed. These hide what it does not, note what it will deny, and give a few harmless files.
#pragma once

#include <linux/seccomp.h>

#include "sandbox/internal.h"

struct call {
    const char *name;
    const struct seccomp_data *data;
};

// What becomes of a call.
struct reaction {
    enum {
        REACTION_UNDECIDED,
        REACTION_LET_THROUGH,
        REACTION_FAIL, // with `number` as its errno; with 0, it seems to work
        REACTION_GIVE, // it returns a copy of the supervisor's descriptor `number`
    } kind;
    int number;
};
#define UNDECIDED ((struct reaction){REACTION_UNDECIDED, 0})
#define LET_THROUGH ((struct reaction){REACTION_LET_THROUGH, 0})
#define FAIL_WITH(error_number) ((struct reaction){REACTION_FAIL, error_number})

// In the order of SUPPLY, WATCH_PATH, WATCH_READ and WATCH_FOLDER, which policy.h describes.
struct reaction paths_supply(struct watch *watch, const struct call *call);
struct reaction paths_look(struct watch *watch, const struct call *call, int error_outside);
struct reaction paths_read(struct watch *watch, const struct call *call);
struct reaction paths_change(struct watch *watch, const struct call *call);
