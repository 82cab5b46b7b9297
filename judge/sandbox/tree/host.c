// What a host needs for trees, and what of its own they must not see.
#include "sandbox/tree/tree.h"

#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/cache.h"
#include "base/files.h"

static pthread_mutex_t secrets_lock = PTHREAD_MUTEX_INITIALIZER;
static struct strings secrets;

void sandbox_hide(const char *path) {
    AUTO_FREE char *real = realpath(path, NULL);
    pthread_mutex_lock(&secrets_lock);
    if (real && !strings_contain(&secrets, real))
        strings_add(&secrets, real);
    pthread_mutex_unlock(&secrets_lock);
}

// The executable holds the solutions of the examples.
static void hide_own_files(void) {
    struct error ignored;
    AUTO_FREE char *cache = NULL;
    AUTO_FREE char *temporary = scratch_place(NULL);
    if (cache_locate(&cache, &ignored))
        sandbox_hide(cache);
    sandbox_hide(temporary);
    sandbox_hide("/proc/self/exe");
}

static bool is_public(const char *path, mode_t needed) {
    struct stat status;
    AUTO_FREE char *parent = path_parent(path);
    return stat(path, &status) == 0 && (status.st_mode & needed) &&
           (equal(path, "/") || is_public(parent, S_IXOTH));
}

// Root's trees belong to another user, who could not even mount what is private to root.
struct tree_paths tree_paths_of(const struct job *job) {
    struct tree_paths paths = {0};
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, hide_own_files);
    pthread_mutex_lock(&secrets_lock);
    strings_add_all(&paths.secrets, &secrets);
    pthread_mutex_unlock(&secrets_lock);
    size_t count = job->profile.reads_files && job->readable ? job->readable->count : 0;
    for (size_t i = 0; i < count; i++) {
        AUTO_FREE char *real = realpath(job->readable->items[i], NULL);
        if (real)
            strings_add(geteuid() == 0 && !is_public(real, S_IROTH) ? &paths.copied
                                                                    : &paths.mounted,
                        job->readable->items[i]);
    }
    return paths;
}

void tree_paths_free(struct tree_paths *paths) {
    strings_free(&paths->mounted);
    strings_free(&paths->copied);
    strings_free(&paths->secrets);
}

char *host_find_bubblewrap(void) {
    char *found = find_program("bwrap");
    if (!found && access("/usr/bin/bwrap", X_OK) == 0)
        return xstrdup("/usr/bin/bwrap");
    AUTO_FREE char *maybe_relative = found;
    return found ? realpath(maybe_relative, NULL) : NULL;
}

static bool setting_is(const char *path, char digit) {
    AUTO_LINES struct lines lines = lines_open(path);
    return lines_next(&lines) && lines.line.data[0] == digit;
}

#define SET(setting)                                                                               \
    "Run: echo " setting " | sudo tee /etc/sysctl.d/60-judge.conf | sudo sysctl -p -"

const char *sandbox_namespace_advice(void) {
    AUTO_FREE char *bubblewrap = host_find_bubblewrap();
    if (!bubblewrap)
        return access("/usr/bin/dnf", X_OK) == 0 ? "Run: sudo dnf install bubblewrap"
                                                 : "Run: sudo apt-get install bubblewrap";
    if (setting_is("/proc/sys/kernel/apparmor_restrict_unprivileged_userns", '1'))
        return SET("kernel.apparmor_restrict_unprivileged_userns=0");
    if (setting_is("/proc/sys/kernel/unprivileged_userns_clone", '0'))
        return SET("kernel.unprivileged_userns_clone=1");
    if (setting_is("/proc/sys/user/max_user_namespaces", '0'))
        return SET("user.max_user_namespaces=15000");
    if (access("/.dockerenv", F_OK) == 0 || access("/run/.containerenv", F_OK) == 0)
        return "Start the container with: docker run --privileged";
    return "Use a host where this works for an ordinary user: bwrap --unshare-all --ro-bind / / "
           "--proc /proc true. A container needs: docker run --privileged";
}
