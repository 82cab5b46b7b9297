// Linked into the build that looks for leaks. In the student's objects alone, the judge renames
// each allocator to one of the functions below, which record the block and the caller. Every call
// of free and realloc, the driver's and the C library's too, goes through the linker's --wrap.
#define _GNU_SOURCE
#include <malloc.h>
#include <pthread.h>
#include <sched.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#include "report.h"
#include "thread_start.h"
#include "wire.h"

#define BUCKETS (1U << 18)
#define MAX_SITES 512
#define CALLER __builtin_return_address(0)

void __real_free(void *block);
void *__real_realloc(void *block, size_t size);

struct thread {
    atomic_bool has_ended;
    const void *argument;
    struct thread *next;
};
static struct thread *_Atomic threads;
static _Thread_local struct thread *own_thread; // NULL in the main one
static _Thread_local bool is_reporter;
static atomic_bool is_reporting;

// A record is used again but never freed, so threads, handlers and forks need no lock.
static struct record {
    const void *_Atomic block; // or NULL
    const void *_Atomic site;
    const struct thread *thread;
    bool is_file;
    struct record *next;
} * _Atomic records[BUCKETS];

static struct record *_Atomic *bucket_of(const void *block) {
    return &records[(uintptr_t)block / 16 % BUCKETS];
}

static struct record *find(const void *block) {
    struct record *record = block ? *bucket_of(block) : NULL;
    while (record && record->block != block)
        record = record->next;
    return record;
}

static struct record *add_record(const void *block) {
    for (struct record *record = *bucket_of(block); record; record = record->next) {
        const void *none = NULL;
        if (!record->block && atomic_compare_exchange_strong(&record->block, &none, block))
            return record;
    }
    struct record *record = malloc(sizeof *record);
    if (!record)
        return NULL;
    *record = (struct record){.block = block, .next = *bucket_of(block)};
    while (!atomic_compare_exchange_weak(bucket_of(block), &record->next, record))
        continue;
    return record;
}

static void *track(void *block, const void *site) {
    struct record *record = block && site ? add_record(block) : NULL;
    if (record) {
        record->thread = own_thread;
        record->is_file = false;
        record->site = site;
    }
    return block;
}

// Returns where the block was allocated, or NULL if it is not the student's.
static const void *untrack(const void *block) {
    struct record *record = find(block);
    const void *site = record ? atomic_exchange(&record->site, NULL) : NULL;
    if (record)
        record->block = NULL;
    // The report may be reading this block.
    while (is_reporting && !is_reporter)
        sched_yield();
    return site;
}

// A block that was not the student's does not become so by growing.
static void *resize(void *block, size_t size, const void *caller) {
    const void *site = block ? untrack(block) : caller;
    void *moved = __real_realloc(block, size);
    if (!moved && size)
        track(block, site);
    return track(moved, site && caller ? caller : site);
}

void __wrap_free(void *block) {
    untrack(block);
    __real_free(block);
}

void *__wrap_realloc(void *block, size_t size) {
    return resize(block, size, NULL);
}

// The driver calls this for each block that a function returns to it.
void __judge_adopt(const void *block) {
    untrack(block);
}

void *__judge_tracked_malloc(size_t size) {
    return track(malloc(size), CALLER);
}

void *__judge_tracked_calloc(size_t count, size_t size) {
    return track(calloc(count, size), CALLER);
}

void *__judge_tracked_aligned_alloc(size_t alignment, size_t size) {
    return track(aligned_alloc(alignment, size), CALLER);
}

void *__judge_tracked_memalign(size_t alignment, size_t size) {
    return track(memalign(alignment, size), CALLER);
}

int __judge_tracked_posix_memalign(void **block, size_t alignment, size_t size) {
    int failure = posix_memalign(block, alignment, size);
    if (!failure)
        track(*block, CALLER);
    return failure;
}

void *__judge_tracked_valloc(size_t size) {
    return track(valloc(size), CALLER);
}

void *__judge_tracked_realloc(void *block, size_t size) {
    return resize(block, size, CALLER);
}

