// The `main` of every submission. It knows no problem: inputs describe themselves, and the call
// that the judge appends to the student's file passes them on.
#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "abi.h"
#include "wire.h"

#pragma weak __judge_call
// The judge puts "judge." before each global name that the student defines.
__attribute__((weak)) int student_main(int, char **, char **) __asm__("judge.main");
__attribute__((weak)) extern const _Bool __judge_main_is_void;

static char buffer[32 * 1024];
static size_t buffered, consumed;

static int take(void *place, size_t size) {
    while (size) {
        if (consumed == buffered) {
            ssize_t got = read(STDIN_FILENO, buffer, sizeof buffer);
            if (got <= 0)
                return 0;
            buffered = got;
            consumed = 0;
        }
        size_t part = size < buffered - consumed ? size : buffered - consumed;
        memcpy(place, buffer + consumed, part);
        place = (char *)place + part;
        consumed += part;
        size -= part;
    }
    return 1;
}

// Each row is a block of its own and is never freed here, since a solution may free it.
static void *take_row(const struct wire_value *value) {
    size_t size = (size_t)value->cols * value->item_size, is_string = value->item_size == 1;
    char *row = malloc(size + is_string);
    take(row, size);
    if (is_string)
        row[size] = '\0';
    return row;
}

static struct __judge_argument take_argument(void) {
    struct wire_value value = {0};
    take(&value, sizeof value);
    struct __judge_argument argument = {.__size = value.cols, .__cols = value.cols};
    if (value.rank == 0) {
        take(&argument.__scalar, sizeof argument.__scalar);
    } else if (value.rank == 1) {
        argument.__items = take_row(&value);
    } else {
        void **rows = argument.__items = malloc(value.rows * sizeof *rows);
        argument.__size = value.rows;
        argument.__col_sizes = malloc(value.rows * sizeof(int));
        for (int i = 0; i < value.rows; i++) {
            rows[i] = take_row(&value);
            argument.__col_sizes[i] = value.cols;
        }
    }
    return argument;
}

static _Noreturn void answer_inputs(void) {
    struct wire_input input;
    for (off_t offset = 0; take(&input, sizeof input); offset += sizeof(struct wire_answer)) {
        struct __judge_argument arguments[WIRE_MAX_VALUES];
        for (int i = 0; i < input.value_count; i++)
            arguments[i] = take_argument();
        const struct wire_answer answer = {WIRE_ANSWER_MARK,
                                           __judge_call(arguments, input.varied_constant)};
        if (pwrite(WIRE_ANSWERS, &answer, sizeof answer, offset) < 0)
            break;
    }
    exit(0);
}

int main(int argc, char **argv, char **environment) {
    if (__judge_call)
        answer_inputs();
    int status = student_main(argc, argv, environment);
    return &__judge_main_is_void && __judge_main_is_void ? 0 : status;
}

#ifdef JUDGE_SANITIZED
#define QUOTE(text) #text
#define SHARED_OPTIONS(status) "symbolize=0:disable_coredump=0:color=never:exitcode=" QUOTE(status)

// Compiled in, because a sanitizer reads its environment through /proc, which it may not open.
const char *__asan_default_options(void);
const char *__asan_default_options(void) {
    return SHARED_OPTIONS(WIRE_SANITIZER_STATUS) ":detect_leaks=0:allocator_may_return_null=1"
                                                 ":alloc_dealloc_mismatch=0:handle_abort=1"
                                                 ":handle_sigill=1:quarantine_size_mb=32"
                                                 ":detect_stack_use_after_return=0";
}

const char *__ubsan_default_options(void);
const char *__ubsan_default_options(void) {
    return SHARED_OPTIONS(WIRE_SANITIZER_STATUS);
}
#else
// glibc's goes through a call that can also look at a path, which the sandbox refuses.
int fstat(int descriptor, struct stat *status) {
    return (int)syscall(SYS_fstat, descriptor, status);
}
#endif
