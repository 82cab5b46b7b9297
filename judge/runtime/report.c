// Linked into each build that is watched while it runs. What is seen goes to the judge in the
// report that wire.h describes, since standard error is the student's to print on and to close.
#define _GNU_SOURCE
#include "report.h"

#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "wire.h"

#pragma weak __judge_report_leaks

#define CUT_LINE "\n" WIRE_REPORT_CUT "\n"

// It is mapped, so the program may close or reuse the descriptor, and all the threads and processes
// of a run add to one text. NULL if that failed.
static struct record {
    struct wire_answer header;
    char text[WIRE_REPORT_BYTES - sizeof(uint64_t)];
    uint64_t used; // its last byte is always 0
} * record;
static pid_t owner;

static bool map_record(int descriptor) {
    if (pwrite(descriptor, "", 1, sizeof *record - 1) != 1)
        return false;
    void *mapped = mmap(NULL, sizeof *record, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    if (mapped == MAP_FAILED)
        return false;
    record = mapped;
    record->header = (struct wire_answer){WIRE_ANSWER_MARK, WIRE_REPORT, WIRE_REPORT_BYTES};
    return true;
}

void __judge_report(const char *text) {
    const size_t room = sizeof record->text - sizeof CUT_LINE, length = strlen(text);
    if (!record)
        return;
    uint64_t start = __atomic_fetch_add(&record->used, length, __ATOMIC_RELAXED);
    if (start + length <= room)
        memcpy(record->text + start, text, length);
    else if (start <= room)
        memcpy(record->text + start, CUT_LINE, sizeof CUT_LINE);
}

void __judge_report_frames(const char *word, void *const frames[]) {
    char line[64 + WIRE_MAX_FRAMES * sizeof " 0x0123456789abcdef"];
    size_t length = snprintf(line, sizeof line, "%s", word);
    for (int i = 0; i < WIRE_MAX_FRAMES && frames[i]; i++)
        length += snprintf(line + length, sizeof line - length, " %p", frames[i]);
    snprintf(line + length, sizeof line - length, "\n");
    __judge_report(line);
}

void __judge_report_address(const char *word, const void *address) {
    char line[64];
    snprintf(line, sizeof line, "%s%p\n", word, address);
    __judge_report(line);
}

// It runs after the student's own destructors. A child of fork holds copies of blocks that its
// parent is to free, and its end is not the program's.
__attribute__((destructor(101))) static void end_report(void) {
    static bool has_ended;
    if (getpid() != owner || __atomic_exchange_n(&has_ended, true, __ATOMIC_RELAXED))
        return;
    if (__judge_report_leaks)
        __judge_report_leaks();
    __judge_report("\n" WIRE_REPORT_END "\n");
}

__attribute__((constructor(101))) static void expect_end(void) {
    __judge_report("\n" WIRE_REPORT_START "\n");
    at_quick_exit(end_report);
}

// These ways out run no destructor. The linker's --wrap leads them here.
#define ENDS_REPORT(name)                                                                          \
    _Noreturn void __real_##name(int status);                                                      \
    _Noreturn void __wrap_##name(int status) {                                                     \
        end_report();                                                                              \
        __real_##name(status);                                                                     \
    }
ENDS_REPORT(_exit)
ENDS_REPORT(_Exit)

#if defined JUDGE_SANITIZED && !defined JUDGE_RACES
void __asan_set_error_report_callback(void (*callback)(const char *report));
void __ubsan_get_current_report_data(const char **kind, const char **message, const char **file,
                                     unsigned *line, unsigned *column, char **address);

// UBSan calls this for each fault.
void __ubsan_on_report(void) {
    const char *kind, *message, *file;
    unsigned line, column;
    char *address, text[1024];
    __ubsan_get_current_report_data(&kind, &message, &file, &line, &column, &address);
    snprintf(text, sizeof text, "\n%.300s:%u" WIRE_UNDEFINED "%.300s\n", file, line, message);
    __judge_report(text);
}

// It replaces std::__glibcxx_assert_fail, which would print on standard error.
void on_assertion(const char *file, int line, const char *function,
                  const char *condition) __asm__("_ZSt21__glibcxx_assert_failPKciS0_S0_");
void on_assertion(const char *file, int line, const char *function, const char *condition) {
    (void)file, (void)line, (void)function;
    __judge_report(condition ? condition : "");
    abort();
}
#endif

// It runs before any constructor.
static void start_report(void) {
    owner = getpid();
    if (!map_record(WIRE_SPARE_REPORT))
        map_record(WIRE_ANSWERS);
    errno = 0;
#if defined JUDGE_SANITIZED && !defined JUDGE_RACES
    __asan_set_error_report_callback(__judge_report);
#endif
}
__attribute__((used, section(".preinit_array"))) static void (*const start)(void) = start_report;
