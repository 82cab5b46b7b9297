#include "run/sanitizer.h"

#include <ctype.h>

#include "runtime/wire.h"

enum {
    MAX_FRAMES = 32,
    MAX_DETAIL_BYTES = 200
};

#define ADDRESS_MARKER "ERROR: AddressSanitizer: "
#define BAD_USE "a bad use of memory"
#define OVERLAP "a copy whose source and target overlap"

// Where ASan has the kind, the name is ASan's.
static const struct kind_facts {
    const char *name, *meaning;
    enum {
        NOT_IN_MEMORY,
        IN_MEMORY,
        OVERRUN,
    } sort;
} kinds[] = {
    [FAULT_INTEGER_OVERFLOW] = {"signed-integer-overflow",
                                "a result is too large for its integer type", NOT_IN_MEMORY},
    [FAULT_DIVISION_BY_ZERO] = {"division-by-zero", "an integer division by zero", NOT_IN_MEMORY},
    [FAULT_INDEX] = {"index-out-of-bounds", "an index outside an array", IN_MEMORY},
    [FAULT_NULL_POINTER] = {"null-pointer", "a null pointer is used", IN_MEMORY},
    [FAULT_SHIFT] = {"bad-shift", "a shift that loses bits", NOT_IN_MEMORY},
    [FAULT_MISALIGNED] = {"misaligned-pointer", "a misaligned pointer is used", IN_MEMORY},
    [FAULT_ARRAY_SIZE] = {"bad-array-size", "an array is declared with a size that is not positive",
                          IN_MEMORY},
    [FAULT_MISSING_RETURN] = {"missing-return", "a function ends without returning a value",
                              NOT_IN_MEMORY},
    [FAULT_UNDEFINED] = {"undefined-behaviour", "the behaviour is undefined", NOT_IN_MEMORY},
    [FAULT_HEAP_OVERRUN] = {"heap-buffer-overflow",
                            "an index outside an input row or a block from malloc", OVERRUN},
    [FAULT_STACK_OVERRUN] = {"stack-buffer-overflow", "an index outside a local array", OVERRUN},
    [FAULT_STACK_UNDERRUN] = {"stack-buffer-underflow",
                              "an index before the start of a local array", IN_MEMORY},
    [FAULT_DYNAMIC_OVERRUN] = {"dynamic-stack-buffer-overflow", "an index outside a local array",
                               OVERRUN},
    [FAULT_GLOBAL_OVERRUN] = {"global-buffer-overflow", "an index outside a global array", OVERRUN},
    [FAULT_USE_AFTER_FREE] = {"heap-use-after-free", "memory is used after it was freed",
                              IN_MEMORY},
    [FAULT_USE_AFTER_SCOPE] = {"stack-use-after-scope",
                               "a local variable is used after its block ended", IN_MEMORY},
    [FAULT_DOUBLE_FREE] = {"double-free", "the same block is freed twice", IN_MEMORY},
    [FAULT_BAD_FREE] = {"bad-free", "free is given a pointer that malloc did not return",
                        IN_MEMORY},
    [FAULT_BAD_DELETE] = {"new-delete-type-mismatch", BAD_USE, IN_MEMORY},
    [FAULT_NEGATIVE_SIZE] = {"negative-size-param", "a function is given a negative size",
                             IN_MEMORY},
    [FAULT_MEMCPY_OVERLAP] = {"memcpy-param-overlap", OVERLAP, IN_MEMORY},
    [FAULT_STRCPY_OVERLAP] = {"strcpy-param-overlap", OVERLAP, IN_MEMORY},
    [FAULT_STRNCPY_OVERLAP] = {"strncpy-param-overlap", OVERLAP, IN_MEMORY},
    [FAULT_STRCAT_OVERLAP] = {"strcat-param-overlap", OVERLAP, IN_MEMORY},
    [FAULT_STRNCAT_OVERLAP] = {"strncat-param-overlap", OVERLAP, IN_MEMORY},
    [FAULT_STACK_OVERFLOW] = {"stack-overflow",
                              "recursion that is too deep or never ends, or a huge local array",
                              NOT_IN_MEMORY},
    [FAULT_OUT_OF_MEMORY] = {"out-of-memory", "more memory is asked for than there is",
                             NOT_IN_MEMORY},
    [FAULT_SEGV] = {"SEGV", "a pointer or index that leads nowhere", IN_MEMORY},
    [FAULT_BUS] = {"BUS", BAD_USE, IN_MEMORY},
    [FAULT_ABRT] = {"ABRT", "the program aborted: a failed assert, or an uncaught exception",
                    NOT_IN_MEMORY},
    [FAULT_FPE] = {"FPE", "an integer division by zero", NOT_IN_MEMORY},
    [FAULT_ILL] = {"ILL", "an illegal instruction", NOT_IN_MEMORY},
    [FAULT_OTHER_MEMORY] = {"memory-error", BAD_USE, IN_MEMORY},
    [FAULT_UNSET_MEMORY] = {"uninitialised-memory",
                            "the answer changes with the build, so it probably reads memory that "
                            "was never set",
                            IN_MEMORY},
    [FAULT_DATA_RACE] = {"data-race", "two threads use the same memory in no set order",
                         NOT_IN_MEMORY},
    [FAULT_DEADLOCK] = {"deadlock", "every thread waits for another, so none can go on",
                        NOT_IN_MEMORY},
    [FAULT_EXCEPTION] = {"error", "an exception that was not caught", NOT_IN_MEMORY},
};

