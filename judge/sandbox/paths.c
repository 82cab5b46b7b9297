#include "sandbox/referral.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "sandbox/policy.h"

#define LOCALES "/usr/lib/locale/"
#define PROCESSORS "/sys/devices/system/cpu/"
#define CONVERTERS "/gconv/gconv-modules"

// What the C library looks for by itself, and does without.
static const char *const *const probes =
    WORDS(LOCALES "*", "/usr/share/locale*", "/usr/lib*" CONVERTERS "*", "/sys/devices/system/cpu*",
          "/proc/stat", "/proc/meminfo", "/proc/sys/vm/overcommit_memory", "/proc/self/exe");
// The same for the dynamic loader, Python, and the libraries behind its modules.
static const char *const *const loader_probes =
    WORDS("/lib*", "/usr/lib*", "/usr/local/lib*", "/etc/ld.so.*", "/etc/localtime",
          "*/openssl.cnf", "/etc/ssl/*", "/etc/pki/*", "/etc/crypto-policies/*", "/proc/sys/*",
          "/sys/*", "*/pyvenv.cfg", "/etc/inputrc", "*/terminfo/*");
// Landlock lets these be opened, since a stream is in no folder.
static const char *const *const streams = WORDS("/dev/std*", "/dev/fd/*", "/proc/self/fd/*");

// One path among a call's arguments.
struct path_target {
    char name[PATH_MAX];
    pid_t thread;
    int base;    // the descriptor of the folder that the name starts from
    int problem; // the errno of reading the name, or 0
};

static bool has_base(const struct call *call) {
    return is_one_of(call->name, WORDS("openat", "newfstatat", "statx", "faccessat", "faccessat2",
                                       "readlinkat", "unlinkat", "renameat", "mkdirat"));
}

// `index` is 1 for the second path of a rename.
static void read_target(const struct call *call, int index, struct path_target *target) {
    const __u64 *arguments = &call->data->args[has_base(call) ? 2 * index : index];
    target->thread = call->thread;
    target->base = has_base(call) ? (int)*arguments++ : AT_FDCWD;
    target->problem = proc_read_string(call->thread, *arguments, target->name, sizeof target->name);
}

static int open_flags(const struct call *call) {
    return starts_with(call->name, "open") ? (int)call->data->args[1 + has_base(call)] : 0;
}

static bool matches(const char *path, const char *const patterns[]) {
    for (; *patterns; patterns++)
        if (fnmatch(*patterns, path, 0) == 0)
            return true;
    return false;
}

static bool climbs(const char *path) {
    return strstr(path, "/../") || ends_with(path, "/..");
}

static bool is_own(const struct request *request, const char *path) {
    return is_within(path, request_folder(request)) && !climbs(path);
}

// A ".." is resolved only below the working folder, where no link can change its meaning.
static char *resolve(const struct watch *watch, const struct path_target *target) {
    const char *folder = request_folder(watch->request);
    AUTO_STRINGS struct strings parts = {0};
    if (target->name[0] != '/') {
        AUTO_FREE char *base = proc_path(target->thread, target->base);
        strings_split(&parts, base ? base : folder ? folder : "/", "/");
    }
    strings_split(&parts, target->name, "/");
    struct buffer path = {0};
    for (size_t i = 0; i < parts.count; i++) {
        const char *so_far = buffer_string(&path);
        if (equal(parts.items[i], "..") && is_own(watch->request, so_far) && !equal(so_far, folder))
            buffer_truncate(&path, strrchr(so_far, '/') - so_far);
        else if (!equal(parts.items[i], "."))
            buffer_printf(&path, "/%s", parts.items[i]);
    }
    if (!path.length)
        buffer_add(&path, "/");
    return buffer_take(&path);
}

static bool is_readable(const struct request *request, const char *path) {
    AUTO_STRINGS struct strings readable = request_list(request, LIST_READABLE);
    for (size_t i = 0; i < readable.count; i++)
        if (is_within(path, readable.items[i]))
            return !climbs(path);
    return is_own(request, path);
}

