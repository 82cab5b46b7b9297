// The seccomp filter skips a call that it cannot name, so a slip in the policy would go unseen.
#include "sandbox/policy.h"
#include "check.h"
#include "sandbox/internal.h"

// A call that only other architectures have resolves too, to a negative number.
static bool is_known(const char *call) {
    // libseccomp learnt this one in 2.5.5. Until then it fails as an unknown call does.
    return seccomp_syscall_resolve_name(call) != __NR_SCMP_ERROR || equal(call, "fchmodat2");
}

static bool every_call_is_spelt_right(struct random *random) {
    (void)random;
    REQUIRE(!is_known("sockett"));
    for (const struct rule *rule = policy; rule < policy + policy_length; rule++)
        for (const char *const *call = rule->calls; *call; call++) {
            if (!is_known(*call))
                printf("# there is no system call %s\n", *call);
            REQUIRE(is_known(*call));
        }
    return true;
}

static bool the_supervisor_can_check_its_rules(struct random *random) {
    (void)random;
    for (const struct rule *rule = policy; rule < policy + policy_length; rule++)
        for (size_t i = 0;
             !rule_is_settled(rule) && !(rule->traits & TREE) && i < COUNT(rule->conditions); i++) {
            enum scmp_compare comparison = rule->conditions[i].op;
            REQUIRE(!comparison || comparison == SCMP_CMP_EQ || comparison == SCMP_CMP_NE ||
                    comparison == SCMP_CMP_MASKED_EQ);
        }
    return true;
}

// libseccomp refuses rules that contradict each other.
static bool every_filter_builds(struct random *random) {
    (void)random;
    static struct filter filter;
    struct error error;
    for (unsigned traits = 0; traits < TRAIT_COMBINATIONS; traits++) {
        unsigned foreign =
            traits & TREE ? READS | WRITES | LOADS | TYPED | THREADS : FORKS | CLONES | LOOPBACK;
        if (!(traits & SUPERVISED)) // A tool starts threads only in a tree.
            foreign |= THREADS;
        if (traits & foreign)
            continue;
        REQUIRE(filter_build(&filter, traits, false, &error));
        REQUIRE(!(traits & SUPERVISED) || (traits & TREE) ||
                filter_build(&filter, traits, true, &error));
    }
    return true;
}

int main(void) {
    const struct property properties[] = {
        {"every call in the policy is spelt right", every_call_is_spelt_right, 1},
        {"the supervisor can check the conditions of its rules", the_supervisor_can_check_its_rules,
         1},
        {"a filter builds for every kind of job", every_filter_builds, 1},
    };
    return check_all(properties, COUNT(properties));
}
