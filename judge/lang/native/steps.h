// The steps of a build, each confined to the toolchain and a private folder. A step returns false
// only when the host failed; whether the student's text got through is in the attempt.
#pragma once

#include "lang/native/object.h"
#include "lang/native/toolchain.h"
#include "lang/source.h"

struct build {
    const struct toolchain *toolchain;
    const struct build_recipe *recipe; // or NULL
    const struct stop *stop;
    struct scratch *folder;
};
#define AUTO_BUILD AUTO(build_end)

struct attempt {
    bool succeeded;
    char *limit; // the limit that the compiler ran into, as a sentence; or NULL
    struct buffer log;
    struct object_facts facts;
};
#define AUTO_ATTEMPT AUTO(attempt_free)

bool build_begin(struct build *build, const struct source *source, struct error *error);
void build_end(struct build *build);
// Compiles the student's text between `before` and `after`. Starts the attempt afresh.
bool build_object(const struct build *build, const char *before, const char *after,
                  struct attempt *attempt, struct error *error);
// Compiles the student's text with nothing around it. Starts the attempt afresh.
bool build_bare_object(const struct build *build, struct attempt *attempt, struct error *error);
// Links the latest object. On success, `program` is a file in memory, or is left alone if the
// static data is too large even to link.
bool build_link(const struct build *build, struct attempt *attempt, int *program,
                struct error *error);
void attempt_free(struct attempt *attempt);
// A copy of a program in memory, where no noexec mount and no other process can affect it.
int load_program(const char *path, struct error *error);
bool save_program(int program, const char *path, struct error *error);
