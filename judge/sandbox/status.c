#include "sandbox/referral.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static struct reaction hand_over(const struct call *call, int argument, const void *status,
                                 size_t size) {
    return FAIL_WITH(proc_write(call->thread, call->data->args[argument], status, size));
}

static struct reaction do_stat(const struct call *call, const char *path, int flags, int argument) {
    struct stat status;
    if (fstatat(AT_FDCWD, path, &status, flags) != 0)
        return FAIL_WITH(errno);
    return hand_over(call, argument, &status, sizeof status);
}

static struct reaction do_statx(const struct call *call, const char *path, int flags) {
    struct statx status;
    if (statx(AT_FDCWD, path, flags, (unsigned)call->data->args[3], &status) != 0)
        return FAIL_WITH(errno);
    return hand_over(call, 4, &status, sizeof status);
}

struct reaction status_of_path(const struct call *call, const char *path) {
    const __u64 *arguments = call->data->args;
    if (is_one_of(call->name, WORDS("stat", "lstat")))
        return do_stat(call, path, equal(call->name, "lstat") ? AT_SYMLINK_NOFOLLOW : 0, 1);
    if (equal(call->name, "newfstatat"))
        return do_stat(call, path, (int)arguments[3] & AT_SYMLINK_NOFOLLOW, 2);
    if (equal(call->name, "statx"))
        return do_statx(call, path, (int)arguments[2] & AT_SYMLINK_NOFOLLOW);
    // readlink comes here only for the working folder, which holds no link.
    if (starts_with(call->name, "readlink"))
        return FAIL_WITH(access(path, F_OK) == 0 ? EINVAL : errno);
    return FAIL_WITH(access(path, (int)arguments[equal(call->name, "access") ? 1 : 2]) ? errno : 0);
}

struct reaction status_of_descriptor(const struct call *call) {
    int descriptor = (int)call->data->args[0];
    bool is_statx = equal(call->name, "statx");
    if (!(call->data->args[is_statx ? 2 : 3] & AT_EMPTY_PATH))
        return FAIL_WITH(ENOENT);
    AUTO_FREE char *link = descriptor == AT_FDCWD
                               ? xformat("/proc/%d/cwd", call->thread)
                               : xformat("/proc/%d/fd/%d", call->thread, descriptor);
    struct reaction reaction = is_statx ? do_statx(call, link, 0) : do_stat(call, link, 0, 2);
    return reaction.number == ENOENT ? FAIL_WITH(EBADF) : reaction;
}
