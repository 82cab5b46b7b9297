// Any bytes as the notes of an observed run, and as the code that gets the probes.
#include <assert.h>

#include "explain/findings/observation.h"
#include "fuzz.h"
#include "runtime/observe.h"

static const char program[] =
    "int f(int n) { return n ? f(n - 1) : getchar(); }\n"
    "int main(void) { int n; while (scanf(\"%d\", &n)) do puts(\"a\"); while (f(n)); return n; }\n";

static void check_notes(const char *text, const struct buffer *notes) {
    AUTO_SOURCE struct source source = source_from_bytes("a.c", text, strlen(text));
    AUTO(code_free) struct code code = code_read(&source, NULL, NULL);
    struct patch patch = probes_patch(&code);
    patch_free(&patch);
    AUTO_OBSERVATION struct observation seen = {0};
    buffer_add_bytes(&seen.output, program, sizeof program);
    observation_read(&code, notes, &seen);
    assert(seen.is_made && seen.busy.last < code.count);
    assert(!seen.exit_at ||
           code_is_any(&code, seen.exit_at, WORDS("return", "exit", "_exit", "_Exit")));
    for (size_t i = 0, end = 0; i < seen.printing_count; i++) {
        const struct printing *printing = &seen.printings[i];
        assert(printing->offset >= end && printing_of(&seen, printing->offset) == printing);
        end = printing->offset + printing->length;
        assert(end <= seen.output.length && code_is_word(&code, printing->at));
    }
    for (size_t i = 0; i < seen.failed_read_count; i++)
        assert(seen.failed_reads[i].at < seen.failed_reads[i].last &&
               seen.failed_reads[i].last < code.count);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    // The notes are far longer than an input, which therefore fills the start of both their lists.
    AUTO_FREE struct __judge_notes *notes = xcalloc(1, sizeof *notes);
    memcpy(notes, data, MIN(size, sizeof *notes));
    memcpy(notes->__printings, data, MIN(size, sizeof notes->__printings));
    notes->__step_limit = OBSERVED_STEPS;
    const struct buffer bytes = {.data = (char *)notes, .length = sizeof *notes};
    AUTO_FREE char *text = xstrndup((const char *)data, size);
    check_notes(program, &bytes);
    check_notes(text, &bytes);
    return 0;
}
