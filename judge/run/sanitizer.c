#include "run/sanitizer.h"

#include "runtime/wire.h"

enum {
    MAX_FRAMES = 32,
    MAX_DETAIL_BYTES = 200
};

#define UNDEFINED_MARKER "runtime error: "
#define ADDRESS_MARKER "ERROR: AddressSanitizer: "

// UBSan reports a sentence, and its kind is told by the first of these phrases that is in it.
static const struct undefined_kind {
    const char *phrase, *kind;
    enum severity severity;
    const char *meaning;
} undefined_kinds[] = {
    {"signed integer overflow", "signed-integer-overflow", SEVERITY_WRONG,
     "a result is too large for its integer type"},
    {"negation of", "signed-integer-overflow", SEVERITY_WRONG,
     "a result is too large for its integer type"},
    {"division by zero", "division-by-zero", SEVERITY_GRAVE, "an integer division by zero"},
    {"out of bounds", "index-out-of-bounds", SEVERITY_GRAVE, "an index outside an array"},
    {"null pointer passed", "null-pointer", SEVERITY_WRONG, "a function is given a null pointer"},
    {"null pointer", "null-pointer", SEVERITY_GRAVE, "a null pointer is used"},
    {"shift exponent", "bad-shift", SEVERITY_WRONG, "a shift by more bits than the type has"},
    {"left shift of 1 by", "bad-shift", SEVERITY_HARMLESS, "a shift into the sign bit"},
    {"shift of negative", "bad-shift", SEVERITY_HARMLESS, "a shift of a negative number"},
    {"shift", "bad-shift", SEVERITY_WRONG, "a shift that loses bits"},
    {"misaligned", "misaligned-pointer", SEVERITY_HARMLESS, "a misaligned pointer is used"},
    {"variable length array", "bad-array-size", SEVERITY_WRONG,
     "an array is declared with a size that is not positive"},
    {"without returning a value", "missing-return", SEVERITY_GRAVE,
     "a function ends without returning a value"},
    {"", "undefined-behaviour", SEVERITY_WRONG, "the behaviour is undefined"},
};

static const struct {
    const char *kind, *detail;
} address_kinds[] = {
    {"heap-buffer-overflow", "an index outside an input row or a block from malloc"},
    {"stack-buffer-overflow", "an index outside a local array"},
    {"stack-buffer-underflow", "an index before the start of a local array"},
    {"dynamic-stack-buffer-overflow", "an index outside a local array"},
    {"global-buffer-overflow", "an index outside a global array"},
    {"heap-use-after-free", "memory is used after it was freed"},
    {"stack-use-after-scope", "a local variable is used after its block ended"},
    {"double-free", "the same block is freed twice"},
    {"bad-free", "free is given a pointer that malloc did not return"},
    {"stack-overflow", "recursion that is too deep or never ends, or a huge local array"},
    {"SEGV", "a pointer or index that leads nowhere"},
    {"ABRT", "the program aborted: a failed assert, or an uncaught exception"},
    {"FPE", "an integer division by zero"},
};

static const char *find_last(const char *text, const char *wanted) {
    const char *last = NULL;
    for (; (text = strstr(text, wanted)); text++)
        last = text;
    return last;
}

static struct fault parse_undefined(const char *log, const char *marker) {
    const char *line = marker, *sentence = marker + strlen(UNDEFINED_MARKER);
    while (line > log && line[-1] != '\n')
        line--;
    char *detail = xstrndup(sentence, MIN(strcspn(sentence, "\n"), MAX_DETAIL_BYTES));
    const struct undefined_kind *known = undefined_kinds;
    while (!strstr(detail, known->phrase))
        known++;
    return (struct fault){.kind = xstrdup(known->kind),
                          .detail = detail,
                          .meaning = known->meaning,
                          .severity = known->severity,
                          .is_before_start = starts_with(detail, "index -"),
                          .location = xstrndup(line, marker - line)};
}

