/* Follows trace.h in the traced build. With JUDGE_STEPS in its environment, the program notes what
   its probes see in the report of wire.h, and stops after that many steps. The report is mapped, so
   it outlives a crash. The judge includes this file for the layout alone. */
#ifndef __JUDGE_OBSERVE
#define __JUDGE_OBSERVE

#define __JUDGE_PROBES 1024
#define __JUDGE_PRINTINGS 8000
/* A turn of a loop is one step, and a print or a read that fails is this many. */
#define __JUDGE_CALL_STEPS 40

/* A loop, a recursive call or a read. Times are counts of steps. */
struct __judge_probe {
    unsigned __first,
        __last;             /* when it was last entered or left, or began to fail; its last event */
    unsigned __count;       /* the turns or the failures from then on */
    unsigned __has_read;    /* it worked before it first failed */
    unsigned __stored;      /* the items that its first failure did store */
    unsigned __at_end;      /* that failure met the end of the input */
    unsigned __left_at_end; /* so did its last */
};

struct __judge_printing {
    unsigned __probe, __start, __end;
};

struct __judge_notes {
    unsigned __steps, __step_limit;
    unsigned __exit; /* the probe of the last return from main or call of exit */
    unsigned __printing_count;
    struct __judge_probe __probes[__JUDGE_PROBES];
    struct __judge_printing __printings[__JUDGE_PRINTINGS];
    unsigned __offset; /* where the output of the present call starts */
    long __flood;      /* the bytes of output past which it ends; or 0 */
};

#ifdef __JUDGE_TRACE
/* These are names that no student's function has. */
extern long __judge_pwrite(int, const void *, __judge_size, long) __asm__("__pwrite64");
extern long __judge_lseek(int, long, int) __asm__("__lseek");
extern void *__judge_mmap(void *, __judge_size, int, int, int, long) __asm__("mmap64");
extern int __judge_fflush(void *) __asm__("_IO_fflush");
extern int __judge_feof(void *) __asm__("_IO_feof");
extern void __judge_quit(int) __asm__("_exit");
extern void *__judge_stdin __asm__("stdin"), *__judge_stdout __asm__("stdout");

/* It lies before the student's arrays, where an overrun does not reach it. */
static struct __judge_notes *__judge_seen __attribute__((__section__(".data")));

/* Each source file maps the same report. The judge defines its header and its size. */
static __attribute__((__constructor__)) void __judge_start_notes(void) {
    static const unsigned __header[] = {__JUDGE_REPORT_HEADER};
    const long __steps = __judge_setting("JUDGE_STEPS"), __size = sizeof __header + __header[3];
    char *__report;
#ifdef _REENTRANT
    return; /* The notes follow one thread, and would mislead about several. */
#endif
    if (!__steps || __judge_pwrite(3, __header, sizeof __header, 0) < 0 ||
        __judge_pwrite(3, "", 1, __size - 1) < 0)
        return;
    __report = (char *)__judge_mmap(0, (__judge_size)__size, 3 /* rw */, 1 /* shared */, 3, 0);
    if (__report == (char *)-1)
        return;
    __judge_seen = (struct __judge_notes *)(void *)(__report + sizeof __header);
    __judge_seen->__step_limit = (unsigned)__steps;
    __judge_seen->__flood = __judge_setting("JUDGE_FLOOD");
}

__JUDGE_HELPER void __judge_count(int __probe, unsigned __steps) {
    struct __judge_notes *__notes = __judge_seen;
    __notes->__probes[__probe].__count++;
    __notes->__probes[__probe].__last = __notes->__steps += __steps;
    if (__notes->__steps >= __notes->__step_limit)
        __judge_quit(0);
}

__JUDGE_HELPER void __judge_restart(int __probe) {
    __judge_seen->__probes[__probe].__first = __judge_seen->__steps;
    __judge_seen->__probes[__probe].__count = 0;
}

#define __JUDGE_RESET(probe) (__judge_seen ? __judge_restart(probe) : (void)0)
#define __JUDGE_TURN(probe) (__judge_seen ? __judge_count(probe, 1) : (void)0)
#define __JUDGE_EXIT(probe) (__judge_seen ? (void)(__judge_seen->__exit = probe) : (void)0)

/* It goes before each call that prints, so that no call is given the bytes of an unseen one. */
__JUDGE_HELPER void __judge_flush(void) {
    if (!__judge_seen || __judge_seen->__printing_count >= __JUDGE_PRINTINGS)
        return;
    __judge_fflush(__judge_stdout);
    __judge_seen->__offset = (unsigned)__judge_lseek(1, 0, 1 /* from here */);
}

__JUDGE_HELPER int __judge_printed(int __probe, int __result) {
    struct __judge_notes *__notes = __judge_seen;
    if (!__notes)
        return __result;
    if (__notes->__printing_count < __JUDGE_PRINTINGS) {
        struct __judge_printing *__printing = &__notes->__printings[__notes->__printing_count];
        __printing->__probe = (unsigned)__probe;
        __printing->__start = __notes->__offset;
        __judge_flush();
        __printing->__end = __notes->__offset;
        __notes->__printing_count++;
    }
    __judge_count(__probe, __JUDGE_CALL_STEPS);
    /* To ask after each of a great many prints would take too long. */
    if (__notes->__flood &&
        (__notes->__printing_count < __JUDGE_PRINTINGS ||
         __notes->__probes[__probe].__count % 64 == 0) &&
        __judge_lseek(1, 0, 1 /* from here */) > __notes->__flood)
        __judge_quit(0);
    return __result;
}

__JUDGE_HELPER __judge_size __judge_wrote(int __probe, __judge_size __result) {
    __judge_printed(__probe, 0);
    return __result;
}

__JUDGE_HELPER void __judge_note_read(int __probe, int __worked, int __stored, int __at_end) {
    struct __judge_probe *__read = &__judge_seen->__probes[__probe];
    if (__worked) {
        __read->__has_read |= !__read->__count;
        return;
    }
    __read->__left_at_end = __at_end != 0;
    if (!__read->__count) {
        __read->__first = __judge_seen->__steps;
        __read->__stored = __stored > 0 ? (unsigned)__stored : 0;
        __read->__at_end = __read->__left_at_end;
    }
    __judge_count(__probe, __JUDGE_CALL_STEPS);
}

/* A read has failed if its result is less than `wanted`. */
__JUDGE_HELPER int __judge_read(int __probe, int __wanted, int __result) {
    if (__judge_seen)
        __judge_note_read(__probe, __result >= __wanted, __result, __judge_feof(__judge_stdin));
    return __result;
}

__JUDGE_HELPER char *__judge_read_line(int __probe, char *__result) {
    __judge_read(__probe, 1, __result != 0);
    return __result;
}

#ifdef __cplusplus
template <class __Stream> static void __judge_streamed(int __probe, __Stream &__stream) {
    if (__judge_seen && __judge_seen->__printing_count < __JUDGE_PRINTINGS)
        __stream.flush();
    __judge_printed(__probe, 0);
}

template <class __Stream> static void __judge_extracted(int __probe, __Stream &__stream) {
    if (__judge_seen)
        __judge_note_read(__probe, !__stream.fail(), 0, __stream.eof());
}
#endif
#endif
#endif
