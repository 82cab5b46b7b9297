#include "sandbox/referral.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#include "base/files.h"
#include "sandbox/policy.h"

enum {
    X32_BIT = 0x40000000
};

static bool holds(const struct scmp_arg_cmp *condition, const struct seccomp_data *call,
                  pid_t pid) {
    uint64_t argument = call->args[condition->arg];
    uint64_t value = condition->datum_a == PLACEHOLDER_PID ? (uint64_t)pid : condition->datum_a;
    if (condition->op == SCMP_CMP_EQ)
        return argument == value;
    if (condition->op == SCMP_CMP_MASKED_EQ)
        return (argument & value) == condition->datum_b;
    return condition->op == 0; // The rules that come here compare in no other way.
}

// NULL if the policy does not know the call.
static const struct rule *find_rule(const struct watch *watch, const char *name,
                                    const struct seccomp_data *call) {
    unsigned traits = request_traits(watch->request);
    for (const struct rule *rule = policy; rule < policy + policy_length; rule++) {
        if (rule_is_settled(rule) || !rule_applies(rule, traits) || !is_one_of(name, rule->calls))
            continue;
        if (holds(&rule->conditions[0], call, watch->child.pid) &&
            holds(&rule->conditions[1], call, watch->child.pid))
            return rule;
    }
    return NULL;
}

static bool allocation_fits(const struct watch *watch, const struct seccomp_data *call) {
    // Shared memory can outlive its mapping, and would then escape the count of resident pages.
    if (call->nr == SYS_mmap && (call->args[3] & MAP_SHARED) && (call->args[3] & MAP_ANONYMOUS))
        return false;
    if (watch->request->profile.reserves_address_space)
        return true;
    uint64_t wanted = call->args[1];
    if (call->nr == SYS_mremap)
        wanted = call->args[2] > call->args[1] ? call->args[2] - call->args[1] : 0;
    int64_t room =
        address_space_bytes(&watch->request->limits) - proc_status(watch->child.pid).mapped_bytes;
    return room > 0 && wanted <= (uint64_t)room;
}

static int rule_on_memory(struct watch *watch, const struct seccomp_data *call) {
    if (!allocation_fits(watch, call)) {
        watch->result->outcome.allocation_refused = true;
        return ENOMEM;
    }
    if (call->nr == SYS_mmap && !(call->args[3] & MAP_ANONYMOUS) && request_folder(watch->request))
        mapped_files_add(&watch->mapped, watch->child.pid, (int)call->args[4]);
    return 0;
}

static bool is_within(const char *path, const char *place) {
    if (!starts_with(path, place))
        return false;
    const char *rest = path + strlen(place);
    return *rest == '\0' || *rest == '/' || ends_with(place, "/");
}

static bool climbs(const char *path) {
    AUTO_FREE char *enclosed = xformat("/%s/", path);
    return strstr(enclosed, "/../");
}

// The size of an answer file would give the answer away. Folders stay visible, since the dynamic
// loader and Python find their libraries by looking at the folders around them.
static bool is_visible(const struct request *request, const char *path) {
    if (is_folder(path))
        return true;
    if (climbs(path))
        return false;
    const char *folder = request_folder(request);
    if (folder && is_within(path, folder))
        return true;
    AUTO_STRINGS struct strings readable = request_list(request, LIST_READABLE);
    for (size_t i = 0; i < readable.count; i++)
        if (is_within(path, readable.items[i]))
            return true;
    return false;
}

static int rule_on_path(const struct watch *watch, const struct seccomp_data *call) {
    bool takes_descriptor = call->nr == SYS_newfstatat || call->nr == SYS_faccessat;
    char name[PATH_MAX];
    int problem =
        proc_read_string(watch->child.pid, call->args[takes_descriptor], name, sizeof name);
    // Some hosts let no process read another's memory, and the C library needs these calls.
    if (problem == EPERM || problem == ENOSYS)
        return 0;
    if (problem)
        return problem;
    if (!*name) // This is fstat.
        return 0;
    // The descriptor is of a folder that Landlock let the program open.
    if (takes_descriptor && (int)call->args[0] != AT_FDCWD && name[0] != '/')
        return climbs(name) ? ENOENT : 0;
    const char *folder = request_folder(watch->request);
    AUTO_FREE char *path = path_join(folder ? folder : "/", name);
    return is_visible(watch->request, path) ? 0 : ENOENT;
}

static int forbid(struct watch *watch, const char *name, int broken_rule) {
    struct outcome *outcome = &watch->result->outcome;
    snprintf(outcome->call, sizeof outcome->call, "%s", name ? name : "unknown");
    watch->result->broken_rule = broken_rule;
    watch_kill(watch, ENDED_FORBIDDEN_CALL);
    return EPERM;
}

// Returns the errno to answer with, or 0 to let the call through.
static int rule_on(struct watch *watch, const struct seccomp_data *call) {
    AUTO_FREE char *name = seccomp_syscall_resolve_num_arch(call->arch, call->nr);
    if (call->arch != seccomp_arch_native() || (call->nr > 0 && (call->nr & X32_BIT)))
        return forbid(watch, name, FOREIGN_ABI_RULE);
    const struct rule *rule = name ? find_rule(watch, name, call) : NULL;
    if (!rule)
        return ENOSYS;
    switch (rule->ruling) {
    case WATCH_MEMORY:
        return rule_on_memory(watch, call);
    case WATCH_SIGNAL:
        watch->killed_itself |= (int)call->args[call->nr == SYS_tgkill ? 2 : 1] == SIGKILL;
        return 0;
    case WATCH_PATH:
        return rule_on_path(watch, call);
    case WATCH_FOLDER:
        // Samples alone would let a quick program make many files, or remove them unseen.
        if (!folder_is_over(watch->request, watch->child.pid, &watch->mapped))
            return 0;
        watch_kill(watch, ENDED_FOLDER_LIMIT);
        return EDQUOT;
    default:
        return forbid(watch, name, (int)(rule - policy));
    }
}

void referral_answer(struct watch *watch) {
    struct seccomp_notif notice = {0};
    if (ioctl(watch->child.listener, SECCOMP_IOCTL_NOTIF_RECV, &notice) != 0)
        return;
    int refusal = rule_on(watch, &notice.data);
    struct seccomp_notif_resp response = {.id = notice.id,
                                          .error = -refusal,
                                          .flags = refusal ? 0 : SECCOMP_USER_NOTIF_FLAG_CONTINUE};
    ioctl(watch->child.listener, SECCOMP_IOCTL_NOTIF_SEND, &response);
}
