// Linked into the build that looks for leaks. In the student's objects alone, the judge renames
// each allocator to one of the functions below, which record the block and the caller. Every call
// of free and realloc, the driver's and the C library's too, goes through the linker's --wrap.
#define _GNU_SOURCE
#include <malloc.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#include "report.h"
#include "wire.h"

#define BUCKETS (1U << 18)
#define MAX_SITES 512
#define CALLER __builtin_return_address(0)

void __real_free(void *block);
void *__real_realloc(void *block, size_t size);

static struct record {
    const void *block, *site;
    bool is_file;
    struct record *next;
} * records[BUCKETS];

static struct record **bucket_of(const void *block) {
    return &records[(uintptr_t)block / 16 % BUCKETS];
}

static void *track(void *block, const void *site) {
    struct record *record = block && site ? malloc(sizeof *record) : NULL;
    if (record) {
        *record = (struct record){.block = block, .site = site, .next = *bucket_of(block)};
        *bucket_of(block) = record;
    }
    return block;
}

// Returns where the block was allocated, or NULL if it is not the student's.
static const void *untrack(const void *block) {
    struct record **link = bucket_of(block);
    while (*link && (*link)->block != block)
        link = &(*link)->next;
    struct record *record = *link;
    if (!record)
        return NULL;
    const void *site = record->site;
    *link = record->next;
    __real_free(record);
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
    struct record **bucket = bucket_of(track(file, site));
    if (*bucket && (*bucket)->block == file)
        (*bucket)->is_file = true;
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

void __judge_report_leaks(void) {
    static const struct record *firsts[MAX_SITES];
    size_t count = 0;
    for (size_t bucket = 0; bucket < BUCKETS; bucket++) {
        for (const struct record *record = records[bucket]; record; record = record->next) {
            size_t known = 0;
            while (known < count && firsts[known]->site != record->site)
                known++;
            if (record->site && known == count && count < MAX_SITES)
                firsts[count++] = record;
        }
    }
    // A return address belongs to the instruction after the call, which may be on the next line.
    for (size_t i = 0; i < count; i++)
        __judge_report_address(firsts[i]->is_file ? WIRE_UNCLOSED : WIRE_LEAKED,
                               (const char *)firsts[i]->site - 1);
}
