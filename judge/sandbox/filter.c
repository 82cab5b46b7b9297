#include "sandbox/filter.h"

#include <errno.h>
#include <linux/seccomp.h>
#include <sys/random.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/files.h"
#include "sandbox/policy.h"

enum {
    API_WITH_NOTIFICATION = 5,
    BINARY_TREE = 2,
    HIGHEST_CALL_NUMBER = 511,
};

static int add_rule(scmp_filter_ctx context, const struct rule *rule, bool settled[]) {
    uint32_t action = rule->ruling == REFUSE ? SCMP_ACT_ERRNO(rule->error_number) : SCMP_ACT_ALLOW;
    AUTO_STRINGS struct strings calls = {0};
    strings_split(&calls, rule->calls, " ");
    unsigned conditions = (rule->conditions[0].op != 0) + (rule->conditions[1].op != 0);
    int status = 0;
    for (size_t i = 0; i < calls.count && status == 0; i++) {
        int number = seccomp_syscall_resolve_name(calls.items[i]);
        if (number >= 0)
            status = seccomp_rule_add_array(context, action, number, conditions, rule->conditions);
        if (number >= 0 && number <= HIGHEST_CALL_NUMBER)
            settled[number] = true;
    }
    return status;
}

static bool policy_names(int number, enum confinement confinement) {
    AUTO_FREE char *name = seccomp_syscall_resolve_num_arch(SCMP_ARCH_NATIVE, number);
    return name && policy_fallback(name, confinement);
}

// With no supervisor to ask, the filter kills by default, so the calls that get ENOSYS are spelt
// out.
static int add_unknown_calls(scmp_filter_ctx context, enum confinement confinement,
                             const bool settled[]) {
    int status = 0;
    for (int number = 0; number <= HIGHEST_CALL_NUMBER && status == 0; number++)
        if (!settled[number] && !policy_names(number, confinement))
            status = seccomp_rule_add(context, SCMP_ACT_ERRNO(ENOSYS), number, 0);
    return status;
}

static int add_policy(scmp_filter_ctx context, enum confinement confinement, bool notifies) {
    bool stands_alone = !notifies && confinement != CONFINE_TOOL;
    bool settled[HIGHEST_CALL_NUMBER + 1] = {0};
    int status = 0;
    for (const struct rule *rule = policy; rule < policy + policy_length && status == 0; rule++) {
        bool watched = rule->ruling == WATCH_MEMORY || rule->ruling == WATCH_SIGNAL;
        if (!rule_applies(rule, confinement) || rule->ruling == FORBID || (watched && notifies))
            continue;
        status = add_rule(context, rule, settled);
    }
    return status == 0 && stands_alone ? add_unknown_calls(context, confinement, settled) : status;
}

static int export_policy(enum confinement confinement, bool notifies, int file) {
    // Whether the kernel can notify shows when the filter is installed; libseccomp need not probe.
    seccomp_api_set(API_WITH_NOTIFICATION);
    uint32_t fatal = notifies ? SCMP_ACT_NOTIFY : SCMP_ACT_KILL_PROCESS;
    scmp_filter_ctx context =
        seccomp_init(confinement == CONFINE_TOOL ? SCMP_ACT_ERRNO(ENOSYS) : fatal);
    if (!context)
        return -ENOMEM;
    int status = seccomp_attr_set(context, SCMP_FLTATR_ACT_BADARCH, fatal);
    // The tree makes installing faster, since the kernel runs the filter on every call number.
    if (status == 0 && notifies)
        status = seccomp_attr_set(context, SCMP_FLTATR_CTL_OPTIMIZE, BINARY_TREE);
    if (status == 0)
        status = add_policy(context, confinement, notifies);
    if (status == 0)
        status = seccomp_export_bpf(context, file);
    seccomp_release(context);
    return status;
}

bool filter_build(struct filter *filter, enum confinement confinement, bool notifies,
                  struct error *error) {
    AUTO_CLOSE int file = memory_file(NULL, 0, error);
    if (file < 0)
        return false;
    int status = export_policy(confinement, notifies, file);
    if (status != 0)
        return fail(error, ERROR_HOST, "cannot build the seccomp filter: %s", strerror(-status));
    AUTO_BUFFER struct buffer code = {0};
    uint64_t key;
    if (!read_range(file, 0, file_size(file), &code) ||
        getrandom(&key, sizeof key, 0) != sizeof key)
        return fail_errno(error, ERROR_HOST, "cannot build the seccomp filter");
    *filter = (struct filter){.length = code.length / sizeof *filter->code,
                              .code = xrealloc(filter->code, code.length),
                              .template = filter->template,
                              .notifies = notifies,
                              .launch_key = key};
    free(filter->template);
    filter->template = (struct sock_filter *)buffer_take(&code);
    return true;
}

bool filter_enter(struct filter *filter, int *listener) {
    uint32_t pid = syscall(SYS_getpid);
    for (size_t i = 0; i < filter->length; i++) {
        uint32_t constant = filter->template[i].k;
        filter->code[i] = filter->template[i];
        filter->code[i].k = constant == PLACEHOLDER_PID        ? pid
                            : constant == PLACEHOLDER_KEY_HIGH ? filter->launch_key >> 32
                            : constant == PLACEHOLDER_KEY_LOW  ? (uint32_t)filter->launch_key
                                                               : constant;
    }
    const struct sock_fprog program = {filter->length, filter->code};
    long result = syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
                          filter->notifies ? SECCOMP_FILTER_FLAG_NEW_LISTENER : 0, &program);
    if (result < 0)
        return false;
    // Without the filter, this would be EBADF.
    if (syscall(SYS_ioctl, -1, 0) == 0 || errno != ENOTTY) {
        errno = ENOTSUP;
        return false;
    }
    if (filter->notifies)
        *listener = (int)result;
    return true;
}
