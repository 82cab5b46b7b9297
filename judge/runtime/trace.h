/* Goes before a private copy of a submission, never before the one that is judged. It turns on
   warnings, and lets each run choose what memory holds before the program sets it. It is C89 and
   C++98 and includes nothing, so that it builds under any flags of a teacher's. */
#ifndef __JUDGE_TRACE
#define __JUDGE_TRACE
#line 1 "judge-trace.h"

/* Each compiler skips the names that it does not know. */
#pragma GCC diagnostic ignored "-Wpragmas"
#pragma GCC diagnostic ignored "-Wunknown-warning-option"
#pragma GCC diagnostic warning "-Wabsolute-value"
#pragma GCC diagnostic warning "-Waddress"
#pragma GCC diagnostic warning "-Wformat"
#pragma GCC diagnostic warning "-Wformat-extra-args"
#pragma GCC diagnostic warning "-Wimplicit-fallthrough"
#pragma GCC diagnostic warning "-Wlarger-than=1000000"
#pragma GCC diagnostic warning "-Wparentheses"
#pragma GCC diagnostic warning "-Wreturn-type"
#pragma GCC diagnostic warning "-Wsequence-point"
#pragma GCC diagnostic warning "-Wsizeof-pointer-div"
#pragma GCC diagnostic warning "-Wsizeof-pointer-memaccess"
#pragma GCC diagnostic warning "-Wunused-value"

#define __JUDGE_HELPER static __attribute__((__unused__, __noinline__))
typedef __SIZE_TYPE__ __judge_size;
extern char **__judge_environment __asm__("__environ");

/* It calls nothing, since a student may have written a getenv or an atol. */
__JUDGE_HELPER long __judge_setting(const char *__name) {
    char **__item;
    for (__item = __judge_environment; __item && *__item; __item++) {
        const char *__wanted = __name, *__at = *__item;
        long __value = 0, __sign;
        for (; *__wanted && *__wanted == *__at; __at++)
            __wanted++;
        if (*__wanted || *__at++ != '=')
            continue;
        __sign = *__at == '-' ? -1 : 1;
        for (__at += __sign < 0; *__at; __at++)
            __value = 10 * __value + (*__at - '0');
        return __sign * __value;
    }
    return 0;
}

/* Each declaration and each call of malloc is a site with a number. The sites from JUDGE_FIRST up
   to JUDGE_END get junk, and the others zeros. Only the start of a very large block is filled. */
__JUDGE_HELPER void *__judge_fill(long __site, void *__block, __judge_size __size) {
    static long __first = -1, __end;
    if (__first < 0) {
        /* In this order, another thread sees both or neither. */
        __end = __judge_setting("JUDGE_END");
        __sync_synchronize();
        __first = __judge_setting("JUDGE_FIRST");
    }
    if (__block)
        __builtin_memset(__block, __site >= __first && __site < __end ? 0x55 : 0,
                         __size < 1 << 24 ? __size : 1 << 24);
    return __block;
}

/* With __JUDGE_SCALES, "a + b" may become "a + __judge_factor() * b". */
#ifdef __JUDGE_SCALES
__JUDGE_HELPER long __judge_factor(void) {
    static long __factor, __is_read;
    if (!__is_read)
        __factor = __judge_setting("JUDGE_FACTOR");
    __is_read = 1;
    return __factor;
}
#endif

/* With JUDGE_HEAP, the request that takes the heap past that many bytes aborts, and the sanitizer
   prints where it came from. */
#ifdef __JUDGE_WATCH_HEAP
extern __judge_size __judge_heap(void) __asm__("__sanitizer_get_current_allocated_bytes");
extern int
__judge_install(void (*)(const void *, __judge_size),
                void (*)(const void *)) __asm__("__sanitizer_install_malloc_and_free_hooks");
extern void __judge_tell(const char *) __asm__("__judge_report");
static __judge_size __judge_heap_limit = ~(__judge_size)0;
/* The sanitizer counts what was asked for, but the judged program's malloc takes more. */
#define __JUDGE_BLOCK_OVERHEAD 24
static long __judge_blocks;

__JUDGE_HELPER void __judge_request(__judge_size __size) {
    __judge_size __used = __judge_heap();
    if (__judge_blocks > 0)
        __used += (__judge_size)__judge_blocks * __JUDGE_BLOCK_OVERHEAD;
    if (__size <= __judge_heap_limit && __used <= __judge_heap_limit)
        return;
    __judge_tell("__judge_heap_is_full\n");
    __builtin_abort();
}

static void __judge_on_malloc(const void *__block, __judge_size __size) {
    (void)__block;
    __judge_blocks++;
    __judge_request(__size);
}

static void __judge_on_free(const void *__block) {
    (void)__block;
    __judge_blocks--;
}

static __attribute__((__constructor__)) void __judge_watch_heap(void) {
    __judge_heap_limit = (__judge_size)__judge_setting("JUDGE_HEAP");
    __judge_install(__judge_on_malloc, __judge_on_free);
}
#else
#define __judge_request(size) (void)0
#endif

/* Spare bytes after each block, which are filled as the block is. */
#ifndef __JUDGE_PADDING
#define __JUDGE_PADDING 0
#endif

__JUDGE_HELPER void *__judge_malloc(long __site, __judge_size __size) {
    __judge_request(__size);
    __size += __JUDGE_PADDING;
    return __judge_fill(__site, __builtin_malloc(__size), __size);
}

__JUDGE_HELPER void *__judge_calloc(long __site, __judge_size __count, __judge_size __size) {
    char *__block;
    __judge_request(__count * __size);
    __block = (char *)__builtin_calloc(__count * __size + __JUDGE_PADDING, 1);
    if (__block)
        __judge_fill(__site, __block + __count * __size, __JUDGE_PADDING);
    return __block;
}

/* "int n;" becomes "int n __JUDGE_UNSET(1, n);", which declares a pointer beside n. */
#ifdef __cplusplus
struct __judge_null {
    template <class __Type> operator __Type *() const {
        return 0;
    }
};
#define __JUDGE_FILL(site, name)                                                                   \
    (__judge_fill(site, (void *)&name, __is_trivial(__typeof__(name)) ? sizeof name : 0),          \
     __judge_null())
#else
#define __JUDGE_FILL(site, name) __judge_fill(site, (void *)&name, sizeof name)
#endif
#define __JUDGE_UNSET(site, name)                                                                  \
    , *__judge_site##site __attribute__((__unused__)) = __JUDGE_FILL(site, name)
#endif
