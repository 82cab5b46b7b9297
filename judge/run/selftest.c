#include "run/selftest.h"

#include "base/embed.h"
#include "base/files.h"
#include "runtime/wire.h"

EMBED(runtime_probe, "judge/runtime/probe.c");

static bool try_compile(const char *name, const char *text, bool sanitize,
                        struct compilation *compilation, struct error *error) {
    AUTO_SOURCE struct source source = source_from_bytes(name, text, strlen(text));
    const struct compile_options options = {.form = FORM_PROGRAM, .sanitize = sanitize};
    return compile(&source, &options, compilation, error);
}

static bool build_probe(const char *name, bool sanitize, struct compilation *probe,
                        struct error *error) {
    return try_compile(name, runtime_probe, sanitize, probe, error) &&
           (probe->built || fail(error, ERROR_HOST, "%s", probe->message));
}

static bool act(const struct program *probe, const char *action, struct outcome *outcome,
                struct error *error) {
    int slack = probe->toolchain->sanitized ? 10 : 1;
    const struct run_options options = {.limits = {.cpu_ms = 150 * slack,
                                                   .wall_ms = 300 * slack,
                                                   .memory_bytes = 32 * MIB * slack,
                                                   .stack_bytes = 64 * MIB,
                                                   .output_bytes = MIB}};
    const struct buffer input = {(char *)action, strlen(action), 0};
    AUTO_RUN struct run run = {0};
    bool ran = program_run(probe, &input, &options, &run, error);
    *outcome = run.outcome;
    return ran;
}

static bool try_both(const struct layer *layer, const char *file_name, bool sanitize,
                     struct outcome *denied, struct error *error) {
    AUTO_COMPILATION struct compilation probe = {0};
    struct outcome allowed;
    if (!build_probe(file_name, sanitize, &probe, error) ||
        !act(&probe.executable, layer->allowed, &allowed, error) ||
        !act(&probe.executable, layer->denied, denied, error))
        return false;
    if (!outcome_is_success(&allowed))
        return fail(error, ERROR_HOST, "the harmless action \"%s\" failed", layer->allowed);
    return (denied->ending == layer->ending && !outcome_is_success(denied)) ||
           fail(error, ERROR_HOST, "the action \"%s\" was not stopped", layer->denied);
}

static bool check_run(const struct layer *layer, struct error *error) {
    return try_both(layer, "probe.c", false, &(struct outcome){0}, error);
}

static bool check_cpp(const struct layer *layer, struct error *error) {
    return try_both(layer, "probe.cpp", false, &(struct outcome){0}, error);
}

static bool check_naming(const struct layer *layer, struct error *error) {
    struct outcome denied;
    return try_both(layer, "probe.c", false, &denied, error) &&
           (denied.meaning || fail(error, ERROR_HOST, "the kernel gives no seccomp notification"));
}

static bool check_sanitizers(const struct layer *layer, struct error *error) {
    struct outcome denied;
    return try_both(layer, "probe.c", true, &denied, error) &&
           (denied.code == WIRE_SANITIZER_STATUS ||
            fail(error, ERROR_HOST, "the sanitizer did not report an overrun"));
}

static bool check_landlock(const struct layer *layer, struct error *error) {
    (void)layer;
    AUTO_SCRATCH struct scratch *folder = scratch_make(NULL, error);
    if (!folder || !write_in(folder->path, "other.c", "int main(void) { return 0; }\n", error))
        return false;
    AUTO_FREE char *thief = xformat("#include \"%s/other.c\"\n", folder->path);
    AUTO_COMPILATION struct compilation allowed = {0};
    AUTO_COMPILATION struct compilation denied = {0};
    return build_probe("probe.c", false, &allowed, error) &&
           try_compile("thief.c", thief, false, &denied, error) &&
           (!denied.built || fail(error, ERROR_HOST, "the compiler could read an outside file"));
}

#define SUPERVISION_ADVICE "The judge's own supervision failed; check that /proc is mounted."

const struct layer layers[] = {
    {"seccomp", NEED_ALWAYS, check_run, "print", "socket", ENDED_FORBIDDEN_CALL,
     "a program could print, and could not make a socket",
     "Install gcc and libc6-dev, and use a kernel with CONFIG_SECCOMP_FILTER. In a container, "
     "allow "
     "the seccomp call. Nothing can be judged without it."},
    {"Landlock", NEED_UNLESS_WEAK, check_landlock, NULL, NULL, ENDED_EXIT,
     "the compiler could read <stdio.h>, and not a file of the judge's",
     "Use Linux 5.13 or later with landlock in its lsm= list, and a TMPDIR on a local disk. Or "
     "pass "
     "--weak-sandbox, if nothing that this account can read is secret."},
    {"CPU time", NEED_ALWAYS, check_run, "print", "spin", ENDED_CPU_LIMIT,
     "a quick program finished, and a long loop was stopped", SUPERVISION_ADVICE},
    {"wall time", NEED_ALWAYS, check_run, "nap", "sleep", ENDED_WALL_LIMIT,
     "a short sleep finished, and a long one was stopped", SUPERVISION_ADVICE},
    {"memory", NEED_ALWAYS, check_run, "reserve", "fill", ENDED_MEMORY_LIMIT,
     "an untouched block was allowed, and a filled one was stopped", SUPERVISION_ADVICE},
    {"output", NEED_ALWAYS, check_run, "print", "flood", ENDED_OUTPUT_LIMIT,
     "a line was allowed, and a flood was stopped", SUPERVISION_ADVICE},
    {"notification", NEED_OPTIONAL, check_naming, "print", "socket", ENDED_FORBIDDEN_CALL,
     "the forbidden call was named",
     "Without it, SV does not name the call, and a crash after a refused allocation is RTE, not "
     "MLE. "
     "It needs Linux 5.5 or later; gVisor lacks it."},
    {"sanitizers", NEED_OPTIONAL, check_sanitizers, "print", "overrun", ENDED_EXIT,
     "clean code passed, and an overrun was caught",
     "Without them there is no --sanitize and no line for a crash. They need Landlock, and libasan "
     "and libubsan (for clang: libclang-rt-dev)."},
    {"C++", NEED_OPTIONAL, check_cpp, "print", "socket", ENDED_FORBIDDEN_CALL,
     "a C++ program could print, and could not make a socket",
     "Install g++ to judge .cpp files. C does not need it."},
};
const size_t layer_count = COUNT(layers);
