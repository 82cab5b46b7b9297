// Finding the sites of a program, and the changes that may mend it.
#include "lang/mutants/mutants.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    AUTO_SOURCE struct source source = source_from_bytes("a.c", (const char *)data, size);
    AUTO(code_free) struct code code = code_read(&source, NULL, NULL);
    AUTO_MUTATIONS struct mutations mutations = {0};
    list_mends(&code, true, &mutations);
    for (size_t i = 0; i < mutations.count; i++) {
        const struct mutation *mutation = &mutations.items[i];
        if (mutation->offset > source.text.length ||
            mutation->length > source.text.length - mutation->offset)
            abort();
    }
    return 0;
}