// UBSan reports a sentence, and its kind is told by the first of these phrases that is in it.
static const struct undefined_phrase {
    const char *phrase;
    enum fault_kind kind;
    enum severity severity;
    const char *meaning; // or NULL for the kind's own
} undefined_phrases[] = {
    {"signed integer overflow", FAULT_INTEGER_OVERFLOW, SEVERITY_WRONG, NULL},
    {"negation of", FAULT_INTEGER_OVERFLOW, SEVERITY_WRONG, NULL},
    {"division by zero", FAULT_DIVISION_BY_ZERO, SEVERITY_GRAVE, NULL},
    {"out of bounds", FAULT_INDEX, SEVERITY_GRAVE, NULL},
    {"null pointer passed", FAULT_NULL_POINTER, SEVERITY_WRONG,
     "a function is given a null pointer"},
    {"null pointer", FAULT_NULL_POINTER, SEVERITY_GRAVE, NULL},
    {"shift exponent", FAULT_SHIFT, SEVERITY_WRONG, "a shift by more bits than the type has"},
    {"left shift of 1 by", FAULT_SHIFT, SEVERITY_HARMLESS, "a shift into the sign bit"},
    {"shift of negative", FAULT_SHIFT, SEVERITY_HARMLESS, "a shift of a negative number"},
    {"shift", FAULT_SHIFT, SEVERITY_WRONG, NULL},
    // ASan fills each new block with that byte.
    {"misaligned address 0xbebebebe", FAULT_MISALIGNED, SEVERITY_HARMLESS,
     "a pointer that was never set is used"},
    {"misaligned", FAULT_MISALIGNED, SEVERITY_HARMLESS, NULL},
    {"variable length array", FAULT_ARRAY_SIZE, SEVERITY_WRONG, NULL},
    {"without returning a value", FAULT_MISSING_RETURN, SEVERITY_GRAVE, NULL},
    {"", FAULT_UNDEFINED, SEVERITY_WRONG, NULL},
};

// Python's own. A program can give any other name to an exception while it runs.
static const char *const *const exceptions = WORDS(
    "ArithmeticError", "AssertionError", "AttributeError", "BlockingIOError", "BrokenPipeError",
    "BufferError", "EOFError", "Exception", "FileExistsError", "FileNotFoundError",
    "FloatingPointError", "ImportError", "IndentationError", "IndexError", "IsADirectoryError",
    "KeyError", "KeyboardInterrupt", "LookupError", "MemoryError", "ModuleNotFoundError",
    "NameError", "NotADirectoryError", "NotImplementedError", "OSError", "OverflowError",
    "PermissionError", "RecursionError", "ReferenceError", "RuntimeError", "StopIteration",
    "SyntaxError", "SystemError", "TabError", "TimeoutError", "TypeError", "UnboundLocalError",
    "UnicodeDecodeError", "UnicodeEncodeError", "UnicodeError", "ValueError", "ZeroDivisionError");