static bool starts_in_library(const char *report) {
    const char *frame = strstr(report, " #0 0x");
    return frame && memmem(frame, strcspn(frame, "\n"), "libasan", strlen("libasan"));
}

static struct fault parse_address(const char *report) {
    const char *summary = strstr(report, "SUMMARY: AddressSanitizer: ");
    const char *kind = strstr(summary ? summary : report, "Sanitizer: ") + strlen("Sanitizer: ");
    struct fault fault = {.kind = xstrndup(kind, MIN(strcspn(kind, " :\n"), 40)),
                          .meaning = "a bad use of memory",
                          .severity = SEVERITY_GRAVE,
                          .is_in_library = starts_in_library(report),
                          .is_before_start = strstr(report, "to the left of") ||
                                             strstr(report, "bytes before") ||
                                             strstr(report, "underflows")};
    for (size_t i = 0; i < COUNT(address_kinds); i++)
        if (equal(address_kinds[i].kind, fault.kind))
            fault.meaning = address_kinds[i].detail;
    fault.detail = xstrdup(fault.meaning);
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

static struct fault parse_last_report(const char *log) {
    const char *address = find_last(log, ADDRESS_MARKER);
    const char *undefined = find_last(log, UNDEFINED_MARKER);
    if (undefined && (!address || undefined > address))
        return parse_undefined(log, undefined);
    return address ? parse_address(address) : (struct fault){0};
}

static void rename_fault(struct fault *fault, const char *kind, const char *detail) {
    free(fault->kind);
    free(fault->detail);
    fault->kind = xstrdup(kind);
    fault->detail = xstrdup(detail);
    fault->meaning = detail;
}

// The sanitizers print no NUL, but the program may have.
static const char *last_text(const struct buffer *errors) {
    const char *last_nul = memrchr(buffer_string(errors), '\0', errors->length);
    return last_nul ? last_nul + 1 : buffer_string(errors);
}

struct fault fault_of(const struct run *run) {
    if (run->outcome.ending != ENDED_EXIT || run->outcome.code != WIRE_SANITIZER_STATUS)
        return (struct fault){0};
    const char *log = last_text(&run->errors);
    struct fault fault = parse_last_report(log);
    if (!fault.kind && run->errors_overflowed)
        rename_fault(&fault, "undefined-behaviour",
                     "the report was lost among too much output to stderr");
    if (fault.kind && equal(fault.kind, "ABRT") && strstr(log, "__n < this->size()"))
        rename_fault(&fault, "index-out-of-bounds", "an index outside a vector");
    return fault;
}

struct fault worst_fault_of(const struct run *run) {
    const char *log = last_text(&run->errors);
    struct fault worst = {0};
    for (const char *at = log; (at = strstr(at, UNDEFINED_MARKER)); at++) {
        struct fault next = parse_undefined(log, at);
        bool is_worse = !worst.kind || next.severity > worst.severity;
        fault_free(is_worse ? &worst : &next);
        if (is_worse)
            worst = next;
    }
    if (worst.severity == SEVERITY_GRAVE)
        return worst;
    struct fault fatal = fault_of(run);
    bool is_worse = fatal.kind && (!worst.kind || fatal.severity > worst.severity);
    fault_free(is_worse ? &worst : &fatal);
    return is_worse ? fatal : worst;
}

bool fault_place(struct fault *fault, const struct program *sanitized, const struct source *source,
                 struct error *error) {
    if (fault->location)
        source_find_place(source, fault->location, strlen(fault->location), &fault->place);
    return fault->place.file ||
           program_locate(sanitized, source, &fault->frames, NULL, &fault->place, error);
}

bool fault_is_deep(const struct fault *fault) {
    return fault->frames.count == MAX_FRAMES;
}

bool fault_may_be_overhead(const struct fault *fault) {
    return equal(fault->kind, "stack-overflow") || equal(fault->kind, "out-of-memory");
}

void fault_free(struct fault *fault) {
    free(fault->kind);
    free(fault->detail);
    free(fault->place.file);
    free(fault->location);
    strings_free(&fault->frames);
    *fault = (struct fault){0};
}
