#include "lang/native/toolchain.h"

#include <pthread.h>

#include "base/embed.h"
#include "base/files.h"
#include "base/json.h"
#include "base/version.h"
#include "lang/native/native.h"
#include "lang/native/steps.h"

EMBED(runtime_driver, "judge/runtime/driver.c");
EMBED(runtime_driver_header, "judge/runtime/driver.h");
EMBED(runtime_input, "judge/runtime/input.c");
EMBED(runtime_answer, "judge/runtime/answer.c");
EMBED(runtime_wire, "judge/runtime/wire.h");
EMBED(runtime_leniency, "judge/runtime/leniency.h");
EMBED(runtime_leaks, "judge/runtime/leaks.c");
EMBED(runtime_calls, "judge/runtime/calls.c");
EMBED(runtime_report, "judge/runtime/report.c");
EMBED(runtime_report_header, "judge/runtime/report.h");
EMBED(runtime_unset, "judge/runtime/unset.c");
EMBED(runtime_visual_studio, "judge/runtime/visual_studio.h");
EMBED(runtime_abi, "judge/runtime/abi.h");

#define MANIFEST "toolchain.json"
// The check of virtual calls makes a pipe, which the sandbox forbids.
#define SANITIZERS "-fsanitize=address,undefined", "-fno-sanitize=vptr"
#define DEBUGGABLE "-O0", "-gdwarf-4", "-fno-omit-frame-pointer"
// What runtime/report.c needs.
#define WATCHED_RUNTIME "-DJUDGE_WATCHED", "-xc", "report.c"
#define WATCHED_LINK "-Wl,--wrap=_exit,--wrap=_Exit"
// unset.c runs before the C library has a canary to check, and the driver fills every register.
#define STATIC_START                                                                               \
    "-xc", "unset.c", "-fno-stack-protector", "-fomit-frame-pointer",                              \
        "-Wl,--wrap=__libc_start_main", "-static", ("-l:" START_FILE)
// Checking what the sanitizers' own libraries need would take half of the link's time.
#define SANITIZED_LINK SANITIZERS, WATCHED_LINK, "-no-pie", "-Wl,--allow-shlib-undefined"
// Optimisation erases calls and tail recursion, and <ctype.h> would turn calls into look-ups.
#define EVERY_CALL "-O0", "-fno-builtin", "-D__NO_CTYPE"
#define HOOKED_BUT "-finstrument-functions-exclude-file-list=" PROVIDED_FOLDER ",__unit."
#define STATIC_LINK "-static", "-no-pie"

// Spelt out where distributions and processors differ, so that a verdict is the same on each.
static const char *const *const common_flags =
    WORDS("-DONLINE_JUDGE", "-fno-pie", "-fno-common", "-fsigned-char", "-fstack-protector-strong",
          "-U_FORTIFY_SOURCE", "-fmax-errors=10", "-fdiagnostics-color=never");

// Linking these ahead of time leaves the link of a submission little to search for.
#define PRELINKED                                                                                  \
    STATIC_START, "-uprintf", "-u__isoc99_scanf", "-uputs", "-uputchar", "-uqsort", "-ucalloc",    \
        "-u__stack_chk_fail", "-lc"

