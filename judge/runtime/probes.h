/* Goes before a private copy of a reference; see lang/mutants/probes.h. It is C89 and C++98 and
   includes nothing, so that it builds under any flags of a teacher's. */
#ifndef __JUDGE_PROBES
#define __JUDGE_PROBES
#line 1 "judge-probes.h"

extern char *__judge_getenv(const char *) __asm__("getenv");
extern long __judge_atol(const char *) __asm__("atol");
extern int __judge_dprintf(int, const char *, ...) __asm__("dprintf");
extern void __judge_exit(int) __asm__("_Exit") __attribute__((__noreturn__));

static long __judge_steps_left;
static char *__judge_marks;

static __attribute__((__constructor__(101))) void __judge_start(void) {
    __judge_steps_left = __judge_atol(__judge_getenv("JUDGE_PROBE_STEPS"));
    __judge_marks = __judge_getenv("JUDGE_MARKS");
}

static __inline__ void __judge_step(void) {
#ifdef _REENTRANT
    const long __left = __sync_sub_and_fetch(&__judge_steps_left, 1);
#else
    const long __left = --__judge_steps_left;
#endif
    if (__builtin_expect(__left < 0, 0))
        __judge_exit(__JUDGE_OUT_OF_STEPS);
}

static __attribute__((__noinline__, __cold__)) void __judge_mark(int __mark, int __is_met) {
    if (!__is_met || __judge_marks[__mark] == '1')
        return;
    if (__judge_getenv("JUDGE_STOPS"))
        __judge_exit(1);
    __judge_marks[__mark] = '1';
    __judge_dprintf(2, "<%d>", __mark);
}
#endif
