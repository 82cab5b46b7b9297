// All that a build needs besides the student's text: the commands, the precompiled prelude, and
// the driver already linked with the C library. It is made once for each compiler and set of
// flags, and cached.
#pragma once

#include <jansson.h>
#include <stdatomic.h>

#include "base/cache.h"
#include "lang/compile.h"

// The names of the judge's own files in a build folder. Each starts with two underscores, which no
// student's file does there.

#define UNIT_FILE "__unit.c"
#define TAIL_FILE "__unit.h"
#define ASSEMBLY_FILE "__unit.s"
#define OBJECT_FILE "__unit.o"
#define PROGRAM_FILE "__program"
// Each goes before a source's build name: its object as compiled, and as handed to the linker.
#define COMPILED_PREFIX "__compiled-"
#define RENAMED_PREFIX "__renamed-"
// Goes before an archive's build name, for the members that are taken from it.
#define MEMBERS_PREFIX "__members-"

// Goes before each global name that the student defines. In a static link, a global called `read`
// or `time` would otherwise clash with the C library's, or stand in for it there.
#define SYMBOL_PREFIX "judge."
// The folder that a teacher's source seems to be in, to the compiler and the sanitizers.
#define PROVIDED_FOLDER "provided/"

// purposes.c: The compiler and the flags that each purpose takes.

struct purpose {
    const char *const *flags; // they follow the teacher's
    const char *const *runtime_flags, *const *link_flags;
    bool is_sanitized; // its programs load a sanitizer's shared library, which takes Landlock
    bool needs_gcc;
};

// By enum build_purpose.
extern const struct purpose purposes[];

// A toolchain that is being looked for, or made.
struct toolchain_plan {
    const struct language *language;
    enum build_purpose purpose;
    const struct build_recipe *recipe; // or NULL
    bool is_bare;
    struct strings flags;
    const char *compiler, *folder;
};

// Whether the recipe's flags replace the defaults, and nothing surrounds the student's text.
bool build_is_bare(const struct compile_options *options);
// Fills in the plan's flags. The first is the standard.
void list_compiler_flags(struct toolchain_plan *plan);
// The purpose's flags for the runtime or the link, as they are for a program of this recipe.
struct strings flags_for_linkage(const struct toolchain_plan *plan, const char *const flags[]);
char *find_compiler(const struct toolchain_plan *plan, struct error *error);

// toolchain_threads.c: What a plan whose flags have -pthread needs besides.

void adapt_runtime_to_threads(const struct toolchain_plan *plan, struct strings *flags);
// These words follow the objects.
void add_thread_libraries(const struct toolchain_plan *plan, struct strings *words);

// toolchain_probe.c: Asks a compiler driver what it would run and read. The judge then runs those
// steps itself: that is faster, and no step needs the right to start a process.

// Stands for the toolchain's folder, which is renamed after the probe.
#define TOOLCHAIN_PLACEHOLDER "/JUDGE_TOOLCHAIN"
#define RUNTIME_FILE "runtime.o"
// In a static build this is part of RUNTIME_FILE, and is left out of the link command.
#define START_FILE "crt1.o"

enum command_id {
    COMMAND_COMPILE,
    COMMAND_ASSEMBLE, // empty if the compiler does that itself
    COMMAND_PREPROCESS,
    COMMAND_LINK,
    // Of these, only the program is given.
    COMMAND_READELF,
    COMMAND_OBJCOPY,
    COMMAND_ADDR2LINE,
    COMMAND_COUNT,
};
extern const char *const command_keys[COMMAND_COUNT];

// The plan's folder must hold RUNTIME_FILE. Returns lists of strings: each command, under its key;
// the paths that they need, "readable"; those that its programs load, "loaded"; and the files whose
// change means a new toolchain, "stamped".
json_t *toolchain_probe(const struct toolchain_plan *plan, struct error *error);
// Runs the plan's compiler in its folder, unconfined. `log` may be NULL.
bool run_compiler(const struct toolchain_plan *plan, const char *const first[],
                  const char *const rest[], struct buffer *log, struct error *error);

// toolchain.c
#define LENIENCY_HEADER "judge-leniency.h"

struct toolchain {
    const struct language *language;
    struct hash identity; // changes with the compiler, the flags and the judge
    struct cache_entry files;
    enum build_purpose purpose;
    struct strings commands[COMMAND_COUNT];
    atomic_bool *has_worked; // set once it has built a program in this process
    struct strings readable; // all that those commands may read
    struct strings loaded;   // the shared libraries of its programs
};

// Thread-safe. A toolchain lasts as long as the process.
const struct toolchain *toolchain_for(const struct language *language,
                                      const struct compile_options *options, struct error *error);
// One of the toolchain's commands, confined to it and to `folder`.
struct job toolchain_job(const struct toolchain *toolchain, const struct strings *command,
                         const char *folder, const struct stop *stop);