static const struct purpose {
    const char *const *flags; // they follow the teacher's
    const char *const *runtime_flags, *const *link_flags;
    bool is_sanitized, needs_gcc;
} purposes[] = {
    [BUILD_PLAIN] = {.flags = WORDS(NULL),
                     .runtime_flags = WORDS(PRELINKED),
                     .link_flags = WORDS(STATIC_LINK, "-s")},
    [BUILD_SANITIZED] = {.flags = WORDS(SANITIZERS, "-fno-sanitize-recover=all", DEBUGGABLE,
                                        "-D_GLIBCXX_ASSERTIONS"),
                         .runtime_flags = WORDS(WATCHED_RUNTIME, "-DJUDGE_SANITIZED"),
                         .link_flags = WORDS(SANITIZED_LINK),
                         .is_sanitized = true},
    [BUILD_RECOVERING] = {.flags = WORDS(SANITIZERS, DEBUGGABLE, "-D_GLIBCXX_ASSERTIONS"),
                          .runtime_flags = WORDS(WATCHED_RUNTIME, "-DJUDGE_SANITIZED"),
                          .link_flags = WORDS(SANITIZED_LINK),
                          .is_sanitized = true},
    // The linker drops each function that nothing leads to.
    [BUILD_CALLS] = {.flags = WORDS(EVERY_CALL, "-fcallgraph-info", "-ffunction-sections",
                                    "-fdata-sections"),
                     .runtime_flags = WORDS(PRELINKED),
                     .link_flags = WORDS(STATIC_LINK, "-Wl,--gc-sections"),
                     .needs_gcc = true},
    [BUILD_ENTRIES] = {.flags = WORDS(EVERY_CALL, "-finstrument-functions", (HOOKED_BUT)),
                       .runtime_flags = WORDS(WATCHED_RUNTIME, "-xc", "calls.c", STATIC_START),
                       .link_flags = WORDS(STATIC_LINK, WATCHED_LINK),
                       .needs_gcc = true},
    // The recursion in a library's templates is not the student's.
    [BUILD_RECURSION] = {.flags =
                             WORDS(EVERY_CALL, "-finstrument-functions", (HOOKED_BUT ",/include/")),
                         .runtime_flags = WORDS(WATCHED_RUNTIME, "-xc", "calls.c", STATIC_START),
                         .link_flags = WORDS(STATIC_LINK, WATCHED_LINK),
                         .needs_gcc = true},
    [BUILD_WARNINGS] = {.flags = WORDS(NULL),
                        .runtime_flags = WORDS(PRELINKED),
                        .link_flags = WORDS(STATIC_LINK, "-s")},
    // The C library is not linked ahead of time, since its own calls must be wrapped too.
    [BUILD_LEAKS] = {.flags = WORDS(DEBUGGABLE, "-fno-builtin"),
                     .runtime_flags = WORDS(WATCHED_RUNTIME, "-xc", "leaks.c", STATIC_START),
                     .link_flags =
                         WORDS(STATIC_LINK, WATCHED_LINK, "-Wl,--wrap=free,--wrap=realloc")},
};

// A request, worked out.
struct toolchain_plan {
    const struct toolchain_request *request;
    char *compiler;
    struct strings flags;
};

static const char *chosen_compiler = "gcc";

static pthread_mutex_t slots_lock = PTHREAD_MUTEX_INITIALIZER;
static struct toolchain_slot {
    struct hash key;
    pthread_mutex_t lock; // held while the toolchain is made
    struct toolchain toolchain;
    atomic_bool has_worked;
    struct toolchain_slot *next;
} * slots;

void toolchain_choose_compiler(const char *compiler) {
    chosen_compiler = compiler;
}

// g++-13 lies beside gcc-13, clang++ beside clang, and c++ beside cc.
static char *sibling_compiler(const char *name, const struct language *language) {
    const struct language *c = &languages[LANGUAGE_C];
    if (strstr(name, c->clang_name))
        return replace_all(name, c->clang_name, language->clang_name);
    if (strstr(name, c->gcc_name))
        return replace_all(name, c->gcc_name, language->gcc_name);
    return xstrdup(language == c ? name : language->x_name);
}

static bool is_gcc(const char *compiler) {
    return strstr(path_name(compiler), "gcc");
}

static const char *compiler_for(const struct toolchain_request *request) {
    return purposes[request->purpose].needs_gcc && !is_gcc(chosen_compiler) ? "gcc"
                                                                            : chosen_compiler;
}

static char *find_compiler(const struct toolchain_request *request, struct error *error) {
    const struct language *language = request->language;
    const char *chosen = compiler_for(request);
    const char *base = path_name(chosen);
    AUTO_FREE char *sibling = sibling_compiler(base, language);
    AUTO_FREE char *name = xformat("%.*s%s", (int)(base - chosen), chosen, sibling);
    char *path = find_program(name);
    if (!path)
        fail(error, ERROR_MISSING,
             "no %s compiler: %s was not found; install it, or name another with --compiler",
             language->name, name);
    return path;
}

static bool chooses_warnings(const struct strings *flags) {
    for (size_t i = 0; i < flags->count; i++) {
        const char *flag = flags->items[i];
        if (starts_with(flag, "-W") && !starts_with(flag, "-Wno-") && !flag_makes_errors(flag))
            return true;
    }
    return false;
}

