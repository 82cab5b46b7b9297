#include "run/run.h"

#include "base/cache.h"
#include "base/embed.h"
#include "base/files.h"
#include "runtime/wire.h"

EMBED(runtime_probe, "judge/runtime/probe.c");

static bool try_compile(const char *name, const char *text, enum build_purpose purpose,
                        struct compilation *compilation, struct error *error) {
    AUTO_SOURCE struct source source = source_from_bytes(name, text, strlen(text));
    const struct compile_options options = {.form = FORM_PROGRAM, .purpose = purpose};
    return compile(&source, &options, compilation, error);
}

static bool build_probe(const char *name, enum build_purpose purpose, struct compilation *probe,
                        struct error *error) {
    return try_compile(name, runtime_probe, purpose, probe, error) &&
           (probe->built || fail(error, ERROR_HOST, "%s", probe->message));
}

static bool act(const struct program *probe, const char *action, struct outcome *outcome,
                struct error *error) {
    int slack = probe->sanitized || needs_tree(probe->profile.may) ? 10 : 1;
    const struct run_request request = {.input = blob_of_bytes(action, strlen(action)),
                                        .limits = {.cpu_ms = 150 * slack,
                                                   .wall_ms = 300 * slack,
                                                   .memory_bytes = 32 * MIB * slack,
                                                   .stack_bytes = 64 * MIB,
                                                   .output_bytes = MIB,
                                                   .processes = 8}};
    AUTO_RUN struct run run = {0};
    bool ran = run_program(probe, &request, &run, error);
    *outcome = run.outcome;
    return ran;
}

static bool try_actions(const struct layer *layer, const struct program *probe,
                        struct outcome *denied, struct error *error) {
    struct outcome allowed;
    if (!act(probe, layer->allowed, &allowed, error) || !act(probe, layer->denied, denied, error))
        return false;
    if (!outcome_is_success(&allowed))
        return fail(error, ERROR_HOST, "the harmless action \"%s\" failed", layer->allowed);
    return (denied->ending == layer->ending && !outcome_is_success(denied)) ||
           fail(error, ERROR_HOST, "the action \"%s\" was not stopped", layer->denied);
}

static bool try_both(const struct layer *layer, const char *file_name, enum build_purpose purpose,
                     struct outcome *denied, struct error *error) {
    AUTO_COMPILATION struct compilation probe = {0};
    return build_probe(file_name, purpose, &probe, error) &&
           try_actions(layer, &probe.executable, denied, error);
}

static bool check_run(const struct layer *layer, struct error *error) {
    return try_both(layer, "probe.c", BUILD_PLAIN, &(struct outcome){0}, error);
}

static bool check_cpp(const struct layer *layer, struct error *error) {
    return try_both(layer, "probe.cpp", BUILD_PLAIN, &(struct outcome){0}, error);
}

static bool check_naming(const struct layer *layer, struct error *error) {
    struct outcome denied;
    return try_both(layer, "probe.c", BUILD_PLAIN, &denied, error) &&
           (denied.meaning || fail(error, ERROR_HOST, "the kernel gives no seccomp notification"));
}

static bool check_sanitizers(const struct layer *layer, struct error *error) {
    struct outcome denied;
    return try_both(layer, "probe.c", BUILD_SANITIZED, &denied, error) &&
           (denied.code == WIRE_SANITIZER_STATUS ||
            fail(error, ERROR_HOST, "the sanitizer did not report an overrun"));
}

