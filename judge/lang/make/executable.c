#include "lang/make/make.h"

#include <elf.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "lang/native/native.h"
#include "lang/native/toolchain.h"

// The loader and the libraries of the language, which every program may load. They are learnt from
// a program of the host's, and never from a stranger's file.
static struct strings system_libraries;

static void find_system_libraries(void) {
    AUTO_STRINGS struct strings loaded = {0};
    list_shared_libraries(WORDS("/bin/sh"), NULL, &loaded);
    for (size_t i = 0; i < loaded.count; i++) {
        const char *name = path_name(loaded.items[i]);
        if (starts_with(name, "ld"))
            strings_add(&system_libraries, loaded.items[i]);
        if (!starts_with(name, "libc.so"))
            continue;
        AUTO_FREE char *folder = path_parent(loaded.items[i]);
        for (const char *const *library =
                 WORDS(name, "libm.so.6", "libmvec.so.1", "libpthread.so.0", "librt.so.1",
                       "libdl.so.2", "libutil.so.1", "libgcc_s.so.1", "libstdc++.so.6",
                       "libgomp.so.1", "libatomic.so.1");
             *library; library++) {
            AUTO_FREE char *path = path_join(folder, *library);
            if (access(path, R_OK) == 0)
                strings_add(&system_libraries, path);
        }
    }
    strings_add(&system_libraries, "/etc/ld.so.cache");
}

static struct strings list_readable(const struct toolchain *toolchain) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_system_libraries);
    struct strings readable = {0};
    strings_add_all(&readable, &system_libraries);
    strings_add_all(&readable, purposes[toolchain->purpose].is_sanitized ? &toolchain->readable
                                                                         : &toolchain->loaded);
    return readable;
}

struct program make_program_of(const struct toolchain *toolchain, const struct build_recipe *recipe,
                               int file) {
    struct program program = native_program(toolchain, recipe, file, FORM_PROGRAM);
    strings_free(&program.readable);
    program.readable = list_readable(toolchain);
    program.profile.reads_files = true;
    return program;
}

// No link is followed, at any depth.
static int open_below(int folder, const char *path) {
    AUTO_STRINGS struct strings parts = {0};
    strings_split(&parts, path, "/");
    int file = fcntl(folder, F_DUPFD_CLOEXEC, 0);
    for (size_t i = 0; file >= 0 && i < parts.count; i++) {
        AUTO_CLOSE int parent = file;
        file = openat(parent, parts.items[i], O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    }
    return file;
}

static bool is_for_this_host(int file) {
    Elf64_Ehdr own = {0}, made = {0};
    AUTO_CLOSE int shell = open("/bin/sh", O_RDONLY | O_CLOEXEC);
    return pread(shell, &own, sizeof own, 0) == sizeof own &&
           pread(file, &made, sizeof made, 0) == sizeof made &&
           memcmp(own.e_ident, made.e_ident, EI_VERSION) == 0 && own.e_machine == made.e_machine &&
           (made.e_type == ET_EXEC || made.e_type == ET_DYN) && made.e_phnum > 0 &&
           made.e_phentsize == own.e_phentsize &&
           made.e_phoff + (uint64_t)made.e_phnum * made.e_phentsize <= (uint64_t)file_size(file);
}

// readelf only parses the file, and is confined as the compiler is.
static bool list_needs(int file, const struct toolchain *toolchain, struct strings *needs,
                       struct error *error) {
    AUTO_STRINGS struct strings command = {0}, lines = {0};
    strings_add_all(&command, &toolchain->commands[COMMAND_READELF]);
    strings_add_words(&command, WORDS("--wide", "--dynamic", "--segments", PROGRAM_FILE));
    AUTO_BUFFER struct buffer printed = {0};
    const struct program program = {.toolchain = toolchain, .file = file};
    if (!native_examine(&program, &command, MIB, &printed, error))
        return false;
    strings_split(&lines, buffer_string(&printed), "\n");
    for (size_t i = 0; i < lines.count; i++) {
        for (const char *const *lead = WORDS("Shared library: [", "program interpreter: "); *lead;
             lead++) {
            const char *name = strstr(lines.items[i], *lead);
            if (name)
                strings_take(needs,
                             xstrndup(name + strlen(*lead), strcspn(name + strlen(*lead), "]")));
        }
    }
    return true;
}

static bool is_among(const struct strings *paths, const char *need) {
    for (size_t i = 0; i < paths->count; i++)
        if (equal(strchr(need, '/') ? paths->items[i] : path_name(paths->items[i]), need))
            return true;
    return false;
}

const char *make_program_path(const struct build_recipe *recipe) {
    return equal(path_name(recipe->make_target), recipe->program_name) ? recipe->make_target
                                                                       : recipe->program_name;
}

bool make_take_program(int folder, const struct toolchain *toolchain,
                       const struct build_recipe *recipe, int *file, char **refusal,
                       struct error *error) {
    const char *target = recipe->make_target, *name = make_program_path(recipe);
    AUTO_FREE char *path = path_join(PROJECT, name);
    AUTO_CLOSE int made = open_below(folder, path);
    struct stat status;
    *file = -1;
    if (made < 0 || fstat(made, &status) != 0 || !S_ISREG(status.st_mode)) {
        *refusal = xformat("`make %s` ended well, but left no plain file called %s; see that the "
                           "rule links with -o %s",
                           target, name, name);
        return true;
    }
    if (status.st_size > MAKE_PROGRAM_LIMIT || !is_for_this_host(made)) {
        *refusal =
            status.st_size > MAKE_PROGRAM_LIMIT
                ? xformat("%s is over the limit of %d MiB", name, (int)(MAKE_PROGRAM_LIMIT / MIB))
                : xformat("%s is not a compiled and linked program for this machine; a "
                          "script, or an object that -c made, cannot be judged",
                          name);
        return true;
    }
    AUTO_STRINGS struct strings needs = {0}, readable = list_readable(toolchain);
    if (!purposes[toolchain->purpose].is_sanitized && !list_needs(made, toolchain, &needs, error))
        return false;
    for (size_t i = 0; i < needs.count; i++) {
        if (is_among(&readable, needs.items[i]))
            continue;
        *refusal = xformat("%s loads the library %.100s, which the problem does not list under "
                           "build.libraries; a library of your own must be linked statically",
                           name, needs.items[i]);
        return true;
    }
    *file = memory_file(NULL, 0, error);
    if (*file >= 0 && blob_write(blob_of_file(made), *file))
        return true;
    close_indirect(file);
    return fail_errno(error, ERROR_HOST, "cannot load the program that make built");
}