void *__judge_tracked_reallocarray(void *block, size_t count, size_t size) {
    return __builtin_mul_overflow(count, size, &size) ? NULL : resize(block, size, CALLER);
}

char *__judge_tracked_strdup(const char *string) {
    return track(strdup(string), CALLER);
}

char *__judge_tracked_strndup(const char *string, size_t length) {
    return track(strndup(string, length), CALLER);
}

wchar_t *__judge_tracked_wcsdup(const wchar_t *string) {
    return track(wcsdup(string), CALLER);
}

static ssize_t read_line(char **line, size_t *size, int end, FILE *file, const void *caller) {
    const char *before = *line;
    ssize_t length = getdelim(line, size, end, file);
    if (!before)
        track(*line, caller);
    return length;
}

ssize_t __judge_tracked_getline(char **line, size_t *size, FILE *file) {
    return read_line(line, size, '\n', file, CALLER);
}

ssize_t __judge_tracked_getdelim(char **line, size_t *size, int end, FILE *file) {
    return read_line(line, size, end, file, CALLER);
}

// Only a problem that links the library has it.
__attribute__((weak)) char *readline(const char *prompt);

char *__judge_tracked_readline(const char *prompt) {
    return track(readline(prompt), CALLER);
}

static int print_to_block(char **string, const char *format, va_list arguments,
                          const void *caller) {
    int length = vasprintf(string, format, arguments);
    if (length >= 0)
        track(*string, caller);
    return length;
}

int __judge_tracked_vasprintf(char **string, const char *format, va_list arguments) {
    return print_to_block(string, format, arguments, CALLER);
}

int __judge_tracked_asprintf(char **string, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = print_to_block(string, format, arguments, CALLER);
    va_end(arguments);
    return length;
}

// A FILE is a block of the C library's, which fclose frees, whoever calls it.
static FILE *track_file(FILE *file, const void *site) {
    struct record *record = find(track(file, site));
    if (record)
        record->is_file = true;
    return file;
}

FILE *__judge_tracked_fopen(const char *path, const char *mode) {
    return track_file(fopen(path, mode), CALLER);
}

FILE *__judge_tracked_fdopen(int descriptor, const char *mode) {
    return track_file(fdopen(descriptor, mode), CALLER);
}

FILE *__judge_tracked_tmpfile(void) {
    return track_file(tmpfile(), CALLER);
}

FILE *__judge_tracked_fmemopen(void *bytes, size_t size, const char *mode) {
    return track_file(fmemopen(bytes, size, mode), CALLER);
}

FILE *__judge_tracked_open_memstream(char **bytes, size_t *size) {
    return track_file(open_memstream(bytes, size), CALLER);
}

// A standard stream does not become the student's, and a failure closes the file.
FILE *__judge_tracked_freopen(const char *path, const char *mode, FILE *file) {
    const void *site = untrack(file);
    return track_file(freopen(path, mode, file), site);
}

// It frees nothing.
int __judge_tracked_fcloseall(void) {
    for (size_t bucket = 0; bucket < BUCKETS; bucket++)
        for (struct record *record = records[bucket]; record; record = record->next)
            if (record->is_file)
                record->site = NULL;
    return fcloseall();
}

// With _FILE_OFFSET_BITS, the headers call these instead.
#define LARGE_FILE_ALIAS(name)                                                                     \
    __typeof__(name) __judge_tracked_##name##64 __attribute__((alias("__judge_tracked_" #name)))
LARGE_FILE_ALIAS(fopen);
LARGE_FILE_ALIAS(freopen);
LARGE_FILE_ALIAS(tmpfile);

// The rest are the forms of C++'s new and new[]. Its delete calls free.
static void *allocate(size_t size, size_t alignment, const void *caller) {
    return track(memalign(alignment, size ? size : 1), caller);
}

static void *or_abort(void *block) {
    if (!block)
        abort();
    return block;
}

