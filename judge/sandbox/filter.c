#include "sandbox/internal.h"

#include <errno.h>
#include <linux/seccomp.h>
#include <sys/random.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/files.h"
#include "sandbox/policy.h"

enum {
    API_WITH_NOTIFICATION = 5,
    HIGHEST_CALL_NUMBER = 511,
};

static int add_rule(scmp_filter_ctx context, const struct rule *rule) {
    bool fails = rule->ruling == REFUSE || rule->ruling == DENY || rule->ruling == DENY_STACK ||
                 rule->error_number;
    uint32_t action = fails ? SCMP_ACT_ERRNO(rule->error_number) : SCMP_ACT_ALLOW;
    if ((rule->traits & TREE) && !rule_is_settled(rule))
        action = SCMP_ACT_TRACE(rule - policy);
    unsigned conditions = 0;
    while (conditions < COUNT(rule->conditions) && rule->conditions[conditions].op)
        conditions++;
    int status = 0;
    for (const char *const *call = rule->calls; *call && status == 0; call++) {
        int number = seccomp_syscall_resolve_name(*call);
        if (number >= 0)
            status = seccomp_rule_add_array(context, action, number, conditions, rule->conditions);
    }
    return status;
}

static bool policy_names(int number, unsigned traits) {
    AUTO_FREE char *name = seccomp_syscall_resolve_num_arch(SCMP_ARCH_NATIVE, number);
    for (const struct rule *rule = policy; name && rule < policy + policy_length; rule++)
        if (rule_applies(rule, traits) && is_one_of(name, rule->calls))
            return true;
    return false;
}

// With no supervisor to ask, the filter kills by default, so the calls that get ENOSYS are spelt
// out.
static int add_unknown_calls(scmp_filter_ctx context, unsigned traits) {
    int status = 0;
    for (int number = 0; number <= HIGHEST_CALL_NUMBER && status == 0; number++)
        if (!policy_names(number, traits))
            status = seccomp_rule_add(context, SCMP_ACT_ERRNO(ENOSYS), number, 0);
    return status;
}

static int add_policy(scmp_filter_ctx context, unsigned traits, bool notifies) {
    int status = 0;
    for (const struct rule *rule = policy; rule < policy + policy_length && status == 0; rule++) {
        bool left_to_default =
            notifies ? !rule_is_settled(rule) : rule->ruling == FORBID || rule->ruling == SUPPLY;
        if (rule_applies(rule, traits) && (!left_to_default || (traits & TREE)))
            status = add_rule(context, rule);
    }
    if (status == 0 && !notifies && (traits & SUPERVISED) && !(traits & TREE))
        status = add_unknown_calls(context, traits);
    return status;
}

static int export_policy(unsigned traits, bool notifies, int file) {
    // Whether the kernel can notify shows when the filter is installed; libseccomp need not probe.
    seccomp_api_set(API_WITH_NOTIFICATION);
    uint32_t fatal = notifies ? SCMP_ACT_NOTIFY : SCMP_ACT_KILL_PROCESS;
    uint32_t otherwise = fatal;
    if (traits & TREE) {
        fatal = SCMP_ACT_TRACE(FOREIGN_ABI_INDEX);
        otherwise = SCMP_ACT_TRACE(UNKNOWN_CALL_INDEX);
    }
    scmp_filter_ctx context =
        seccomp_init(traits & SUPERVISED ? otherwise : SCMP_ACT_ERRNO(ENOSYS));
    if (!context)
        return -ENOMEM;
    int status = seccomp_attr_set(context, SCMP_FLTATR_ACT_BADARCH, fatal);
    if (status == 0)
        status = add_policy(context, traits, notifies);
    if (status == 0)
        status = seccomp_export_bpf(context, file);
    seccomp_release(context);
    return status;
}

bool filter_build(struct filter *filter, unsigned traits, bool notifies, struct error *error) {
    AUTO_CLOSE int file = memory_file(NULL, 0, error);
    if (file < 0)
        return false;
    int status = export_policy(traits, notifies, file);
    if (status != 0)
        return fail(error, ERROR_HOST, "cannot build the seccomp filter: %s", strerror(-status));
    // On installing a filter, the kernel tries it on every call number, to cache the answers. For
    // a short run that costs more than it saves, and it gives up at a load such as this one.
    const struct sock_filter unused_load =
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, instruction_pointer));
    AUTO_BUFFER struct buffer code = {0};
    buffer_add_bytes(&code, &unused_load, sizeof unused_load);
    if (!read_range(file, 0, file_size(file), &code))
        return fail_errno(error, ERROR_HOST, "cannot read the seccomp filter back");
    if (getrandom(&filter->launch_key, sizeof filter->launch_key, 0) != sizeof filter->launch_key)
        return fail_errno(error, ERROR_HOST, "cannot draw a key for the seccomp filter");
    filter->notifies = notifies;
    filter->length = code.length / sizeof *filter->code;
    filter->code = xrealloc(filter->code, code.length);
    free(filter->template);
    filter->template = (struct sock_filter *)buffer_take(&code);
    return true;
}

static uint32_t fill_placeholder(uint32_t constant, uint32_t pid, uint64_t launch_key) {
    switch (constant) {
    case PLACEHOLDER_PID:
        return pid;
    case PLACEHOLDER_KEY_HIGH:
        return launch_key >> 32;
    case PLACEHOLDER_KEY_LOW:
        return (uint32_t)launch_key;
    default:
        return constant;
    }
}

bool filter_enter(struct filter *filter, int *listener) {
    uint32_t pid = syscall(SYS_getpid);
    for (size_t i = 0; i < filter->length; i++) {
        filter->code[i] = filter->template[i];
        filter->code[i].k = fill_placeholder(filter->template[i].k, pid, filter->launch_key);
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