static bool is_judged_optimised(const struct toolchain_request *request,
                                const struct strings *teachers) {
    bool is_optimised = !request->is_bare || !recipe_has_flags(request->recipe);
    for (size_t i = 0; i < teachers->count; i++)
        if (starts_with(teachers->items[i], "-O"))
            is_optimised = !equal(teachers->items[i], "-O0");
    return is_optimised;
}

// Only the plain build decides whether a file compiles, so no other may stop at a warning.
static void list_flags(const struct toolchain_request *request, struct strings *flags) {
    bool is_plain = request->purpose == BUILD_PLAIN;
    const char *newer = request->recipe && request->recipe->uses_contest_standard
                            ? request->language->contest_standard
                            : NULL;
    strings_add(flags, newer ? newer : request->language->standard);
    strings_add_words(flags, common_flags);
    // Ubuntu's gcc would touch each page of a local array. On arm64, clang warns of this flag.
    if (!strstr(path_name(compiler_for(request)), "clang"))
        strings_add(flags, "-fno-stack-clash-protection");
    if (is_plain && !request->is_bare)
        strings_add(flags, "-O2");
    // With it, g++ takes a member that is named like its type, `stack<int> stack`, as clang does.
    if (request->language->id == LANGUAGE_CPP && !request->is_bare && is_gcc(compiler_for(request)))
        strings_add(flags, "-fms-extensions");
    AUTO_STRINGS struct strings teachers = {0};
    recipe_flags_for(request->recipe, request->language, &teachers);
    if (!is_plain)
        strings_add(flags, is_judged_optimised(request, &teachers)
                               ? "-D" RESPELT_PREFIX "__OPTIMIZE__"
                               : "-D" RESPELT_PREFIX "__NO_INLINE__");
    if (request->purpose == BUILD_WARNINGS && !chooses_warnings(&teachers))
        strings_add(flags, "-Wall");
    for (size_t i = 0; i < teachers.count; i++) {
        const char *flag = teachers.items[i];
        if (is_plain || !(flag_makes_errors(flag) || starts_with(flag, "-g")))
            strings_add(flags, flag);
    }
    strings_add_words(flags, purposes[request->purpose].flags);
}

static bool run_compiler(const struct toolchain_plan *plan, const char *folder,
                         const char *const first[], const char *const rest[], struct error *error) {
    AUTO_STRINGS struct strings arguments = {0};
    strings_add_words(&arguments, first);
    strings_add_words(&arguments, rest);
    return tool_run_trusted(plan->compiler, strings_words(&arguments), folder, NULL, error);
}

static bool build_runtime(const struct toolchain_plan *plan, const char *folder,
                          struct error *error) {
    const struct language *language = plan->request->language;
    const struct runtime_file {
        const char *name, *text;
        bool is_kept; // builds include it; a student's #include must not find the others
    } files[] = {
        {.name = PRELUDE_HEADER, .text = language->prelude_header, .is_kept = true},
        {.name = LENIENCY_HEADER, .text = runtime_leniency, .is_kept = true},
        {.name = "abi.h", .text = runtime_abi, .is_kept = true},
        {.name = "driver.c", .text = runtime_driver},
        {.name = "leaks.c", .text = runtime_leaks},
        {.name = "calls.c", .text = runtime_calls},
        {.name = "report.c", .text = runtime_report},
        {.name = "report.h", .text = runtime_report_header},
        {.name = "unset.c", .text = runtime_unset},
        {.name = "driver.h", .text = runtime_driver_header},
        {.name = "input.c", .text = runtime_input},
        {.name = "answer.c", .text = runtime_answer},
        {.name = "wire.h", .text = runtime_wire},
        {.name = "support.txt", .text = language->support ? language->support : ""},
    };
    for (size_t i = 0; i < COUNT(files); i++)
        if (!write_in(folder, files[i].name, files[i].text, error))
            return false;
    for (const char *const *name =
             WORDS("stdafx.h", "pch.h", "targetver.h", "SDKDDKVer.h", "tchar.h");
         *name; name++)
        if (!write_in(folder, *name, runtime_visual_studio, error))
            return false;
    bool built =
        run_compiler(plan, folder,
                     WORDS("-O1", "-fno-pie", "-no-pie", "-fsigned-char", "-r", "-nostdlib", "-o",
                           RUNTIME_FILE, "-xc", "driver.c", "-xc", "input.c", "-xc", "answer.c",
                           "-x", language->x_name, "support.txt"),
                     purposes[plan->request->purpose].runtime_flags, error);
    for (size_t i = 0; i < COUNT(files); i++) {
        AUTO_FREE char *path = path_join(folder, files[i].name);
        if (!files[i].is_kept)
            remove_tree(path);
    }
    return built;
}

