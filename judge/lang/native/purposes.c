#include "lang/native/toolchain.h"

#include "base/files.h"
#include "lang/native/steps.h"

// The check of virtual calls makes a pipe, which the sandbox forbids.
#define SANITIZERS "-fsanitize=address,undefined", "-fno-sanitize=vptr"
#define TRAPS                                                                                      \
    "-fsanitize=signed-integer-overflow,integer-divide-by-zero,shift-exponent",                    \
        "-fsanitize=float-cast-overflow,bounds", "-fsanitize-undefined-trap-on-error"
#define DEBUGGABLE "-O0", "-gdwarf-4", "-fno-omit-frame-pointer"
// What runtime/report.c needs.
#define WATCHED_RUNTIME "-DJUDGE_WATCHED", "-xc", "report.c"
#define WATCHED_LINK "-Wl,--wrap=_exit,--wrap=_Exit"
#define WRAPPED_START "-Wl,--wrap=__libc_start_main"
#define WRAPPED_HEAP "-Wl,--wrap=free,--wrap=realloc"
#define WRAPPED_LOCKS                                                                              \
    "-Wl,--wrap=pthread_mutex_lock,--wrap=mtx_lock,--wrap=sem_wait,--wrap=pthread_sigmask"
// unset.c runs before the C library has a canary to check, and the driver fills every register.
#define STATIC_START                                                                               \
    "-xc", "unset.c", "-fno-stack-protector", "-fomit-frame-pointer", WRAPPED_START, "-static",    \
        ("-l:" START_FILE)
// Checking what the sanitizers' own libraries need would take half of the link's time.
#define SHARED_LINK WATCHED_LINK, "-no-pie", "-Wl,--allow-shlib-undefined"
#define SANITIZED_LINK SANITIZERS, SHARED_LINK
// Optimisation erases calls and tail recursion, and <ctype.h> would turn calls into look-ups.
#define EVERY_CALL "-O0", "-fno-builtin", "-D__NO_CTYPE"
#define HOOKED_BUT "-finstrument-functions-exclude-file-list=" PROVIDED_FOLDER ",__unit."
#define STATIC_LINK "-static", "-no-pie"

// Spelt out where distributions and processors differ, so that a verdict is the same on each.
static const char *const *const common_flags =
    WORDS("-DONLINE_JUDGE", "-fno-pie", "-fno-common", "-fsigned-char", "-fstack-protector-strong",
          "-U_FORTIFY_SOURCE", "-fdiagnostics-color=never");

// Linking these ahead of time leaves the link of a submission little to search for.
#define PRELINKED                                                                                  \
    STATIC_START, "-uprintf", "-u__isoc99_scanf", "-uputs", "-uputchar", "-uqsort", "-ucalloc",    \
        "-u__stack_chk_fail", "-lc"

const struct purpose purposes[] = {
    [BUILD_PLAIN] = {.flags = WORDS(NULL),
                     .runtime_flags = WORDS(PRELINKED, "-Wl,--discard-all"),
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
                     .link_flags = WORDS(STATIC_LINK, WATCHED_LINK, WRAPPED_HEAP)},
    [BUILD_RACES] = {.flags = WORDS("-fsanitize=thread", DEBUGGABLE),
                     .runtime_flags = WORDS(WATCHED_RUNTIME, "-xc", "races.c", "-DJUDGE_SANITIZED",
                                            "-DJUDGE_RACES"),
                     .link_flags = WORDS("-fsanitize=thread", SHARED_LINK),
                     .is_sanitized = true},
    [BUILD_WAITS] = {.flags = WORDS(DEBUGGABLE),
                     .runtime_flags = WORDS(WATCHED_RUNTIME, "-xc", "waits.c", STATIC_START),
                     .link_flags = WORDS(STATIC_LINK, WATCHED_LINK, WRAPPED_LOCKS)},
    // Each error names a mutant to leave out, so all of them are wanted.
    [BUILD_MUTANTS] = {.flags = WORDS("-O0", "-w", "-fmax-errors=0"),
                       .runtime_flags = WORDS(PRELINKED),
                       .link_flags = WORDS(STATIC_LINK, "-s")},
    // Traps need no library and no Landlock, so every host has them.
    [BUILD_PROBED] = {.flags = WORDS("-O2", "-w", TRAPS),
                      .runtime_flags = WORDS(PRELINKED),
                      .link_flags = WORDS(STATIC_LINK, "-s")},
};

