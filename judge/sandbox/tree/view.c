// The root is one file system in memory, so one measure covers the working folder, /tmp and
// /dev/shm. All that comes from the host is read-only.
#include "sandbox/tree/tree.h"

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
    struct strings secrets; // sorted, so a folder comes before what is in it
    struct strings shown;   // the paths that the tree has
    struct strings masks;   // the empty folders that lie over secrets
};

// The length of the longest of the folders that holds the path; 0 if none does.
static size_t nearest(const struct strings *folders, const char *path) {
    size_t length = 0;
    for (size_t i = 0; i < folders->count; i++)
        if (is_within(path, folders->items[i]))
            length = MAX(length, strlen(folders->items[i]));
    return length;
}

static bool is_shown(const struct view *view, const char *path) {
    return nearest(&view->shown, path) > nearest(&view->masks, path);
}

static void hide(struct view *view, const char *secret, const char *target) {
    if (!is_shown(view, target))
        return;
    if (is_folder(secret)) {
        strings_add_words(view->options, WORDS("--tmpfs", target));
        strings_add(&view->masks, target);
    } else if (access(secret, F_OK) == 0) {
        strings_add_words(view->options, WORDS("--ro-bind", "/dev/null", target));
    }
}

// The source has no link in it.
static void mount_at(struct view *view, const char *source, const char *target) {
    if (is_shown(view, target))
        return;
    strings_add_words(view->options, WORDS("--ro-bind", source, target));
    strings_add(&view->shown, target);
    for (size_t i = 0; i < view->secrets.count; i++) {
        const char *secret = view->secrets.items[i];
        // To hide the whole of a mount would leave nothing to run.
        if (!is_within(secret, source) || equal(secret, source))
            continue;
        AUTO_FREE char *place = xformat("%s%s", target, secret + strlen(source));
        hide(view, secret, place);
    }
}

static void link_at(struct view *view, const char *destination, const char *path) {
    if (is_shown(view, path))
        return;
    strings_add_words(view->options, WORDS("--symlink", destination, path));
    strings_add(&view->shown, path);
}

static void show_system(struct view *view, const char *path) {
    AUTO_FREE char *real = realpath(path, NULL);
    if (real && is_shown(view, real))
        link_at(view, real, path);
    else if (real)
        mount_at(view, real, path);
}

// A link in a folder that is shown may lead out of it, so the file is put in both places.
static void show_readable(struct view *view, const char *path) {
    AUTO_FREE char *real = realpath(path, NULL);
    if (!real)
        return;
    mount_at(view, real, real);
    mount_at(view, real, path);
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
    struct view view = {.options = options, .secrets = request_list(request, LIST_SECRETS)};
    strings_sort(&view.secrets);
    strings_add_words(options, WORDS("--dir", PLAN_FOLDER, "--chdir", PLAN_FOLDER, "--dir", "/tmp",
                                     "--dir", "/etc", "--dir", "/dev/shm", "--proc", "/proc"));
    // Otherwise a program could rewrite the script that runs it, through /proc/PID/mem.
    strings_add_words(options, WORDS("--remount-ro", "/proc"));
    add_devices(options);
    for (size_t i = 0; i < COUNT(system_paths); i++)
        show_system(&view, system_paths[i]);
    AUTO_STRINGS struct strings readable = request_list(request, LIST_READABLE);
    for (size_t i = 0; i < readable.count; i++)
        show_readable(&view, readable.items[i]);
    AUTO_STRINGS struct strings copied = request_list(request, LIST_COPIED);
    for (size_t i = 0; i < copied.count; i++) {
        AUTO_FREE char *copy = xformat(COPY_FORMAT, i);
        link_at(&view, copy, copied.items[i]);
    }
    for (size_t i = 0; i < view.masks.count; i++)
        strings_add_words(options, WORDS("--remount-ro", view.masks.items[i]));
    strings_free(&view.secrets);
    strings_free(&view.shown);
    strings_free(&view.masks);
}