// The threads race only if the input is "race".
static bool check_races(const struct layer *layer, struct error *error) {
    static const char text[] =
        "#include <pthread.h>\n#include <stdio.h>\nint shared, own;\n"
        "void *set(void *place) { *(int *)place = 1; return place; }\n"
        "int main(void) { pthread_t a, b; int *place = getchar() == 'r' ? &shared : &own;\n"
        "return pthread_create(&a, 0, set, &shared) || pthread_create(&b, 0, set, place) ||\n"
        "pthread_join(a, 0) || pthread_join(b, 0); }\n";
    AUTO_COMPILATION struct compilation probe = {0};
    struct outcome allowed, denied;
    if (!try_compile("race.c", text, BUILD_RACES, &probe, error))
        return false;
    if (!probe.built)
        return fail(error, ERROR_HOST, "%s", probe.message);
    probe.executable.profile.may.threads = true;
    if (!act(&probe.executable, layer->allowed, &allowed, error) ||
        !act(&probe.executable, layer->denied, &denied, error))
        return false;
    if (!outcome_is_success(&allowed))
        return fail(error, ERROR_HOST, "a program with no race failed under ThreadSanitizer");
    return (denied.ending == ENDED_EXIT && denied.code == WIRE_SANITIZER_STATUS) ||
           fail(error, ERROR_HOST, "ThreadSanitizer did not report a race");
}

static bool check_tree(const struct layer *layer, struct error *error) {
    AUTO_COMPILATION struct compilation probe = {0};
    if (!build_probe("probe.c", BUILD_PLAIN, &probe, error))
        return false;
    probe.executable.profile.may =
        (struct allowances){.threads = true, .processes = true, .loopback = true};
    return try_actions(layer, &probe.executable, &(struct outcome){0}, error);
}

static bool check_landlock(const struct layer *layer, struct error *error) {
    (void)layer;
    AUTO_SCRATCH struct scratch *folder = scratch_make(NULL, error);
    if (!folder || !write_in(folder->path, "other.c", "int main(void) { return 0; }\n", error))
        return false;
    AUTO_FREE char *thief = xformat("#include \"%s/other.c\"\n", folder->path);
    AUTO_COMPILATION struct compilation allowed = {0};
    AUTO_COMPILATION struct compilation denied = {0};
    return build_probe("probe.c", BUILD_PLAIN, &allowed, error) &&
           try_compile("thief.c", thief, BUILD_PLAIN, &denied, error) &&
           (!denied.built || fail(error, ERROR_HOST, "the compiler could read an outside file"));
}

static bool check_compiler(struct error *error) {
    AUTO_COMPILATION struct compilation probe = {0};
    return build_probe("probe.c", BUILD_PLAIN, &probe, error);
}

static bool check_cache(const struct layer *layer, struct error *error) {
    (void)layer;
    AUTO_FREE char *root = NULL;
    return cache_locate(&root, error);
}

#define SUPERVISION_ADVICE "The judge's own supervision failed; check that /proc is mounted."