// A flag that this compiler does not know is the problem's fault, and no student's.
static bool check_flags(const struct toolchain_plan *plan, const char *folder,
                        struct error *error) {
    if (!recipe_has_flags(plan->request->recipe))
        return true;
    AUTO_STRINGS struct strings arguments = {0};
    strings_add_all(&arguments, &plan->flags);
    strings_add_words(&arguments,
                      WORDS("-fsyntax-only", "-x", plan->request->language->x_name, UNIT_FILE));
    AUTO_BUFFER struct buffer log = {0};
    if (!write_in(folder, UNIT_FILE, "int main(void) { return 0; }\n", error))
        return false;
    if (tool_run_trusted(plan->compiler, strings_words(&arguments), folder, &log, error))
        return true;
    const char *cause = strstr(buffer_string(&log), "error: ");
    if (!cause)
        return false;
    cause += strlen("error: ");
    return fail(error, ERROR_INPUT, "build.flags: %s refuses them: %.*s", path_name(plan->compiler),
                (int)strcspn(cause, "\n"), cause);
}

// Only gcc, the one with a separate assembler, finds a precompiled header by itself.
static bool precompile_prelude(const struct toolchain_plan *plan, const json_t *manifest,
                               const char *folder, struct error *error) {
    const struct toolchain_request *request = plan->request;
    if (request->purpose != BUILD_PLAIN || request->is_bare ||
        !json_array_size(json_object_get(manifest, "assemble")))
        return true;
    // It is included as a system header, where the teacher's flags would find no fault.
    AUTO_FREE char *kind = xformat("%s-header", request->language->x_name);
    AUTO_FREE char *text = xformat("#include <%s>\n", PRELUDE_HEADER);
    return write_in(folder, TAIL_FILE, text, error) &&
           run_compiler(
               plan, folder, strings_words(&plan->flags),
               WORDS("-isystem", folder, "-x", kind, TAIL_FILE, "-o", (PRELUDE_HEADER ".gch")),
               error);
}

static struct hash stamp(const json_t *manifest) {
    struct digest digest = digest_begin();
    const json_t *files = json_object_get(manifest, "stamped");
    for (size_t i = 0; i < json_array_size(files); i++)
        digest_stamp(&digest, json_string_value(json_array_get(files, i)));
    return digest_end(&digest);
}

// A compiler that cannot read its own library by the contests' standard keeps the usual one.
static void settle_standard(struct toolchain_plan *plan, const char *folder) {
    const struct language *language = plan->request->language;
    char **standard = &plan->flags.items[0];
    struct error ignored;
    if (equal(*standard, language->standard) ||
        run_compiler(plan, folder, WORDS(*standard, "-fsyntax-only"),
                     WORDS("-x", language->x_name, PRELUDE_HEADER), &ignored))
        return;
    free(*standard);
    *standard = xstrdup(language->standard);
}

static bool fill_toolchain(const char *folder, void *context, struct error *error) {
    struct toolchain_plan *plan = context;
    if (!build_runtime(plan, folder, error))
        return false;
    settle_standard(plan, folder);
    if (!check_flags(plan, folder, error))
        return false;
    const struct probe_request probe = {.compiler = plan->compiler,
                                        .language = plan->request->language,
                                        .flags = strings_words(&plan->flags),
                                        .link_flags = purposes[plan->request->purpose].link_flags,
                                        .is_dynamic = purposes[plan->request->purpose].is_sanitized,
                                        .folder = folder};
    json_auto_t *manifest = toolchain_probe(&probe, error);
    if (!manifest || !precompile_prelude(plan, manifest, folder, error))
        return false;
    json_object_set_new(manifest, "stamp", json_string(stamp(manifest).hex));
    AUTO_FREE char *text = json_dumps(manifest, JSON_INDENT(2));
    return write_in(folder, MANIFEST, text, error);
}

