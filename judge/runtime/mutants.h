/* Goes before a private copy of a program that holds many mutants. It is C89 and C++98 and includes
   nothing, so that it builds under any flags of a teacher's. */
#ifndef __JUDGE_MUTANTS
#define __JUDGE_MUTANTS
#line 1 "judge-mutants.h"

#define __JUDGE_HELPER static __attribute__((__unused__))
extern char *__judge_getenv(const char *) __asm__("getenv");
extern long __judge_atol(const char *) __asm__("atol");
extern int __judge_dprintf(int, const char *, ...) __asm__("dprintf");
extern void __judge_exit(int) __asm__("_Exit");

/* Mutations count from 1. A run that chooses none is a survey. */
static long __judge_steps, __judge_max_steps;
static char __judge_chosen[__JUDGE_MUTATIONS + 1], __judge_is_mutant;
static char __judge_reached[__JUDGE_SITES], __judge_fell_through;

/* Each number in the list ends with a comma. */
__JUDGE_HELPER void __judge_start(void) {
    const char *__steps = __judge_getenv("JUDGE_MUTANT_STEPS");
    const char *__list = __judge_getenv("JUDGE_MUTANT");
    __judge_max_steps = __steps ? __judge_atol(__steps) : 0;
    while (__list && *__list) {
        __judge_is_mutant = __judge_chosen[__judge_atol(__list)] = 1;
        while (*__list++ != ',')
            continue;
    }
}

/* A survey tells each thing at once, since the program may crash. */
__JUDGE_HELPER void __judge_step(long __site) {
    if (!__judge_steps++)
        __judge_start();
    if (__judge_steps > __judge_max_steps)
        __judge_exit(__JUDGE_OUT_OF_STEPS);
    if (__judge_is_mutant)
        return;
    if (!__judge_reached[__site])
        __judge_dprintf(2, "<site %ld>", __site);
    __judge_reached[__site] = 1;
    if (!(__judge_steps & (__judge_steps - 1)))
        __judge_dprintf(2, "<steps %ld>", __judge_steps);
}

/* Whether the statement after an `if` is passed over, as it would be behind an `else`. */
__JUDGE_HELPER int __judge_skips(long __site, long __mutant) {
    int __took_branch = !__judge_fell_through;
    __judge_fell_through = 0;
    __judge_step(__site);
    return __took_branch && __mutant && __judge_chosen[__mutant];
}
#endif
