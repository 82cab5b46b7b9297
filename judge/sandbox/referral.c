#include "sandbox/referral.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#include "sandbox/policy.h"

enum {
    X32_BIT = 0x40000000,
    SIGACTION_FLAGS_OFFSET = sizeof(void *), // in the kernel's struct, they follow the handler
};

static bool holds(const struct scmp_arg_cmp *condition, const struct seccomp_data *call,
                  pid_t pid) {
    uint64_t argument = call->args[condition->arg];
    uint64_t value = condition->datum_a == PLACEHOLDER_PID ? (uint64_t)pid : condition->datum_a;
    if (condition->op == SCMP_CMP_EQ)
        return argument == value;
    if (condition->op == SCMP_CMP_NE)
        return argument != value;
    if (condition->op == SCMP_CMP_MASKED_EQ)
        return (argument & value) == condition->datum_b;
    return condition->op == 0; // The rules that come here compare in no other way.
}

static bool rule_fits(const struct rule *rule, const struct watch *watch, const struct call *call) {
    if (rule_is_settled(rule) || !rule_applies(rule, request_traits(watch->request)) ||
        !is_one_of(call->name, rule->calls))
        return false;
    for (size_t i = 0; i < COUNT(rule->conditions); i++)
        if (!holds(&rule->conditions[i], call->data, watch->child.pid))
            return false;
    return true;
}

static bool allocation_fits(const struct watch *watch, const struct seccomp_data *call) {
    if (watch->request->profile.reserves_address_space)
        return true;
    uint64_t wanted = call->args[1];
    if (call->nr == SYS_mremap)
        wanted = call->args[2] > call->args[1] ? call->args[2] - call->args[1] : 0;
    int64_t room =
        launch_address_bytes(watch->request) - proc_status(watch->child.pid).mapped_bytes;
    return room > 0 && wanted <= (uint64_t)room;
}

static struct reaction rule_on_memory(struct watch *watch, const struct seccomp_data *call,
                                      pid_t thread) {
    bool is_file = call->nr == SYS_mmap && !(call->args[3] & MAP_ANONYMOUS);
    // Shared memory can outlive its mapping, and would then escape the count of resident pages.
    bool is_shared = call->nr == SYS_mmap && !is_file && (call->args[3] & MAP_SHARED);
    if (is_shared)
        watch_note_denial(watch, "mmap with MAP_SHARED", NULL);
    if (is_shared || !allocation_fits(watch, call)) {
        watch->result->outcome.allocation_refused = true;
        return FAIL_WITH(ENOMEM);
    }
    if (is_file && request_folder(watch->request))
        mapped_files_add(&watch->mapped, thread, (int)call->args[4]);
    return LET_THROUGH;
}

static struct reaction deny(struct watch *watch, const char *name, int error_number) {
    watch_note_denial(watch, name, NULL);
    return FAIL_WITH(error_number);
}

static struct reaction forbid(struct watch *watch, const char *name, int broken_rule) {
    struct outcome *outcome = &watch->result->outcome;
    snprintf(outcome->call, sizeof outcome->call, "%s", name);
    watch->result->broken_rule = broken_rule;
    watch_kill(watch, ENDED_FORBIDDEN_CALL);
    return FAIL_WITH(EPERM);
}

static struct reaction apply(const struct rule *rule, struct watch *watch,
                             const struct call *call) {
    const struct seccomp_data *data = call->data;
    switch (rule->ruling) {
    case ALLOW:
    case WATCH_TIMER:
        return LET_THROUGH;
    case REFUSE:
        return FAIL_WITH(rule->error_number);
    case DENY:
        return deny(watch, call->name, rule->error_number);
    case DENY_STACK:
        watch->result->outcome.asked_for_stack = true;
        return FAIL_WITH(0);
    case SUPPLY:
        return paths_supply(watch, call);
    case WATCH_INPUT:
        return keyboard_read(watch, call);
    case WATCH_SEEK:
        return keyboard_seek(watch, call);
    case WATCH_MEMORY:
        return rule_on_memory(watch, data, call->thread);
    case WATCH_SIGNAL:
        watch->killed_itself |= (int)data->args[strstr(call->name, "tg") ? 2 : 1] == SIGKILL;
        return LET_THROUGH;
    case WATCH_HANDLER:
        // A signal ends the wait for the supervisor, so open and mmap would fail with EINTR, which
        // they never do outside. Sleeping and polling are interrupted whatever this flag says.
        if (data->args[1])
            proc_set_bits(call->thread, data->args[1] + SIGACTION_FLAGS_OFFSET, SA_RESTART);
        return LET_THROUGH;
    case WATCH_THREAD:
        return threads_start(watch, call);
    case WATCH_CPUS:
        return threads_tell_processors(watch, call);
    case WATCH_MOVE: {
        AUTO_FREE char *here = proc_path(call->thread, AT_FDCWD);
        return here ? LET_THROUGH : deny(watch, call->name, ENOSYS);
    }
    case WATCH_PATH:
        return paths_look(watch, call, rule->error_number);
    case WATCH_READ:
        return paths_read(watch, call);
    case WATCH_FOLDER:
        watch->result->outcome.may_have_written = true;
        // Samples alone would let a quick program make many files, or remove them unseen.
        if (!folder_is_over(watch->request, call->thread, &watch->mapped))
            return paths_change(watch, call);
        watch_kill(watch, ENDED_FOLDER_LIMIT);
        return FAIL_WITH(EDQUOT);
    case FORBID:
        break;
    }
    return forbid(watch, call->name, (int)(rule - policy));
}

