#include "sandbox/internal.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/landlock.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/files.h"

// Debian 12's header stops at ABI 2, so what came later is spelt out here.
#define ACCESS_OF_ABI_1 ((UINT64_C(1) << 13) - 1)
#define ACCESS_REFER (UINT64_C(1) << 13)
#define ACCESS_TRUNCATE (UINT64_C(1) << 14)
#define ACCESS_DEVICE_IOCTL (UINT64_C(1) << 15)
#define TCP_BIND_AND_CONNECT 3
#define SCOPE_SOCKETS_AND_SIGNALS 3

struct ruleset_attributes {
    uint64_t files, network, scopes;
};

#define READ_ACCESS (LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_EXECUTE)
#define WRITE_ACCESS                                                                               \
    (LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_WRITE_FILE | LANDLOCK_ACCESS_FS_MAKE_REG |  \
     LANDLOCK_ACCESS_FS_REMOVE_FILE | LANDLOCK_ACCESS_FS_READ_DIR | ACCESS_TRUNCATE |              \
     ACCESS_REFER)

int landlock_abi(void) {
    long abi = syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION);
    return abi > 0 ? (int)abi : 0;
}

static bool allow(int ruleset, const char *path, uint64_t access) {
    AUTO_CLOSE int place = open(path, O_PATH | O_CLOEXEC);
    if (place < 0)
        return errno == ENOENT;
    struct landlock_path_beneath_attr rule = {.allowed_access = access, .parent_fd = place};
    return syscall(SYS_landlock_add_rule, ruleset, LANDLOCK_RULE_PATH_BENEATH, &rule, 0) == 0;
}

static uint64_t file_access_of(int abi) {
    uint64_t access = ACCESS_OF_ABI_1;
    if (abi >= 2)
        access |= ACCESS_REFER;
    if (abi >= 3)
        access |= ACCESS_TRUNCATE;
    if (abi >= 5)
        access |= ACCESS_DEVICE_IOCTL;
    return access;
}

static bool add_rules(int ruleset, int abi, const struct job *job, struct error *error) {
    size_t count = job->profile.reads_files && job->readable ? job->readable->count : 0;
    for (size_t i = 0; i < count; i++) {
        const char *path = job->readable->items[i];
        uint64_t access = READ_ACCESS;
        if (job->profile.lists_folders && is_folder(path))
            access |= LANDLOCK_ACCESS_FS_READ_DIR;
        if (!allow(ruleset, path, access))
            return fail_errno(error, ERROR_HOST, "cannot make a Landlock rule for %s", path);
    }
    if (job->folder && !allow(ruleset, job->folder, WRITE_ACCESS & file_access_of(abi)))
        return fail_errno(error, ERROR_HOST, "cannot make a Landlock rule for %s", job->folder);
    return true;
}

int landlock_ruleset(int abi, const struct job *job, struct error *error) {
    struct ruleset_attributes handled = {
        .files = file_access_of(abi),
        .network = abi >= 4 ? TCP_BIND_AND_CONNECT : 0,
        .scopes = abi >= 6 ? SCOPE_SOCKETS_AND_SIGNALS : 0,
    };
    // An older kernel accepts a longer struct as long as the part it does not know is zero.
    int ruleset = (int)syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0);
    // Some kernels of RHEL 9 claim ABI 6 and refuse its scopes. seccomp confines both as well.
    if (ruleset < 0 && errno == EINVAL && handled.scopes) {
        handled.scopes = 0;
        ruleset = (int)syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0);
    }
    if (ruleset < 0)
        fail_errno(error, ERROR_HOST, "cannot make a Landlock ruleset");
    else if (!add_rules(ruleset, abi, job, error))
        close_indirect(&ruleset);
    return ruleset;
}

bool landlock_enter(int ruleset) {
    if (syscall(SYS_landlock_restrict_self, ruleset, 0) != 0)
        return false;
    long root = syscall(SYS_openat, AT_FDCWD, "/", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (root < 0)
        return errno == EACCES;
    syscall(SYS_close, root);
    errno = ENOTSUP;
    return false;
}