static const struct wire_answer report_header = {WIRE_ANSWER_MARK, WIRE_REPORT, WIRE_REPORT_BYTES};

static bool has_report(struct blob records) {
    AUTO_BUFFER struct buffer header = {0};
    return blob_read(blob_part(records, 0, sizeof report_header), &header) &&
           header.length == sizeof report_header &&
           memcmp(header.data, &report_header, sizeof report_header) == 0;
}

char *report_of(const struct run *run) {
    struct buffer text = {0};
    if (has_report(run->answers) &&
        !blob_read(blob_part(run->answers, sizeof report_header, report_header.length), &text))
        buffer_free(&text);
    return buffer_take(&text);
}

static size_t count_lines(const char *report, const char *line) {
    size_t count = 0;
    for (const char *at = report; (at = strstr(at, line)); at++)
        count++;
    return count;
}

struct reported_runs report_count_runs(const char *report) {
    if (strstr(report, "\n" WIRE_REPORT_CUT "\n"))
        return (struct reported_runs){0};
    return (struct reported_runs){.started = count_lines(report, "\n" WIRE_REPORT_START "\n"),
                                  .ended = count_lines(report, "\n" WIRE_REPORT_END "\n")};
}

struct blob records_after_report(struct blob records) {
    return has_report(records)
               ? blob_from(records, (int64_t)sizeof report_header + report_header.length)
               : records;
}

struct fault fault_make(enum fault_kind kind, const char *detail) {
    return (struct fault){.kind = kind,
                          .name = kinds[kind].name,
                          .detail = xstrdup(detail ? detail : kinds[kind].meaning),
                          .meaning = kinds[kind].meaning,
                          .severity = SEVERITY_GRAVE};
}

static const char *find_last(const char *text, const char *wanted) {
    const char *last = NULL;
    for (; (text = strstr(text, wanted)); text++)
        last = text;
    return last;
}

static struct fault parse_undefined(const char *report, const char *marker) {
    const char *line = marker, *sentence = marker + strlen(WIRE_UNDEFINED);
    while (line > report && line[-1] != '\n')
        line--;
    AUTO_FREE char *detail = xstrndup(sentence, MIN(strcspn(sentence, "\n"), MAX_DETAIL_BYTES));
    *detail = (char)tolower((unsigned char)*detail);
    const struct undefined_phrase *known = undefined_phrases;
    while (!strstr(detail, known->phrase))
        known++;
    // The kind's name goes before the detail, which need not say it again.
    const char *repeat = "signed integer overflow: ";
    struct fault fault =
        fault_make(known->kind, detail + (starts_with(detail, repeat) ? strlen(repeat) : 0));
    if (known->meaning)
        fault.meaning = known->meaning;
    fault.severity = known->severity;
    fault.is_before_start = starts_with(detail, "index -");
    fault.location = xstrndup(line, marker - line);
    return fault;
}

static bool starts_in_library(const char *report) {
    const char *frame = strstr(report, " #0 0x");
    return frame && memmem(frame, strcspn(frame, "\n"), "libasan", strlen("libasan"));
}

static enum fault_kind address_kind(const char *report) {
    const char *summary = strstr(report, "SUMMARY: AddressSanitizer: ");
    const char *start = strstr(summary ? summary : report, "Sanitizer: ") + strlen("Sanitizer: ");
    AUTO_FREE char *name = xstrndup(start, strcspn(start, " :\n"));
    enum fault_kind kind = FAULT_HEAP_OVERRUN;
    while (kind < FAULT_OTHER_MEMORY && !equal(kinds[kind].name, name))
        kind++;
    return kind;
}