// A program that has libraries is linked as gcc would link it, with the shared C library. Binding
// every call at the start keeps the loader from leaving junk on the stack later.
struct strings flags_for_linkage(const struct toolchain_plan *plan, const char *const flags[]) {
    struct strings chosen = {0};
    strings_add_words(&chosen, flags);
    if (!recipe_has_libraries(plan->recipe) || purposes[plan->purpose].is_sanitized)
        return chosen;
    strings_free(&chosen);
    for (const char *const *flag = flags; *flag; flag++) {
        if (equal(*flag, "-no-pie"))
            strings_add_words(&chosen, WORDS("-no-pie", "-Wl,-z,now", WRAPPED_START));
        else if (equal(*flag, "leaks.c"))
            strings_add_words(&chosen, WORDS("leaks.c", "-xc", "shared.c"));
        else if (!is_one_of(*flag, WORDS("-static", WRAPPED_START, WRAPPED_HEAP)) &&
                 !starts_with(*flag, "-l") && !starts_with(*flag, "-u"))
            strings_add(&chosen, *flag);
    }
    return chosen;
}

static const char *chosen_compiler = "gcc";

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

static const char *compiler_for(const struct toolchain_plan *plan) {
    // clang's OpenMP library is a package of its own, and cannot be linked statically.
    bool needs_gcc = purposes[plan->purpose].needs_gcc ||
                     (plan->recipe && strings_contain(&plan->recipe->flags, "-fopenmp"));
    return needs_gcc && !is_gcc(chosen_compiler) ? "gcc" : chosen_compiler;
}

char *find_compiler(const struct toolchain_plan *plan, struct error *error) {
    const struct language *language = plan->language;
    const char *chosen = compiler_for(plan);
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

// With a teacher's flags, a program is built as the teacher's own command would build it. A
// prelude would also hide the warning for a missing #include.
bool build_is_bare(const struct compile_options *options) {
    return options->form == FORM_PROGRAM &&
           (recipe_has_flags(options->recipe) || options->purpose == BUILD_WARNINGS);
}

static bool chooses_warnings(const struct strings *flags) {
    for (size_t i = 0; i < flags->count; i++) {
        const char *flag = flags->items[i];
        if (starts_with(flag, "-W") && !starts_with(flag, "-Wno-") && !flag_makes_errors(flag))
            return true;
    }
    return false;
}

static bool is_judged_optimised(const struct toolchain_plan *plan, const struct strings *teachers) {
    bool is_optimised = !plan->is_bare || !recipe_has_flags(plan->recipe);
    for (size_t i = 0; i < teachers->count; i++)
        if (starts_with(teachers->items[i], "-O"))
            is_optimised = !equal(teachers->items[i], "-O0");
    return is_optimised;
}

// Only the plain build decides whether a file compiles, so no other may stop at a warning.
void list_compiler_flags(struct toolchain_plan *plan) {
    struct strings *flags = &plan->flags;
    bool is_plain = plan->purpose == BUILD_PLAIN;
    const char *newer = plan->recipe && plan->recipe->uses_contest_standard
                            ? plan->language->contest_standard
                            : NULL;
    strings_add(flags, newer ? newer : plan->language->standard);
    strings_add_words(flags, common_flags);
    // Ubuntu's gcc would touch each page of a local array. clang warns of these flags, of the first
    // on arm64, and a teacher's -Werror would make that an error.
    if (!strstr(path_name(compiler_for(plan)), "clang"))
        strings_add_words(flags, WORDS("-fno-stack-clash-protection", "-fmax-errors=10"));
    if (is_plain && !plan->is_bare)
        strings_add(flags, "-O2");
    // With it, g++ takes a member that is named like its type, `stack<int> stack`, as clang does.
    if (plan->language->id == LANGUAGE_CPP && !plan->is_bare && is_gcc(compiler_for(plan)))
        strings_add(flags, "-fms-extensions");
    AUTO_STRINGS struct strings teachers = {0};
    recipe_flags_for(plan->recipe, plan->language, &teachers);
    if (!is_plain)
        strings_add(flags, is_judged_optimised(plan, &teachers) ? "-D" RESPELT_PREFIX "__OPTIMIZE__"
                                                                : "-D" RESPELT_PREFIX
                                                                  "__NO_INLINE__");
    if (plan->purpose == BUILD_WARNINGS && !chooses_warnings(&teachers))
        strings_add(flags, "-Wall");
    for (size_t i = 0; i < teachers.count; i++) {
        const char *flag = teachers.items[i];
        if (is_plain || !(flag_makes_errors(flag) || starts_with(flag, "-g")))
            strings_add(flags, flag);
    }
    strings_add_words(flags, purposes[plan->purpose].flags);
}
