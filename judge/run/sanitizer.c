#include "run/sanitizer.h"

#include "base/files.h"
#include "lang/native/run_tool.h"
#include "lang/native/steps.h"
#include "runtime/wire.h"

enum {
    MAX_FRAMES = 32,
    MAX_DETAIL_BYTES = 200
};

// UBSan reports a sentence, and its kind is told by a phrase in it.
static const struct {
    const char *phrase, *kind;
} undefined_kinds[] = {
    {"signed integer overflow", "signed-integer-overflow"},
    {"negation of", "signed-integer-overflow"},
    {"division by zero", "division-by-zero"},
    {"out of bounds", "index-out-of-bounds"},
    {"null pointer", "null-pointer"},
    {"shift", "bad-shift"},
    {"misaligned", "misaligned-pointer"},
    {"variable length array", "bad-array-size"},
    {"without returning a value", "missing-return"},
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

// The line in "__submission.c:12", if `text` has that before `end`; else 0.
static int line_in_source(const char *text, const char *end) {
    const char *place = memmem(text, end - text, SOURCE_FILE ":", strlen(SOURCE_FILE ":"));
    long line = place ? strtol(place + strlen(SOURCE_FILE ":"), NULL, 10) : 0;
    return line > 0 && line <= SOURCE_LIMIT ? (int)line : 0;
}

static struct fault parse_undefined(const char *log, const char *marker) {
    const char *line = marker, *sentence = marker + strlen("runtime error: ");
    while (line > log && line[-1] != '\n')
        line--;
    struct fault fault = {.detail =
                              xstrndup(sentence, MIN(strcspn(sentence, "\n"), MAX_DETAIL_BYTES)),
                          .line = line_in_source(line, marker)};
    for (size_t i = 0; i < COUNT(undefined_kinds) && !fault.kind; i++)
        if (strstr(fault.detail, undefined_kinds[i].phrase))
            fault.kind = xstrdup(undefined_kinds[i].kind);
    if (!fault.kind)
        fault.kind = xstrdup("undefined-behaviour");
    return fault;
}

static struct fault parse_address(const char *report) {
    const char *summary = strstr(report, "SUMMARY: AddressSanitizer: ");
    const char *kind = strstr(summary ? summary : report, "Sanitizer: ") + strlen("Sanitizer: ");
    struct fault fault = {.kind = xstrndup(kind, MIN(strcspn(kind, " :\n"), 40))};
    const char *detail = "a bad use of memory";
    for (size_t i = 0; i < COUNT(address_kinds); i++)
        if (equal(address_kinds[i].kind, fault.kind))
            detail = address_kinds[i].detail;
    fault.detail = xstrdup(detail);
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
    const char *address = find_last(log, "ERROR: AddressSanitizer: ");
    const char *undefined = find_last(log, "runtime error: ");
    if (undefined && (!address || undefined > address))
        return parse_undefined(log, undefined);
    return address ? parse_address(address) : (struct fault){0};
}

static void rename_fault(struct fault *fault, const char *kind, const char *detail) {
    free(fault->kind);
    free(fault->detail);
    fault->kind = xstrdup(kind);
    fault->detail = xstrdup(detail);
}

struct fault fault_of(const struct run *run) {
    if (run->outcome.ending != ENDED_EXIT || run->outcome.code != WIRE_SANITIZER_STATUS)
        return (struct fault){0};
    const char *log = buffer_string(&run->errors);
    const char *last_nul = memrchr(log, '\0', run->errors.length);
    struct fault fault = parse_last_report(last_nul ? last_nul + 1 : log);
    if (!fault.kind && run->errors_overflowed)
        rename_fault(&fault, "undefined-behaviour",
                     "the report was lost among too much output to stderr");
    if (fault.kind && equal(fault.kind, "ABRT") && strstr(log, "__n < this->size()"))
        rename_fault(&fault, "index-out-of-bounds", "an index outside a vector");
    return fault;
}

bool fault_locate(struct fault *fault, const struct program *sanitized, const struct stop *stop,
                  struct error *error) {
    const struct toolchain *toolchain = sanitized->toolchain;
    if (fault->line || !fault->frames.count || !toolchain->symbolizer.count)
        return true;
    AUTO_SCRATCH struct scratch *folder = scratch_make(NULL, error);
    AUTO_FREE char *path = folder ? path_join(folder->path, PROGRAM_FILE) : NULL;
    if (!folder || !save_program(sanitized->file, path, error))
        return false;
    AUTO_STRINGS struct strings command = {0};
    strings_add_all(&command, &toolchain->symbolizer);
    strings_split(&command, "--inlines -e " PROGRAM_FILE, " ");
    strings_add_all(&command, &fault->frames);
    // Confined like the compiler: it parses a file that the student shaped.
    const struct job job = {.profile = PROFILE_TOOL,
                            .arguments = &command,
                            .folder = folder->path,
                            .readable = &toolchain->readable,
                            .limits = toolchain->language->compiler_limits,
                            .stop = stop};
    AUTO_BUFFER struct buffer places = {0};
    struct outcome outcome;
    if (!tool_run(job, &places, &outcome, error))
        return false;
    fault->line = line_in_source(buffer_string(&places), buffer_string(&places) + places.length);
    return true;
}

bool fault_may_be_overhead(const struct fault *fault) {
    return equal(fault->kind, "stack-overflow") || equal(fault->kind, "out-of-memory");
}

void fault_free(struct fault *fault) {
    free(fault->kind);
    free(fault->detail);
    strings_free(&fault->frames);
    *fault = (struct fault){0};
}
