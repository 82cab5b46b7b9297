// Cutting an output by the formats that printed it, and lining it up with an answer. The input is a
// source, an output and an answer, with a form feed after each. Each line of the output is taken
// for one printing, and the source's calls take turns.
#include "explain/findings/printed_text.h"
#include "fuzz.h"

static char *next_section(const char **text) {
    size_t length = strcspn(*text, "\f");
    char *section = xstrndup(*text, length);
    *text += length + !!(*text)[length];
    return section;
}

static void deal_lines(const struct code *code, struct observation *seen) {
    struct code_probes probes = probes_find(code);
    size_t kept = 0;
    for (size_t i = 0; i < probes.count; i++)
        if (probes.items[i].kind == PROBE_PRINT)
            probes.items[kept++] = probes.items[i];
    const char *output = buffer_string(&seen->output);
    for (size_t offset = 0, length; output[offset]; offset += length) {
        length = strcspn(output + offset, "\n");
        length += !!output[offset + length];
        size_t at = kept ? probes.items[seen->printing_count % kept].at : 0;
        *PUSH(seen->printings, seen->printing_count) = (struct printing){at, offset, length};
    }
    free(probes.items);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    AUTO_FREE char *whole = xstrndup((const char *)data, size);
    const char *rest = whole;
    AUTO_FREE char *text = next_section(&rest);
    AUTO_FREE char *output = next_section(&rest);
    AUTO_FREE char *answer = next_section(&rest);
    AUTO_SOURCE struct source source = source_from_bytes("a.c", text, strlen(text));
    AUTO(code_free) struct code code = code_read(&source, NULL, NULL);
    AUTO_OBSERVATION struct observation seen = {0};
    buffer_add(&seen.output, output);
    deal_lines(&code, &seen);
    AUTO_PARTS struct parts parts = parts_of_output(&code, &seen);

    static const struct comparison comparisons[] = {
        {.mode = COMPARE_EXACT},
        {.mode = COMPARE_LINES},
        {.mode = COMPARE_TOKENS},
        {.mode = COMPARE_CONTAINS, .ignores_case = true}};
    int64_t work = 1000000;
    AUTO_ALIGNMENT struct alignment alignment =
        align_output(&seen, &parts, answer, &comparisons[size % COUNT(comparisons)], &work);
    AUTO_STRINGS struct strings answers = {0};
    strings_add(&answers, answer);
    free(slips_of(&alignment,
                  &(struct surroundings){.code = &code, .input = rest, .answers = &answers})
             .items);
    return 0;
}