static json_t *read_manifest(const char *folder) {
    AUTO_FREE char *path = path_join(folder, MANIFEST);
    return json_load_file(path, 0, NULL);
}

static bool toolchain_is_unchanged(const char *folder) {
    json_auto_t *manifest = read_manifest(folder);
    return equal(stamp(manifest).hex, member_string(manifest, "stamp"));
}

static struct strings read_list(const json_t *manifest, const char *key, const char *folder) {
    struct strings list = {0};
    const json_t *array = json_object_get(manifest, key);
    for (size_t i = 0; i < json_array_size(array); i++)
        strings_take(&list, replace_all(json_string_value(json_array_get(array, i)),
                                        TOOLCHAIN_PLACEHOLDER, folder));
    return list;
}

static bool load_toolchain(struct toolchain_plan *plan, struct toolchain_slot *slot,
                           struct error *error) {
    struct toolchain *toolchain = &slot->toolchain;
    AUTO_FREE char *compiler = plan->compiler = find_compiler(plan->request, error);
    if (!compiler)
        return false;
    struct digest digest = digest_begin();
    digest_string(&digest, judge_source_hash);
    digest_string(&digest, slot->key.hex);
    digest_stamp(&digest, compiler);
    for (size_t i = 0; i < tool_environment()->count; i++)
        digest_string(&digest, tool_environment()->items[i]);
    const struct cache_recipe recipe = {.kind = "toolchain",
                                        .key = digest_end(&digest),
                                        .fill = fill_toolchain,
                                        .is_current = toolchain_is_unchanged,
                                        .context = plan};
    if (!cache_open(&recipe, &toolchain->files, error))
        return false;
    const char *folder = toolchain->files.path;
    json_auto_t *manifest = read_manifest(folder);
    if (!manifest) {
        cache_close(&toolchain->files);
        return fail(error, ERROR_HOST, "the cache changed while it was being read");
    }
    digest_string(&digest, recipe.key.hex);
    digest_string(&digest, member_string(manifest, "stamp"));
    toolchain->identity = digest_end(&digest);
    for (int i = 0; i < COMMAND_COUNT; i++)
        toolchain->commands[i] = read_list(manifest, command_keys[i], folder);
    toolchain->readable = read_list(manifest, "readable", folder);
    toolchain->has_worked = &slot->has_worked;
    toolchain->purpose = plan->request->purpose;
    toolchain->sanitized = purposes[plan->request->purpose].is_sanitized;
    toolchain->language = plan->request->language;
    return true;
}

static struct toolchain_slot *find_slot(const struct toolchain_plan *plan) {
    struct digest digest = digest_begin();
    digest_integer(&digest, plan->request->language->id);
    digest_integer(&digest, plan->request->purpose);
    digest_integer(&digest, plan->request->is_bare);
    for (size_t i = 0; i < plan->flags.count; i++)
        digest_string(&digest, plan->flags.items[i]);
    const struct hash key = digest_end(&digest);

    pthread_mutex_lock(&slots_lock);
    struct toolchain_slot *slot = slots;
    while (slot && !equal(slot->key.hex, key.hex))
        slot = slot->next;
    if (!slot) {
        slot = xmalloc(sizeof *slot);
        *slot =
            (struct toolchain_slot){.key = key, .lock = PTHREAD_MUTEX_INITIALIZER, .next = slots};
        slots = slot;
    }
    pthread_mutex_unlock(&slots_lock);
    return slot;
}

const struct toolchain *toolchain_open(const struct toolchain_request *request,
                                       struct error *error) {
    struct toolchain_plan plan = {.request = request};
    list_flags(request, &plan.flags);
    struct toolchain_slot *slot = find_slot(&plan);
    pthread_mutex_lock(&slot->lock);
    bool ready = slot->toolchain.language || load_toolchain(&plan, slot, error);
    pthread_mutex_unlock(&slot->lock);
    strings_free(&plan.flags);
    return ready ? &slot->toolchain : NULL;
}

struct job toolchain_job(const struct toolchain *toolchain, const struct strings *command,
                         const char *folder, const struct stop *stop) {
    return (struct job){.profile = PROFILE_TOOL,
                        .arguments = command,
                        .folder = folder,
                        .readable = &toolchain->readable,
                        .limits = toolchain->language->compiler_limits,
                        .stop = stop};
}
