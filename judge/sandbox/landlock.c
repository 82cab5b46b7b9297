#include "sandbox/landlock.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/landlock.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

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
     LANDLOCK_ACCESS_FS_REMOVE_FILE | LANDLOCK_ACCESS_FS_READ_DIR | ACCESS_TRUNCATE)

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

int landlock_ruleset(int abi, const struct strings *readable, const char *writable,
                     struct error *error) {
    const struct ruleset_attributes handled = {
        .files = ACCESS_OF_ABI_1 | (abi >= 2 ? ACCESS_REFER : 0) |
                 (abi >= 3 ? ACCESS_TRUNCATE : 0) | (abi >= 5 ? ACCESS_DEVICE_IOCTL : 0),
        .network = abi >= 4 ? TCP_BIND_AND_CONNECT : 0,
        .scopes = abi >= 6 ? SCOPE_SOCKETS_AND_SIGNALS : 0,
    };
    // An older kernel accepts a longer struct as long as the part it does not know is zero.
    int ruleset = (int)syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0);
    bool made = ruleset >= 0;
    for (size_t i = 0; made && readable && i < readable->count; i++)
        made = allow(ruleset, readable->items[i], READ_ACCESS);
    if (made && (!writable || allow(ruleset, writable, WRITE_ACCESS & handled.files)))
        return ruleset;
    fail_errno(error, ERROR_HOST, "cannot make a Landlock ruleset");
    close_indirect(&ruleset);
    return -1;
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
