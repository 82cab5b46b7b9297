// Any bytes as a program that is compared for likeness, in each language.
#include "fuzz.h"
#include "grading/similarity/similarity.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    AUTO_FREE char *text = xstrndup((const char *)data, size);
    for (size_t id = 0; id < LANGUAGE_COUNT; id++) {
        AUTO_BUFFER struct buffer tokens = {0};
        tokens_add(&tokens, text, &languages[id], 1000);
        tokens_empty_lines(&tokens, 2, 3);
        AUTO_FREE char *spelt = tokens_spelt(&tokens);
        for (const char *at = spelt; *at; at++)
            if (*at != '\n' && (*at < ' ' || *at > '~'))
                abort();
    }
    return 0;
}