// Landlock goes by the file, whatever links lead to it.
static bool leads_to_readable(const struct request *request, const char *path) {
    AUTO_FREE char *real = realpath(path, NULL);
    AUTO_STRINGS struct strings readable = request_list(request, LIST_READABLE);
    for (size_t i = 0; real && i < readable.count; i++) {
        AUTO_FREE char *place = realpath(readable.items[i], NULL);
        if (is_within(real, place))
            return true;
    }
    return false;
}

// A file that does not exist is missing outside the sandbox too.
static void note_unreadable(struct watch *watch, const struct call *call,
                            const struct path_target *target, const char *path) {
    bool is_probe = matches(path, probes) ||
                    ((request_traits(watch->request) & LOADS) && matches(path, loader_probes));
    if (!is_probe && access(path, F_OK) == 0 && !leads_to_readable(watch->request, path))
        watch_note_denial(watch, call->name, target->name);
}

static struct reaction give(int file) {
    return file < 0 ? FAIL_WITH(errno) : (struct reaction){REACTION_GIVE, file};
}

// Every UTF-8 locale is C.UTF-8, so a verdict does not depend on which are installed. The C library
// asks for both spellings. NULL for a path that is no such locale's.
static char *locale_file(const char *name) {
    const char *const *files =
        WORDS("LC_CTYPE", "LC_NUMERIC", "LC_TIME", "LC_COLLATE", "LC_MONETARY", "LC_PAPER",
              "LC_NAME", "LC_ADDRESS", "LC_TELEPHONE", "LC_MEASUREMENT", "LC_IDENTIFICATION",
              "LC_MESSAGES/SYS_LC_MESSAGES");
    if (fnmatch(LOCALES "*.[Uu][Tt][Ff]*8/LC_*", name, FNM_PATHNAME) != 0)
        return NULL;
    const char *locale = strstr(name, ".utf8/") ? "C.utf8" : "C.UTF-8";
    for (const char *const *file = files; *file; file++)
        if (is_within(*file, path_name(name)))
            return xformat(LOCALES "%s/%s", locale, *file);
    return NULL;
}

// With this list, iconv goes on to ask for a converter, and that denial is noted.
static char *converter_list(const char *name) {
    glob_t found;
    if (!ends_with(name, CONVERTERS ".cache") ||
        glob("/usr/lib{,64,/*-linux-*}" CONVERTERS ".cache", GLOB_BRACE, NULL, &found) != 0)
        return NULL;
    char *path = is_one_of(name, (const char *const *)found.gl_pathv) ? xstrdup(name) : NULL;
    globfree(&found);
    return path;
}

// The program may have put any file of its own in a stream's place, and must not get that one with
// more rights. It can make no pipe, so a pipe is its dialogue's, or one that was given to it.
static struct reaction give_stream(const struct watch *watch, pid_t thread, int stream, int mode) {
    AUTO_FREE char *link = xformat("/proc/%d/fd/%d", thread, stream);
    AUTO_CLOSE int held = open(link, O_PATH | O_CLOEXEC);
    int original = watch->request->descriptors[stream];
    struct stat status, known;
    if ((stream == STREAM_INPUT) != (mode == O_RDONLY) || fstat(held, &status) != 0)
        return UNDECIDED;
    bool is_original = fstat(original, &known) == 0 && known.st_dev == status.st_dev &&
                       known.st_ino == status.st_ino;
    if (!is_original && !S_ISFIFO(status.st_mode))
        return UNDECIDED;
    // A copy shares its place in the file, so neither writes over what the other wrote. That
    // place also tells when typed input is used up.
    if (is_original && (stream != STREAM_INPUT || (request_traits(watch->request) & TYPED)))
        return give(fcntl(original, F_DUPFD_CLOEXEC, 0));
    AUTO_FREE char *own = xformat("/proc/self/fd/%d", held);
    return give(open(own, (stream == STREAM_INPUT ? O_RDONLY : O_WRONLY) | O_CLOEXEC));
}