static struct fault parse_address(const char *whole, const char *report) {
    enum fault_kind kind = address_kind(report);
    bool is_in_vector = kind == FAULT_ABRT && strstr(whole, "__n < this->size()");
    struct fault fault = is_in_vector ? fault_make(FAULT_INDEX, "an index outside a vector")
                                      : fault_make(kind, NULL);
    fault.is_in_library = starts_in_library(report);
    fault.is_before_start = strstr(report, "to the left of") || strstr(report, "bytes before") ||
                            strstr(report, "underflows");
    for (const char *at = report; fault.frames.count < MAX_FRAMES;) {
        AUTO_FREE char *label = xformat(" #%zu 0x", fault.frames.count);
        const char *frame = strstr(at, label);
        // A blank line ends the first stack; the next ones tell where a block came from.
        if (!frame || (at != report && memmem(at, frame - at, "\n\n", 2)))
            break;
        at = frame + strlen(label);
        strings_take(&fault.frames, xformat("0x%llx", strtoull(at, NULL, 16)));
    }
    return fault;
}

struct fault fault_of(const struct run *run) {
    AUTO_FREE char *report = report_of(run);
    const char *address = find_last(report, ADDRESS_MARKER);
    const char *undefined = find_last(report, WIRE_UNDEFINED);
    if (undefined && (!address || undefined > address))
        return parse_undefined(report, undefined);
    return address ? parse_address(report, address) : (struct fault){0};
}

// Takes `next`.
static void keep_worse(struct fault *worst, struct fault next, bool only_in_memory) {
    bool is_worse = next.kind && (!worst->kind || next.severity > worst->severity) &&
                    (!only_in_memory || kinds[next.kind].sort != NOT_IN_MEMORY);
    fault_free(is_worse ? worst : &next);
    if (is_worse)
        *worst = next;
}

static struct fault find_worst(const struct run *run, bool only_in_memory) {
    AUTO_FREE char *report = report_of(run);
    struct fault worst = {0};
    for (const char *at = report; (at = strstr(at, WIRE_UNDEFINED)); at++)
        keep_worse(&worst, parse_undefined(report, at), only_in_memory);
    keep_worse(&worst, fault_of(run), only_in_memory);
    return worst;
}

struct fault worst_fault_of(const struct run *run) {
    return find_worst(run, false);
}

struct fault memory_fault_of(const struct run *run) {
    return find_worst(run, true);
}

struct fault fault_of_traceback(const struct source *source, const struct run *run) {
    AUTO_FREE char *type = NULL;
    AUTO_FREE char *said = NULL;
    struct place place = {0};
    const struct builder *builder = source->language->builder;
    if (!builder->read_traceback ||
        !builder->read_traceback(source, &run->errors, &type, &said, &place))
        return (struct fault){0};
    const char *const *known = exceptions;
    while (*known && !equal(*known, type))
        known++;
    AUTO_FREE char *detail = *known ? xstrdup(said) : xformat("%s: %s", type, said);
    struct fault fault = fault_make(FAULT_EXCEPTION, detail);
    if (*known)
        fault.name = *known;
    AUTO_FREE char *line = source_line_in(source, place.file, place.line);
    if (line)
        fault.place = place;
    else
        free(place.file);
    return fault;
}

bool fault_place(struct fault *fault, const struct program *sanitized, const struct source *source,
                 struct error *error) {
    if (fault->location)
        source_find_place(source, fault->location, strlen(fault->location), &fault->place);
    const struct builder *builder = source->language->builder;
    return fault->place.file || !fault->frames.count || !builder->locate ||
           builder->locate(sanitized, source, &fault->frames, &fault->place, error);
}

bool fault_is_deep(const struct fault *fault) {
    return fault->frames.count == MAX_FRAMES;
}

bool fault_may_be_overhead(const struct fault *fault) {
    return fault->kind == FAULT_STACK_OVERFLOW || fault->kind == FAULT_OUT_OF_MEMORY;
}

bool fault_is_overrun(const struct fault *fault) {
    return kinds[fault->kind].sort == OVERRUN;
}

void fault_free(struct fault *fault) {
    free(fault->detail);
    free(fault->place.file);
    free(fault->location);
    strings_free(&fault->frames);
    for (size_t i = 0; i < fault->site_count; i++) {
        free(fault->sites[i].place.file);
        free(fault->sites[i].source);
        free(fault->sites[i].what);
    }
    free(fault->sites);
    *fault = (struct fault){0};
}