// NOLINTBEGIN(bugprone-macro-parentheses): these are definitions, and no expression
#define TRACKED_NEW(symbol)                                                                        \
    void *__judge_tracked_##symbol(size_t size) {                                                  \
        return or_abort(allocate(size, 1, CALLER));                                                \
    }                                                                                              \
    void *__judge_tracked_##symbol##St11align_val_t(size_t size, size_t alignment) {               \
        return or_abort(allocate(size, alignment, CALLER));                                        \
    }                                                                                              \
    void *__judge_tracked_##symbol##RKSt9nothrow_t(size_t size) {                                  \
        return allocate(size, 1, CALLER);                                                          \
    }                                                                                              \
    void *__judge_tracked_##symbol##St11align_val_tRKSt9nothrow_t(size_t size, size_t alignment) { \
        return allocate(size, alignment, CALLER);                                                  \
    }
// NOLINTEND(bugprone-macro-parentheses)
TRACKED_NEW(_Znwm)
TRACKED_NEW(_Znam)

#ifdef _REENTRANT
static pthread_key_t key;

void *__judge_thread_prepare(void *argument) {
    struct thread *thread = or_abort(malloc(sizeof *thread));
    *thread = (struct thread){.argument = argument, .next = threads};
    while (!atomic_compare_exchange_weak(&threads, &thread->next, thread))
        continue;
    return thread;
}

void __judge_thread_begin(void *prepared) {
    own_thread = prepared;
    pthread_setspecific(key, prepared);
}

void __judge_thread_abandon(void *prepared) {
    ((struct thread *)prepared)->has_ended = true;
}

// It asks to be called again, so that the student's own destructors come first.
static void end_thread(void *thread) {
    static _Thread_local int calls;
    if (++calls < 3)
        pthread_setspecific(key, thread);
    else
        __judge_thread_abandon(thread);
}

__attribute__((constructor(101))) static void make_key(void) {
    pthread_key_create(&key, end_thread);
}
#endif

// Takes a block, and all that it leads to, out of the report. Its last pointer is followed in the
// loop, since a list may be long.
static void excuse(const void *block) {
    struct record *record;
    while (block && (record = find(block)) && atomic_exchange(&record->site, NULL) &&
           !record->is_file) {
        const void *const *words = block;
        size_t count = malloc_usable_size((void *)block) / sizeof *words;
        block = NULL;
        for (size_t i = 0; i < count; i++) {
            const void *word = words[i];
            const struct record *next = find(word);
            if (!next || !next->site)
                continue;
            excuse(block);
            block = word;
        }
    }
}

// A thread that the program's end cuts short may have been about to free what it was given, and
// what it allocated.
static void excuse_live_threads(void) {
    for (const struct thread *thread = threads; thread; thread = thread->next)
        if (thread != own_thread && !thread->has_ended)
            excuse(thread->argument);
    for (size_t bucket = 0; threads && bucket < BUCKETS; bucket++)
        for (const struct record *record = records[bucket]; record; record = record->next)
            if (record->site && record->thread && record->thread != own_thread &&
                !record->thread->has_ended)
                excuse(record->block);
}

static bool is_leaked(const struct record *record) {
    const struct thread *thread = record->site ? record->thread : NULL;
    // Such a thread may have allocated it during this report.
    return record->site && (!thread || thread == own_thread || thread->has_ended);
}

void __judge_report_leaks(void) {
    static const struct record *firsts[MAX_SITES];
    size_t count = 0;
    is_reporting = is_reporter = true;
    excuse_live_threads();
    for (size_t bucket = 0; bucket < BUCKETS; bucket++) {
        for (const struct record *record = records[bucket]; record; record = record->next) {
            if (!is_leaked(record))
                continue;
            size_t known = 0;
            while (known < count && firsts[known]->site != record->site)
                known++;
            if (known == count && count < MAX_SITES)
                firsts[count++] = record;
        }
    }
    // A return address belongs to the instruction after the call, which may be on the next line.
    for (size_t i = 0; i < count; i++) {
        const char *site = firsts[i]->site;
        if (site)
            __judge_report_address(firsts[i]->is_file ? WIRE_UNCLOSED : WIRE_LEAKED, site - 1);
    }
    is_reporting = false;
}