const struct layer layers[] = {
    {.name = "seccomp",
     .check = check_run,
     .allowed = "print",
     .denied = "socket",
     .ending = ENDED_FORBIDDEN_CALL,
     .proof = "a program could print, and could not make a socket",
     .advice = "Use a kernel with CONFIG_SECCOMP_FILTER. In a container, allow the seccomp call. "
               "Nothing can be judged without it."},
    {.name = "Landlock",
     .need = NEED_UNLESS_WEAK,
     .check = check_landlock,
     .proof = "the compiler could read <stdio.h>, and not a file of the judge's",
     .advice = "Use Linux 5.13 or later with landlock in its lsm= list, and a TMPDIR on a local "
               "disk. Or pass --weak-sandbox, if nothing that this account can read is secret."},
    {.name = "CPU time",
     .check = check_run,
     .allowed = "print",
     .denied = "spin",
     .ending = ENDED_CPU_LIMIT,
     .proof = "a quick program finished, and a long loop was stopped",
     .advice = SUPERVISION_ADVICE},
    {.name = "wall time",
     .check = check_run,
     .allowed = "nap",
     .denied = "sleep",
     .ending = ENDED_WALL_LIMIT,
     .proof = "a short sleep finished, and a long one was stopped",
     .advice = SUPERVISION_ADVICE},
    {.name = "memory",
     .check = check_run,
     .allowed = "reserve",
     .denied = "fill",
     .ending = ENDED_MEMORY_LIMIT,
     .proof = "an untouched block was allowed, and a filled one was stopped",
     .advice = SUPERVISION_ADVICE},
    {.name = "output",
     .check = check_run,
     .allowed = "print",
     .denied = "flood",
     .ending = ENDED_OUTPUT_LIMIT,
     .proof = "a line was allowed, and a flood was stopped",
     .advice = SUPERVISION_ADVICE},
    {.name = "notification",
     .need = NEED_OPTIONAL,
     .check = check_naming,
     .allowed = "print",
     .denied = "socket",
     .ending = ENDED_FORBIDDEN_CALL,
     .proof = "the forbidden call was named",
     .advice = "Without it, SV does not name the call, a failure after a denied call is not held, "
               "there is no UTF-8 locale, and a crash after a refused allocation is RTE, not MLE. "
               "It needs Linux 5.5 or later. gVisor lacks it, and so does WSL2 with mirrored "
               "networking."},
    {.name = "processes",
     .need = NEED_OPTIONAL,
     .check = check_tree,
     .allowed = "fork",
     .denied = "brood",
     .ending = ENDED_PROCESS_LIMIT,
     .proof = "in namespaces of its own, a program could run a pipeline, and could not start too "
              "many processes"},
    {.name = "sanitizers",
     .need = NEED_OPTIONAL,
     .check = check_sanitizers,
     .allowed = "print",
     .denied = "overrun",
     .ending = ENDED_EXIT,
     .proof = "clean code passed, and an overrun was caught",
     .advice = "Without them there is no --sanitize and no line for a crash. They need Landlock, "
               "and libasan and libubsan (for clang: libclang-rt-dev)."},
    {.name = "races",
     .need = NEED_OPTIONAL,
     .check = check_races,
     .allowed = "apart",
     .denied = "race",
     .proof = "two threads that share nothing passed, and a data race was caught",
     .advice = "Without it the rule no-races cannot be checked, and no race is named. It needs "
               "Landlock, seccomp notification, and libtsan (for clang: libclang-rt-dev). In "
               "Docker it also needs `sysctl vm.mmap_rnd_bits=28` on the host."},
    {.name = "C++",
     .need = NEED_OPTIONAL,
     .check = check_cpp,
     .allowed = "print",
     .denied = "socket",
     .ending = ENDED_FORBIDDEN_CALL,
     .proof = "a C++ program could print, and could not make a socket",
     .advice = "Install g++ (on Fedora and RHEL: gcc-c++ and libstdc++-static) to judge .cpp "
               "files. C does not need it."},
    {.name = "cache",
     .need = NEED_OPTIONAL,
     .check = check_cache,
     .proof = "only this user can write it",
     .advice = "Without it, every start builds the judge's runtime and the cases anew. Use chmod "
               "700 on that folder, or set XDG_CACHE_HOME to a folder of your own."},
};
const size_t layer_count = COUNT(layers);

const char *layer_advice(const struct layer *layer, const struct error *error) {
    // Faults that fail every check, whichever layer that check is for.
    static const struct {
        const char *symptom, *advice;
    } common[] = {
        {.symptom = "cannot find -lc",
         .advice = "Install the static C library: libc6-dev on Debian and Ubuntu, glibc-static on "
                   "Fedora, RHEL and Rocky."},
        {.symptom = "error while loading shared libraries",
         .advice = "The compiler cannot find a library of its own. Put that library's folder in "
                   "LD_LIBRARY_PATH, as `module load` does, or choose another with --compiler."},
        {.symptom = "vm.memfd_noexec",
         .advice = "Programs are run from memory. Have vm.memfd_noexec set to 0 or 1 with sysctl."},
    };
    for (size_t i = 0; i < COUNT(common); i++)
        if (strstr(error->message, common[i].symptom))
            return common[i].advice;
    struct error why;
    if (!strstr(error->message, layer->name) && !check_compiler(&why))
        return "No C program can be built. Install gcc, binutils and libc6-dev, or choose a "
               "compiler with --compiler, and mend any other failure that is named here.";
    return layer->advice ? layer->advice : sandbox_namespace_advice();
}