static bool has_threads(const struct watch *watch) {
    return request_traits(watch->request) & THREADS;
}

static bool names_a_thread(const char *path) {
    int end = 0;
    sscanf(path, "/proc/self/task/%*9[0-9]/comm%n", &end);
    return end && !path[end];
}

static struct reaction give_processors(const struct watch *watch) {
    AUTO_FREE char *range = xformat("0-%d\n", threads_processors(&watch->request->limits) - 1);
    // A pipe, since a file in memory could be made to hold any amount.
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return FAIL_WITH(errno);
    AUTO_CLOSE int source = ends[1];
    write_all(source, range, strlen(range));
    return give(ends[0]);
}

struct reaction paths_supply(struct watch *watch, const struct call *call) {
    struct path_target target;
    read_target(call, 0, &target);
    if (target.problem)
        return UNDECIDED;
    unsigned traits = request_traits(watch->request);
    int mode = open_flags(call) & O_ACCMODE;
    const char *const *const names[] = {
        [STREAM_INPUT] = WORDS("/dev/stdin", "/dev/fd/0", "/proc/self/fd/0"),
        [STREAM_OUTPUT] = WORDS("/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"),
        [STREAM_ERRORS] = WORDS("/dev/stderr", "/dev/fd/2", "/proc/self/fd/2")};
    for (int stream = 0; stream <= STREAM_ERRORS; stream++)
        if (is_one_of(target.name, names[stream]))
            return give_stream(watch, call->thread, stream, mode);
    if (equal(target.name, "/dev/null"))
        return give(open("/dev/null", mode | O_CLOEXEC));
    // ThreadSanitizer tries to make this file as it starts, and does without.
    if (watch->request->profile.reserves_address_space &&
        starts_with(target.name, "/tmp/tsan.rodata."))
        return FAIL_WITH(EACCES);
    if (has_threads(watch) && names_a_thread(target.name)) {
        AUTO_FREE char *name =
            xformat("/proc/%d/%s", watch->child.pid, target.name + strlen("/proc/self/"));
        return give(open(name, mode | O_CLOEXEC)); // pthread_setname_np asks for it.
    }
    if (mode != O_RDONLY)
        return UNDECIDED;
    if (is_one_of(target.name, WORDS("/dev/random", "/dev/urandom")))
        return give(open("/dev/urandom", O_RDONLY | O_CLOEXEC));
    if (has_threads(watch) &&
        is_one_of(target.name, WORDS(PROCESSORS "online", PROCESSORS "possible")))
        return give_processors(watch);
    // Programs learn the size of their stack here. Python 3.14 would otherwise use only 4 MB of it,
    // and AddressSanitizer would not forget the frames that longjmp or an exception has left.
    const struct profile *profile = &watch->request->profile;
    if ((profile->lists_folders || profile->reserves_address_space) &&
        equal(target.name, "/proc/self/maps")) {
        AUTO_FREE char *maps = xformat("/proc/%d/maps", call->thread);
        return give(open(maps, O_RDONLY | O_CLOEXEC));
    }
    // The supervisor is not confined, so the program's name only chooses among a few fixed files.
    AUTO_FREE char *file = locale_file(target.name);
    if (!file)
        file = converter_list(target.name);
    if (file)
        return give(open(file, O_RDONLY | O_CLOEXEC));
    return !(traits & READS) && matches(target.name, probes) ? FAIL_WITH(ENOENT) : UNDECIDED;
}

// For a program that has no files at all. To it, its folder is empty and there is nothing else.
static struct reaction look_at_nothing(struct watch *watch, const struct call *call,
                                       const struct path_target *target, int error_number) {
    if (target->problem)
        watch_note_denial(watch, call->name, NULL);
    else if (matches(target->name, WORDS("/*", ".", "./", "..", "../*")))
        watch_note_denial(watch, call->name, target->name);
    return FAIL_WITH(error_number);
}

