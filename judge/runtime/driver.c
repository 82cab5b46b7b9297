#include "driver.h"

#include <alloca.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/syscall.h>

// The judge puts "judge." before each global name that the student defines.
__attribute__((weak)) int student_main(int, char **, char **) __asm__("judge.main");
__attribute__((weak)) extern const bool __judge_main_is_void;
// Only a build that looks for leaks defines it.
__attribute__((weak)) void __judge_adopt(const void *block);

void __judge_own_block(const void *block) {
    if (__judge_adopt && block)
        __judge_adopt(block);
}

// These are there only if the program is linked with readline.
__attribute__((weak)) extern void (*rl_prep_term_function)(int), (*rl_deprep_term_function)(void);

// A prompt is then out before any kind of read. It runs before the student's constructors.
__attribute__((constructor(101))) static void act_as_on_a_terminal(void) {
    if (!getenv(WIRE_TERMINAL_VARIABLE))
        return;
    setvbuf(stdout, NULL, _IONBF, 0);
    // Once it has tried to set up a terminal, readline echoes the input by itself.
    if (&rl_prep_term_function && &rl_deprep_term_function) {
        rl_prep_term_function = NULL;
        rl_deprep_term_function = NULL;
    }
}

static _Noreturn void answer_inputs(void) {
    while (__judge_has_input()) {
        struct wire_input input;
        __judge_take_bytes(&input, sizeof input);
        __judge_call(input.varied_constant);
        __judge_end_answer();
    }
    exit(EXIT_SUCCESS);
}

int main(int argc, char **argv, char **environment) {
    if (__judge_call)
        answer_inputs();
#if defined __x86_64__ && !defined JUDGE_SANITIZED
    __JUDGE_FILL_REGISTERS(__JUDGE_REGISTERS, "rbp"); // The driver is built with no frame pointer.
#else
    __JUDGE_FILL_UNSET();
#endif
    int status = student_main(argc, argv, environment);
    return &__judge_main_is_void && __judge_main_is_void ? 0 : status;
}

#ifdef JUDGE_SANITIZED
// A sanitizer is there to show what unset memory does. What the loader left on the stack could pass
// for a good pointer.
unsigned long __judge_fill_stack(void) {
    volatile unsigned long *top = alloca(sizeof *top), *at = alloca(64 << 10);
    while (at <= top)
        *at++ = ~0UL / 3;
    return ~0UL / 3;
}

// Compiled in, because a sanitizer reads its environment through /proc, which it may not open.
const char *__asan_default_options(void);
const char *__asan_default_options(void) {
    return WIRE_ASAN_OPTIONS;
}

const char *__ubsan_default_options(void);
const char *__ubsan_default_options(void) {
    return WIRE_UBSAN_OPTIONS;
}
#else
// glibc's goes through a call that can also look at a path, which the sandbox refuses.
int fstat(int descriptor, struct stat *status) {
    return (int)syscall(SYS_fstat, descriptor, status);
}
#endif
