// The policy as a BPF program: built once through libseccomp, installed for every run.
#pragma once

#include <linux/filter.h>

#include "sandbox/sandbox.h"

struct filter {
    struct sock_filter *template, *code;
    unsigned short length;
    bool notifies; // it refers what it does not settle to the supervisor
    uint64_t launch_key;
};

// `traits` are those of policy.h.
bool filter_build(struct filter *filter, unsigned traits, bool notifies, struct error *error);
// Confines the caller, and proves it by a refusal. Safe between vfork and exec.
bool filter_enter(struct filter *filter, int *listener);
