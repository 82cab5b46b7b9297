// The root is one file system in memory, so one measure covers the working folder, /tmp and
// /dev/shm. All that comes from the host is read-only.
#include "sandbox/tree/tree.h"

#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"

// Never /usr itself: /usr/share and /usr/local hold an installed judge's problems.
// clang-format off
static const char *const system_paths[] = {
    "/usr/bin", "/usr/lib", "/usr/lib64", "/usr/libexec", "/usr/include",
    "/bin", "/lib", "/lib64",
    "/etc/alternatives", "/etc/ld.so.cache", "/etc/protocols", "/etc/services",
};
// clang-format on

struct view {
    struct strings *options;
    struct strings shown;            // the paths that the tree has
    struct strings sources, targets; // of the mounts; a source has no link in it
};

static bool is_within(const char *path, const char *folder) {
    size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 && (path[length] == '/' || !path[length]);
}

static bool is_shown(const struct view *view, const char *path) {
    for (size_t i = 0; i < view->shown.count; i++)
        if (is_within(path, view->shown.items[i]))
            return true;
    return false;
}

static void mount_at(struct view *view, const char *source, const char *target) {
    if (is_shown(view, target))
        return;
    strings_add_words(view->options, WORDS("--ro-bind", source, target));
    strings_add(&view->shown, target);
    strings_add(&view->sources, source);
    strings_add(&view->targets, target);
}

static void show_system(struct view *view, const char *path) {
    AUTO_FREE char *real = realpath(path, NULL);
    if (real && !equal(real, path) && is_shown(view, real)) {
        strings_add_words(view->options, WORDS("--symlink", real, path));
        strings_add(&view->shown, path);
    } else if (real) {
        mount_at(view, real, path);
    }
}

// A link in a folder that is shown may lead out of it, so the file is put in both places.
static void show_readable(struct view *view, const char *path) {
    AUTO_FREE char *real = realpath(path, NULL);
    if (!real)
        return;
    mount_at(view, real, real);
    mount_at(view, real, path);
}

static void hide(const struct view *view, const char *secret) {
    for (size_t i = 0; i < view->sources.count; i++) {
        const char *source = view->sources.items[i];
        // To hide the whole of a mount would leave nothing to run.
        if (!is_within(secret, source) || equal(secret, source))
            continue;
        AUTO_FREE char *target = xformat("%s%s", view->targets.items[i], secret + strlen(source));
        if (is_folder(secret))
            strings_add_words(view->options, WORDS("--tmpfs", target, "--remount-ro", target));
        else if (access(secret, F_OK) == 0)
            strings_add_words(view->options, WORDS("--ro-bind", "/dev/null", target));
    }
}

static void add_devices(struct strings *options) {
    for (const char *const *device =
             WORDS("/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom");
         *device; device++)
        strings_add_words(options, WORDS("--dev-bind", *device, *device));
    // clang-format off
    strings_add_words(options, WORDS("--symlink", "/proc/self/fd", "/dev/fd",
                                     "--symlink", "/proc/self/fd/0", "/dev/stdin",
                                     "--symlink", "/proc/self/fd/1", "/dev/stdout",
                                     "--symlink", "/proc/self/fd/2", "/dev/stderr"));
    // clang-format on
}

void view_add_options(const struct request *request, struct strings *options) {
    struct view view = {.options = options};
    strings_add_words(options, WORDS("--dir", PLAN_FOLDER, "--chdir", PLAN_FOLDER, "--dir", "/tmp",
                                     "--dir", "/etc", "--dir", "/dev/shm", "--proc", "/proc"));
    add_devices(options);
    for (size_t i = 0; i < COUNT(system_paths); i++)
        show_system(&view, system_paths[i]);
    AUTO_STRINGS struct strings readable = request_list(request, LIST_READABLE);
    for (size_t i = 0; i < readable.count; i++)
        show_readable(&view, readable.items[i]);
    // In order, a folder comes before what is in it, which then needs no hiding.
    AUTO_STRINGS struct strings secrets = request_list(request, LIST_SECRETS);
    strings_sort(&secrets);
    for (size_t i = 0; i < secrets.count; i++) {
        bool is_hidden = false;
        for (size_t j = 0; j < i; j++)
            is_hidden |= is_within(secrets.items[i], secrets.items[j]) &&
                         is_shown(&view, secrets.items[j]) &&
                         !strings_contain(&view.sources, secrets.items[j]);
        if (!is_hidden)
            hide(&view, secrets.items[i]);
    }
    strings_free(&view.shown);
    strings_free(&view.sources);
    strings_free(&view.targets);
}
