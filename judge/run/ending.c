#include "run/run.h"

#include <signal.h>

enum {
    MAX_QUOTE_BYTES = 240
};

bool ran_out_of_memory(const struct outcome *outcome) {
    return outcome->allocation_refused && !outcome_is_success(outcome) &&
           (outcome->ending == ENDED_SIGNAL || outcome->ending == ENDED_EXIT);
}

static bool overflowed_stack(const struct outcome *outcome, const struct limits *limits) {
    return outcome->code == SIGSEGV && outcome->peak_kib * KIB >= limits->stack_bytes;
}

static const char *signal_meaning(const struct outcome *outcome, const struct limits *limits) {
    switch (outcome->code) {
    case SIGSEGV:
        return overflowed_stack(outcome, limits)
                   ? "probably a stack overflow, from recursion that is too deep or never ends"
                   : "a bad memory access, such as an index out of bounds, a null pointer or a "
                     "stack overflow";
    case SIGBUS:
        return "a bad memory access";
    case SIGFPE:
        return "an integer division by zero, or one that overflows";
    case SIGABRT:
        return "aborted";
    case SIGILL:
    case SIGTRAP:
        return "an illegal instruction, which compilers put where behaviour is undefined";
    default:
        return strsignal(outcome->code);
    }
}

// Why the C or C++ library aborted: its last line, or two if it names an exception.
static void add_last_words(struct buffer *text, const struct buffer *errors) {
    size_t end = errors->length;
    // What a script's shell says of the crash comes after them.
    const char *remark =
        end ? memmem(errors->data, end, "bash: line ", strlen("bash: line ")) : NULL;
    if (remark)
        end = remark - errors->data;
    while (end && errors->data[end - 1] == '\n')
        end--;
    if (!end)
        return;
    const char *start = memmem(errors->data, end, "terminate called", strlen("terminate called"));
    if (!start)
        start = memrchr(errors->data, '\n', end);
    start = !start ? errors->data : start + (*start == '\n');
    AUTO_FREE char *words = xstrndup(start, MIN(errors->data + end - start, MAX_QUOTE_BYTES));
    AUTO_FREE char *one_line = replace_all(words, "\n ", ";");
    AUTO_FREE char *placed = reword_assertions(one_line);
    buffer_printf(text, ": %s", placed);
}

static char *describe_signal(const struct run *run, const struct limits *limits, bool may_quote) {
    const char *name = sigabbrev_np(run->outcome.code);
    struct buffer text = {0};
    buffer_printf(&text, "killed by SIG%s, %s", name ? name : "NAL",
                  signal_meaning(&run->outcome, limits));
    if (overflowed_stack(&run->outcome, limits))
        buffer_printf(&text, "; the stack limit is %d MiB", (int)(limits->stack_bytes / MIB));
    if (may_quote && run->outcome.code == SIGABRT)
        add_last_words(&text, &run->errors);
    return buffer_take(&text);
}

char *describe_ending(const struct run *run, const struct limits *limits, bool may_quote) {
    const struct outcome *outcome = &run->outcome;
    int memory_mib = (int)(limits->memory_bytes / MIB);
    if (ran_out_of_memory(outcome))
        return xformat("it failed after an allocation was refused; the memory limit is %d MiB",
                       memory_mib);
    switch (outcome->ending) {
    case ENDED_FORBIDDEN_CALL:
        return outcome->meaning ? xformat("forbidden system call %s: it tried to %s", outcome->call,
                                          outcome->meaning)
                                : xstrdup("a forbidden system call, which this host cannot name; "
                                          "system() and opening a file are the usual causes");
    case ENDED_MEMORY_LIMIT:
        return xformat("over the memory limit of %d MiB", memory_mib);
    case ENDED_OUTPUT_LIMIT:
        return xformat("over the output limit of %d MiB", (int)(limits->output_bytes / MIB));
    case ENDED_FOLDER_LIMIT:
        return xformat("over the limit of %d files, or %d MiB in all, in its working folder",
                       MAX_FOLDER_FILES, (int)(limits->output_bytes / MIB));
    case ENDED_PROCESS_LIMIT:
        return xformat("over the limit of %d processes and threads at once", limits->processes);
    case ENDED_DEADLOCK:
        return xstrdup("a deadlock: every process and thread waits for another");
    case ENDED_CPU_LIMIT:
        return xformat("over the CPU time limit of %d ms", limits->cpu_ms);
    case ENDED_WALL_LIMIT:
        if (run->is_script && may_quote && outcome->program_status)
            return xformat("idle past the wall time limit of %d ms; the script still waited after "
                           "the program had exited with status %d",
                           limits->wall_ms + run->sleep_ms, outcome->program_status);
        return xformat("idle past the wall time limit of %d ms, asleep or waiting%s",
                       limits->wall_ms + run->sleep_ms,
                       run->is_script ? "; the script may wait for the program to listen, to "
                                        "finish a line of its answer, or to end"
                                      : "");
    case ENDED_SIGNAL:
        return describe_signal(run, limits, may_quote);
    case ENDED_EXIT:
        return may_quote ? xformat("exit status %d, where success is 0", outcome->code)
                         : xstrdup("an exit status other than 0");
    default:
        return xstrdup("called off");
    }
}