static struct reaction rule_on(struct watch *watch, const struct call *call) {
    const struct seccomp_data *data = call->data;
    if (data->arch != seccomp_arch_native() || (data->nr > 0 && (data->nr & X32_BIT)))
        return forbid(watch, call->name, FOREIGN_ABI_RULE);
    struct reaction reaction = UNDECIDED;
    for (size_t i = 0; i < policy_length && reaction.kind == REACTION_UNDECIDED; i++)
        if (rule_fits(&policy[i], watch, call))
            reaction = apply(&policy[i], watch, call);
    return reaction.kind == REACTION_UNDECIDED ? deny(watch, call->name, ENOSYS) : reaction;
}

// Takes the descriptor, and makes a copy of it the result of the call. Returns 0 or an errno.
static int give_file(const struct watch *watch, uint64_t id, struct reaction reaction) {
    AUTO_CLOSE int file = reaction.number;
    const struct seccomp_notif_addfd gift = {
        .id = id, .flags = SECCOMP_ADDFD_FLAG_SEND, .srcfd = file};
    return ioctl(watch->child.listener, SECCOMP_IOCTL_NOTIF_ADDFD, &gift) < 0 ? errno : 0;
}

static void answer(struct watch *watch, struct seccomp_notif notice) {
    AUTO_FREE char *name = seccomp_syscall_resolve_num_arch(notice.data.arch, notice.data.nr);
    if (!name)
        name = xformat("number %d", notice.data.nr);
    const struct call call = {.name = name, .data = &notice.data, .thread = (pid_t)notice.pid};
    threads_note_call(&watch->threads, call.thread);
    struct reaction reaction = rule_on(watch, &call);
    if (reaction.kind == REACTION_LATER) {
        *PUSH(watch->put_off, watch->put_off_count) = notice;
        return;
    }
    if (reaction.kind == REACTION_GIVE) {
        int problem = give_file(watch, notice.id, reaction);
        if (!problem)
            return;
        // Linux before 5.14 cannot give a file in this way.
        reaction = problem == EINVAL ? deny(watch, name, ENOENT) : FAIL_WITH(problem);
    }
    struct seccomp_notif_resp response = {.id = notice.id};
    if (reaction.kind == REACTION_LET_THROUGH)
        response.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE;
    else if (reaction.kind == REACTION_RETURN)
        response.val = reaction.number;
    else
        response.error = -reaction.number;
    ioctl(watch->child.listener, SECCOMP_IOCTL_NOTIF_SEND, &response);
}

// A signal takes a call back, to be made again after the handler.
static bool still_waits(const struct watch *watch, const struct seccomp_notif *notice) {
    return ioctl(watch->child.listener, SECCOMP_IOCTL_NOTIF_ID_VALID, &notice->id) == 0;
}

void referral_answer(struct watch *watch) {
    struct seccomp_notif notice = {0};
    if (ioctl(watch->child.listener, SECCOMP_IOCTL_NOTIF_RECV, &notice) == 0)
        answer(watch, notice);
}

void referral_retry(struct watch *watch) {
    AUTO_FREE struct seccomp_notif *notices = watch->put_off;
    size_t count = watch->put_off_count;
    watch->put_off = NULL;
    watch->put_off_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (!still_waits(watch, &notices[i]))
            continue;
        // The same call would be put off for the same reason, which is slow to find.
        if (watch->put_off_count && watch->put_off[0].data.nr == notices[i].data.nr)
            *PUSH(watch->put_off, watch->put_off_count) = notices[i];
        else
            answer(watch, notices[i]);
    }
    watch->threads.lacks_room &= watch->put_off_count > 0;
}