// Another thread could change the name between the supervisor's look and the kernel's.
static struct reaction show(const struct watch *watch, const struct call *call,
                            const struct path_target *target, const char *path) {
    if (!has_threads(watch))
        return LET_THROUGH;
    if (!*target->name)
        return FAIL_WITH(ENOENT);
    AUTO_FREE char *spelt = xformat("%s%s", path, ends_with(target->name, "/") ? "/" : "");
    return status_of_path(call, spelt);
}

// A name that leads through /proc/PID/cwd could be a folder's at one look and a file's at the next,
// but none that ends in a slash is a file's.
static struct reaction show_folder(const struct watch *watch, const struct call *call,
                                   const struct path_target *target, const char *path) {
    AUTO_FREE char *folder = xformat("%s/", path);
    return show(watch, call, target, folder);
}

// Without /proc, nothing can be told of a descriptor, and the C library needs this call.
static struct reaction show_descriptor(const struct watch *watch, const struct call *call) {
    return has_threads(watch) && access("/proc/self", F_OK) == 0 ? status_of_descriptor(call)
                                                                 : LET_THROUGH;
}

struct reaction paths_look(struct watch *watch, const struct call *call, int error_outside) {
    struct path_target target;
    read_target(call, 0, &target);
    if (!target.problem && !*target.name && is_one_of(call->name, WORDS("newfstatat", "statx")))
        return show_descriptor(watch, call); // This is fstat.
    if (!(request_traits(watch->request) & READS))
        return look_at_nothing(watch, call, &target, error_outside);
    // Some hosts let no process read another's memory, and the C library needs these calls.
    if (target.problem == EPERM || target.problem == ENOSYS)
        return error_outside ? FAIL_WITH(error_outside) : LET_THROUGH;
    if (target.problem)
        return FAIL_WITH(target.problem);
    AUTO_FREE char *path = resolve(watch, &target);
    if (error_outside)
        return is_own(watch->request, path) ? show(watch, call, &target, path)
                                            : FAIL_WITH(error_outside);
    // The size of an answer file would give the answer away. Folders stay visible, since the
    // dynamic loader and Python find their libraries by looking at the folders around them.
    if (is_readable(watch->request, path))
        return show(watch, call, &target, path);
    if (is_folder(path))
        return show_folder(watch, call, &target, path);
    note_unreadable(watch, call, &target, path);
    return FAIL_WITH(ENOENT);
}

struct reaction paths_read(struct watch *watch, const struct call *call) {
    struct path_target target;
    read_target(call, 0, &target);
    AUTO_FREE char *path = target.problem ? NULL : resolve(watch, &target);
    if (path && !is_readable(watch->request, path) && !matches(path, streams))
        note_unreadable(watch, call, &target, path);
    return LET_THROUGH;
}

// Landlock lets a program change only plain files, and only in its folder.
static bool is_change_denied(const struct watch *watch, const struct call *call, const char *path) {
    AUTO_FREE char *parent = path_parent(path);
    if (starts_with(call->name, "mkdir"))
        return is_folder(parent) && access(path, F_OK) != 0;
    if (is_own(watch->request, path))
        return is_one_of(call->name, WORDS("rename", "renameat", "unlinkat", "rmdir")) &&
               is_folder(path);
    return is_folder(parent) && !matches(path, streams);
}

struct reaction paths_change(struct watch *watch, const struct call *call) {
    // tmpfile always asks for /tmp. In the working folder, the file counts toward the limits.
    if ((open_flags(call) & O_TMPFILE) == O_TMPFILE) {
        int file = open(request_folder(watch->request), O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
        if (file >= 0)
            return give(file);
    }
    int count = equal(call->name, "ftruncate") ? 0 : starts_with(call->name, "rename") ? 2 : 1;
    for (int index = 0; index < count; index++) {
        struct path_target target;
        read_target(call, index, &target);
        AUTO_FREE char *path = target.problem ? NULL : resolve(watch, &target);
        if (path && is_change_denied(watch, call, path))
            watch_note_denial(watch, call->name, target.name);
    }
    return LET_THROUGH;
}
